"""Past a limit comes a refusal that names it, and a bad client holds only so much."""

import socket

import psutil
import pytest
from bandit_arena import proto
from support.arena import Arena
from support.programs import wait_until
from support.proxy import Proxy
from support.wire import Link, Status, refused

BAD, FULL = Status.INVALID_ARGUMENT, Status.RESOURCE_EXHAUSTED


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    tasks = {"long": {"rounds": 8_000_000}}
    with Arena(tmp_path_factory.mktemp("arena"), "--access=token", **tasks) as arena:
        yield arena


@pytest.fixture(scope="module")
def link(arena):
    return arena.link_as("ann")


def names(count):
    return dict.fromkeys(map(str, range(count)), "")


@pytest.mark.parametrize(
    ("field", "most", "too_much", "code", "limit"),
    [
        ("runs", 10_000, 10_001, FULL, "limit is 10000"),
        ("agent", "é" * 32, "é" * 32 + "x", BAD, "limit is 64"),
        ("params", names(32), names(33), BAD, "limit is 32"),
        ("params", {"n" * 64: ""}, {"n" * 65: ""}, BAD, "limit is 64"),
        ("params", {"n": "v" * 256}, {"n": "v" * 257}, BAD, "limit is 256"),
    ],
    ids=["runs", "agent", "params", "parameter name", "parameter value"],
)
def test_a_start_may_reach_each_limit_but_not_pass_it(link, field, most, too_much, code, limit):
    link.start(seed=1, **{field: most}).close()
    with refused(code, limit):
        link.start(seed=1, **{field: too_much})


def test_metrics_are_limited_over_all_of_a_matchs_reports(link):
    stream = link.start(seed=1).report(**dict.fromkeys(names(31), 1)).report(**{"m" * 64: 1})
    with refused(BAD, "limit is 32"):
        stream.report(another=1)
    with refused(BAD, "limit is 64"):
        link.start(seed=1).report(**{"m" * 65: 1})


def test_a_message_above_4_mib_is_refused(link):
    with refused(FULL, str(4 << 20)):
        link.start(agent="x" * (4 << 20))


def test_rounds_x_runs_are_limited_per_match_per_owner_and_overall(arena):
    def largest(link):
        return link.start("long", seed=1, runs=4)

    *owners, latecomer = (arena.link_as(f"owner {number}") for number in range(5))
    with refused(FULL, "32000000", "allows 4 runs"):
        latecomer.start("long", runs=5)
    held = [largest(owners[0]) for _ in range(4)]
    with refused(FULL, "128000000 open rounds x runs per owner"):
        owners[0].start()
    held += [largest(owner) for owner in owners[1:] for _ in range(4)]
    with refused(FULL, "512000000 open rounds x runs"):
        latecomer.start()
    for stream in held:
        stream.close()
    largest(latecomer).close()


def test_short_matches_with_large_messages_count_for_their_memory(link):
    held = [link.start("long", seed=1, runs=runs) for runs in (4, 4, 4, 3)]
    # Each counts for 663,333 of the 8,000,000 that are left.
    held += [link.start("mnist-switch", seed=1, batch_size=5000) for _ in range(12)]
    with refused(FULL, "rounds x runs per owner"):
        link.start("mnist-switch", seed=1, batch_size=5000)
    for stream in held:
        stream.close()


def test_a_client_that_sends_without_reading_holds_little_and_is_cleared_away(start_arena):
    arena = start_arena("--idle=1", "--grace=0")
    server = psutil.Process(arena.process.pid)
    before = server.memory_info().rss
    link = arena.link(options=[("grpc.http2.bdp_probe", 0)])
    stream = link.start("mnist-switch", batch_size=1000)
    act = proto.PlayRequest(act=proto.Act(first_round=1, actions=[0] * 1000)).SerializeToString()
    for _ in range(1000):  # The replies would take 800 MB.
        stream.send(act)
    (entry,) = wait_until(lambda: arena.entries())
    assert entry["abandoned"] == 1
    assert server.memory_info().rss - before < 200 << 20


def test_a_client_that_never_speaks_or_vanishes_is_cleared_away(start_arena):
    arena = start_arena("--idle=1", "--grace=0")
    host, port = arena.address.split(":")
    with Proxy(arena.address) as proxy, socket.create_connection((host, port)):
        mute, far_away = arena.link().stream(), Link(proxy.address)
        far_away.start().play(until=10)
        proxy.silent = True
        with refused(Status.DEADLINE_EXCEEDED, "idle", "1 s"):
            mute.wait()
        assert wait_until(lambda: arena.entries("small"))[0]["abandoned"] == 1
        far_away.channel.close()


def test_the_idle_limit_counts_from_the_last_request(start_arena):
    link = start_arena("--idle=1").link()
    thinker = link.start()
    for _ in range(2):
        mute = link.stream()
        while not mute.call.done():
            thinker.report(thoughts=1)
    assert thinker.play().result.regret == 0
