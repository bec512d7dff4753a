"""What the larger examples share: a command line, and seeds."""

import argparse
from collections.abc import Callable

import numpy as np

from bandit_arena import ArenaError, Client, Match, proto


def agent_seed(match: Match) -> int:
    """A seed for the agent's own choices: fixed for each practice run, and random when ranked."""
    return int(np.random.SeedSequence(match.seed, spawn_key=[match.first_run]).generate_state(1)[0])


def main(play: Callable[..., proto.Result]) -> None:
    """Calls `play(client, task, ...)` once for each run, and prints the results."""
    parser = argparse.ArgumentParser(description=play.__doc__)
    parser.add_argument("--server", help="default: ARENA_SERVER, or else 127.0.0.1:50051")
    parser.add_argument("--task", default="mnist-switch")
    parser.add_argument("--runs", type=int, default=1, help="an entry needs 5 to hold a full rank")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--ranked", action="store_true", help="count the runs on the leaderboard")
    mode.add_argument("--seed", type=int, help="make practice reproducible")
    args = parser.parse_args()
    try:
        with Client(args.server) as client:
            for run in range(args.runs):
                first_run = 0 if args.seed is None else run
                result = play(
                    client, args.task, ranked=args.ranked, seed=args.seed, first_run=first_run
                )
                print(
                    f"reward {result.observed.overall:.3f}, regret {result.regret:.3f}, "
                    f"match {result.match_ids[0]}"
                )
    except (ArenaError, ValueError) as error:
        parser.exit(1, f"error: {error}\n")
