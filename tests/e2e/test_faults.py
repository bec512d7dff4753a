"""Both clients play through cut connections and killed servers, and lose nothing.

ARENA_FAULTS=full makes it 200 cuts and 50 kills.
"""

import itertools
import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from bandit_arena import Client, proto
from google.protobuf.json_format import ParseDict
from support.programs import arena_json, wait_until
from support.proxy import Proxy
from support.wire import without_ids

CUTS, KILLS = (200, 50) if os.environ.get("ARENA_FAULTS") == "full" else (16, 4)


def play_in_python(address, number, ranked):
    """Learns from its rewards, so that one wrong reward would change what follows."""
    explore = np.random.default_rng(number)
    totals, seen = np.zeros((3, 3)), []
    shape = {"runs": 2, "batch_size": 7, "seed": None if ranked else number}
    with (
        Client(address, connect_timeout=120, reconnect_timeout=120) as client,
        client.play("small", agent="python", ranked=ranked, **shape) as match,
    ):
        for contexts in match:
            labels = contexts[..., 0, 0]
            actions = np.argmax(totals[labels] + explore.normal(0, 20, (*labels.shape, 3)), axis=-1)
            rewards = match.act(actions, np.full(labels.shape, 0.5))
            np.add.at(totals, (labels, actions), rewards)
            seen.append(np.stack([contexts[..., 0, 1], actions, rewards]))
        match.report({"total": totals.sum()})
        if ranked:
            log = client.export(match.id)
            stored = [log.context[..., 0, 1], log.action, log.reward]
            np.testing.assert_array_equal(np.reshape(stored, (3, 2, -1)), np.dstack(seen))
        return [match.result]


def play_in_cpp(address, number, ranked):
    sweep = ("--algorithm", "ActionValue", "--param", "eps=0.1,0.2,0.3", "--runs", 2, "--jobs", 3)
    seed = () if ranked else ("--seed", number)
    results = arena_json("run", *sweep, *seed, "--task", "small", "--server", address, "--curves")
    return [ParseDict(result, proto.Result()) for result in results]


def inject_faults(arena, proxy, players):
    def wait_for(condition):
        wait_until(lambda: condition() or any(player.done() for player in players), seconds=120)

    schedule = random.Random(1)
    for fault in schedule.sample(["cut", "kill"], CUTS + KILLS, counts=[CUTS, KILLS]):
        # Faults follow traffic, not time, so a slow machine gets as much play between them.
        due = proxy.chunks + schedule.randrange(1, 800)
        wait_for(lambda due=due: proxy.chunks >= due)
        if fault == "kill":
            arena.crash()
            arena.start()
        else:
            proxy.cuts_wanted += 1
            wait_for(lambda: proxy.cuts == proxy.cuts_wanted)


@pytest.mark.timeout(900)
def test_cuts_and_kills_lose_double_and_change_no_result(start_arena):
    arena = start_arena(small={"rounds": 1200})
    enough = threading.Event()

    def keep_playing(play, ranked):
        numbers = itertools.takewhile(lambda _: not enough.is_set(), itertools.count())
        return [play(proxy.address, number, ranked) for number in numbers]

    kinds = list(itertools.product([play_in_python, play_in_cpp], [True, False]))
    with Proxy(arena.address) as proxy, ThreadPoolExecutor(len(kinds)) as pool:
        players = [pool.submit(keep_playing, *kind) for kind in kinds]
        try:
            inject_faults(arena, proxy, players)
        finally:
            enough.set()
        played = [player.result() for player in players]
    assert proxy.cuts == CUTS
    assert all(played)

    # Whatever the clients left behind gets its chance to count.
    link = arena.restart("--grace=0")
    wait_until(lambda: not arena.sql("SELECT id FROM matches WHERE state = 'open'"))
    told = []
    for (play, ranked), sittings in zip(kinds, played, strict=True):
        for number, results in enumerate(sittings):
            if ranked:
                told += results
            else:
                undisturbed = play(arena.address, number, ranked)
                assert list(map(without_ids, results)) == list(map(without_ids, undisturbed))
    entries = [link.entry(entry.id).result for entry in link.entries()]
    assert scores_by_match(entries) == scores_by_match(told)
    assert sum(entry.runs for entry in entries) == sum(result.runs for result in told)
    print(f"{CUTS} cuts and {KILLS} kills in", len(arena.sql("SELECT * FROM results")), "matches")


def scores_by_match(results):
    """Every match has two runs."""
    return {
        match_id: result.scores[2 * number : 2 * number + 2]
        for result in results
        for number, match_id in enumerate(result.match_ids)
    }
