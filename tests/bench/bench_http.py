"""The leaderboard with 100,000 stored runs in 1,000 entries, and with a tenth of that."""

import http.client
import itertools
import multiprocessing
import statistics
import tempfile
import time
from contextlib import closing, contextmanager

import numpy as np
from bandit_arena import Client
from support.entries import add_entry
from support.tasks import small_task

from bench.harness import Row, fresh_server, measure

BOARD = "/api/v1/leaderboard?task=small"
RUNS_PER_ENTRY = 100
# What a class's open pages ask for.
PAGES = 100
POLL_SECONDS = 2
POLLED = [BOARD, "/api/v1/matches?task=small", "/api/v1/tasks"]


def add_runs(client, rng, entry, runs):
    params = {"entry": entry} | {f"param{number}": 0.001 * number for number in range(7)}
    mistakes = rng.integers(0, 5 + entry % 25, runs)
    add_entry(client, "bench", mistakes, params=params, metrics={"loss": rng.random()})


def fetch(connection, path, etag=""):
    connection.request("GET", path, headers={"If-None-Match": etag})
    reply = connection.getresponse()
    reply.read()
    assert reply.status in (200, 304), reply.status
    return reply.headers["ETag"]


def answer_ms(server, path, before=lambda: None, repeats=21):
    """The median time until the last byte of a full reply."""
    times = []
    for _ in range(repeats):
        before()
        with closing(http.client.HTTPConnection(server.http)) as connection:
            start = time.perf_counter()
            fetch(connection, path)
            times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def poll(address, ready, polling):
    """Asks what PAGES pages would, each with its own connection and ETags, while `polling`."""
    pages = [(http.client.HTTPConnection(address), {}) for _ in range(PAGES)]
    due = time.monotonic()
    for visit, (connection, etags) in enumerate(itertools.cycle(pages)):
        if visit >= PAGES and not polling.is_set():
            ready.set()
            polling.wait()
            due = time.monotonic()
        for path in POLLED:
            etags[path] = fetch(connection, path, etags.get(path, ""))
        due += POLL_SECONDS / PAGES
        time.sleep(max(0, due - time.monotonic()))


@contextmanager
def open_pages(server):
    """Yields the event that makes them poll."""
    # Another process, so that polling never takes the player's interpreter lock.
    processes = multiprocessing.get_context("forkserver")
    ready, polling = processes.Event(), processes.Event()
    poller = processes.Process(target=poll, args=(server.http, ready, polling))
    poller.start()
    try:
        assert ready.wait(60)
        yield polling
        assert poller.is_alive()
    finally:
        poller.terminate()
        poller.join()


def play_seconds(client, rng):
    """The time of a ranked match on MNIST, and of one that changes the polled board."""
    with measure() as cost:
        with client.play("mnist-switch", agent="bench", batch_size=4, ranked=True) as match:
            for _ in match:
                match.act([0] * 4)
        add_runs(client, rng, int(rng.integers(100)), 1)
    return cost.wall


def polling_row(server, client, rng):
    # They never act, so they count for nothing, but every page lists them.
    in_progress = [client.play("small", agent="thinking", ranked=True) for _ in range(20)]
    quiet, polled = [], []
    with open_pages(server) as polling:
        # In turns, so that a drift in the machine's speed falls on both sides alike.
        for _ in range(25):
            quiet.append(play_seconds(client, rng))
            polling.set()
            polled.append(play_seconds(client, rng))
            polling.clear()
    for match in in_progress:
        match.close()
    work = f"Play while {PAGES} pages poll a changing board of 1,000 entries"
    return Row(work, statistics.median(polled), "no page", statistics.median(quiet), at_most=1.05)


def rows():
    rng = np.random.default_rng(0)
    phases = "rewards = [1, 0, 0]\n[[phase]]\nafter = 13\nrewards = [0.7, 0.1, 0]"
    with (
        tempfile.TemporaryDirectory() as directory,
        fresh_server("--task", small_task(directory, rounds=31, phases=phases)) as server,
        Client(server.address) as client,
    ):

        def change():
            add_runs(client, rng, int(rng.integers(100)), 1)

        def grow_and_time(entries):
            for entry in entries:
                add_runs(client, rng, entry, RUNS_PER_ENTRY)
            return {
                "unchanged": answer_ms(server, BOARD),
                "just after a change": answer_ms(server, BOARD, change),
                "as CSV just after a change": answer_ms(server, f"{BOARD}&format=csv", change),
            }

        small, large = grow_and_time(range(100)), grow_and_time(range(100, 1000))
        for when, time_ms in large.items():
            work = f"Leaderboard of 100,000 runs in 1,000 entries, {when}"
            yield Row(work, time_ms, "its budget", 20, "ms", at_most=1)
            yield Row(work, time_ms, "a tenth of the entries", small[when], "ms", at_most=10)
        yield polling_row(server, client, rng)
