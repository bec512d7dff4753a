"""The command line: its two reports, exports and start-up."""

import csv
import os
import subprocess
import sys
import tempfile

import grpc
import numpy as np
from bandit_arena import proto
from support.programs import ARENA, arena_json

from bench.harness import Row, fresh_server, measure


def timed(*command, servers=()):
    with measure(*servers) as cost:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return cost


def reports():
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as out:
        homework = timed(ARENA, "homework", "--out", out)
        textbook = timed(ARENA, "textbook", "--out", out)
    yield Row(
        "arena homework, wall", homework.wall, "CPU / cores", homework.cpu / cores, at_most=1.15
    )
    yield Row("arena textbook, wall", textbook.wall, "budget", 30, at_most=1)


def export_in_python(server, match_id):
    """Writes the same table as a user's own script would."""
    with grpc.insecure_channel(server.address) as channel, open(os.devnull, "w") as file:
        request = proto.ExportMatchRequest(match_id=match_id)
        for piece in proto.ArenaServiceStub(channel).ExportMatch(request):
            contexts = np.frombuffer(piece.contexts.data, np.uint8).reshape(len(piece.actions), -1)
            columns = contexts.tolist(), piece.actions, piece.probabilities, piece.rewards
            csv.writer(file).writerows(
                [piece.run, piece.contexts.first_round + i, *context, *rest]
                for i, (context, *rest) in enumerate(zip(*columns, strict=True))
            )


def exports():
    with fresh_server() as server:

        def play(runs):
            command = ("run", "--algorithm", "Rand", "--runs", runs, "--server", server.address)
            [match_id] = arena_json(*command)[0]["match_ids"]
            return match_id

        def export(match_id, form):
            command = (ARENA, "export", match_id, "--format", form, "--server", server.address)
            return timed(*command, servers=[server]).cpu

        small, large = play(3), play(30)
        with measure(server) as script:
            export_in_python(server, small)
        for form in ("csv", "vw"):
            few, many = export(small, form), export(large, form)
            yield Row(f"export 30,000 MNIST rounds, {form}", few, "Python's csv", script.cpu)
            yield Row(f"export 300,000, {form}", many, "10 x 30,000", 10 * few, at_most=1)


def start_up():
    def fastest(*command):
        return min(timed(*command).wall for _ in range(3))

    python = fastest(sys.executable, "-c", "import torch")
    yield Row("arena --version", fastest(ARENA, "--version"), "import torch", python)
    yield Row("arena tasks, private server", fastest(ARENA, "tasks"), "import torch", python)


def rows():
    yield from reports()
    yield from exports()
    yield from start_up()
