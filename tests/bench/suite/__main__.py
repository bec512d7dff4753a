"""Prints the regret of every contextual agent on the suite's tasks, and Adaptive's ablation.

Finished cells are kept in build/suite/cells, so an interrupted command carries on where it stopped.
"""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from statistics import fmean, geometric_mean

from support.programs import BUILD

from bench.harness import fresh_server
from bench.suite.players import Cell, play_built_in, play_vowpal_wabbit
from bench.suite.tasks import HELD_OUT, TUNING, Task

CELLS = BUILD / "suite/cells"
OURS, RIVAL = "Adaptive", "VW"
# The runs of each agent on each task: fewer where they cost more.
RUNS = {OURS: 6, RIVAL: 3, "Greedy": 4, "EG": 4, "BE": 4, "SquareCB": 4}
RUNS |= dict.fromkeys(["LinUCB", "LinTS", "NeuralUCB", "NeuralTS"], 2)
ABLATIONS = [
    "histograms=false",
    "graph=false",
    "kernel=false",
    "optimism=0",
    "grouping=false",
    "probe=false",
    "changes=0",
]
ABLATION_RUNS = 3

Results = dict[Task, dict[str, Cell]]


def play(server: str, task: Task, player: str) -> Cell:
    if player == RIVAL:
        return play_vowpal_wabbit(server, task.name, RUNS[RIVAL])
    if player in ABLATIONS:
        return play_built_in(server, task.name, OURS, ABLATION_RUNS, param=player)
    return play_built_in(server, task.name, player, RUNS[player])


def cells_of(task: Task, players: Sequence[str], again: Sequence[str]) -> dict[str, Cell]:
    paths = {player: CELLS / f"{task.name}.{player}.json" for player in players}
    if missing := [player for player in players if player in again or not paths[player].exists()]:
        CELLS.mkdir(parents=True, exist_ok=True)
        with fresh_server("--task", task.write()) as server:
            for player in missing:
                print(f"{task.name}: {player}", file=sys.stderr)
                paths[player].write_text(json.dumps(asdict(play(server.address, task, player))))
    return {player: Cell(**json.loads(path.read_text())) for player, path in paths.items()}


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(row)} |")


def describe(cell: Cell) -> str:
    return f"{1000 * cell.regret:.0f} ± {1000 * cell.ci95:.0f}"


def mean_ratio(results: Results, player: str, base: str, tables: bool) -> str:
    """The geometric mean of one player's regret over another's, on the tables or on the images."""
    ratios = [
        cells[player].regret / cells[base].regret
        for task, cells in results.items()
        if task.is_table == tables
    ]
    return f"{geometric_mean(ratios):.2f}" if ratios else ""


def print_comparison(title: str, results: Results, players: Sequence[str]) -> None:
    rows = [[task.name, *map(describe, cells.values())] for task, cells in results.items()]
    for label, tables in ("Images", False), ("Tables", True):
        ratios = [mean_ratio(results, player, RIVAL, tables) for player in players]
        rows.append([f"**{label}, over {RIVAL}**", *ratios])
    seconds = [fmean(cells[player].cpu for cells in results.values()) for player in players]
    rows.append(["**CPU seconds a run**", *(f"{cpu:.2f}" for cpu in seconds)])
    print_table(title, ["Task", *players], rows)


def print_tasks(results: Results) -> None:
    rows = [
        [
            task.name,
            str(task.actions),
            f"{task.noise:g}",
            task.change,
            f"`{cells[RIVAL].note}`",
            f"{cells[OURS].regret / cells[RIVAL].regret:.2f}",
        ]
        for task, cells in results.items()
    ]
    header = ["Task", "Actions", "Noise", "Change", f"{RIVAL}'s settings", f"{OURS} over {RIVAL}"]
    print_table("Tasks", header, rows)


def print_ablation(results: Results) -> None:
    rows = [
        [f"`{param}`", *(mean_ratio(results, param, OURS, tables) for tables in (False, True))]
        for param in ABLATIONS
    ]
    print_table("Ablation", ["Parameter", "Images", "Tables"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev suite", description=__doc__)
    names = [task.name for task in TUNING + HELD_OUT]
    parser.add_argument("--tasks", nargs="+", choices=names, default=names, metavar="TASK")
    parser.add_argument(
        "--agents", nargs="+", choices=RUNS, default=RUNS, help=f"beside {OURS} and {RIVAL}"
    )
    parser.add_argument("--again", nargs="+", choices=RUNS, default=[], help="replay these agents")
    parser.add_argument("--no-ablation", action="store_true")
    args = parser.parse_args()
    players = [player for player in RUNS if player in (OURS, RIVAL, *args.agents)]
    again = args.again + ABLATIONS * (OURS in args.again)

    halves = {
        title: {task: cells_of(task, players, again) for task in half if task.name in args.tasks}
        for title, half in [("Held-out tasks", HELD_OUT), ("Tuning tasks", TUNING)]
    }
    for title, results in halves.items():
        if results:
            print_comparison(title, results, players)
    print_tasks(halves["Held-out tasks"] | halves["Tuning tasks"])
    if not args.no_ablation:
        print_ablation(
            {
                task: cells | cells_of(task, ABLATIONS, again)
                for task, cells in halves["Held-out tasks"].items()
            }
        )


main()
