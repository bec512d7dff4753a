"""Adaptive's regret and CPU on mnist-switch, and how its costs grow with the rounds."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from support.programs import ARENA, BUILD, arena_json

from bench.harness import Row, fresh_server, measure

RUNS = 50
TASKS = BUILD / "share/bandit-arena/tasks"


def one_run(rounds: int) -> tuple[float, float]:
    """The agent's CPU seconds and peak MiB on the MNIST subset, with a hidden change halfway."""
    with tempfile.TemporaryDirectory() as directory:
        task = Path(directory) / "long.toml"
        task.write_text(
            f'name = "long"\nrounds = {rounds}\nnoise_std = 0.5\n[data]\n'
            f'images = "{TASKS}/mnist-0123-images-idx3-ubyte.gz"\n'
            f'labels = "{TASKS}/mnist-0123-labels-idx1-ubyte.gz"\n'
            "[[phase]]\nrewards = [0.5, 0, 0, 0]\n"
            f"[[phase]]\nafter = {rounds // 2}\nrewards = [0.5, 1, 0, 0]\n"
        )
        with fresh_server("--task", task) as server:
            options = f"run --algorithm Adaptive --task long --runs 1 --server {server.address}"
            agent = subprocess.Popen([ARENA, *options.split()], stdout=subprocess.DEVNULL)
            _, agent.returncode, usage = os.wait4(agent.pid, 0)
    assert agent.returncode == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def rows() -> Iterator[Row]:
    with measure() as cost:
        [result] = arena_json("run", "--algorithm", "Adaptive", "--runs", RUNS)
    work = f"Adaptive on mnist-switch, {RUNS} ranked runs"
    yield Row(f"{work}: regret", result["regret"], "target", 0.030, unit="", at_most=1)
    yield Row(f"{work}: CPU a run, server included", cost.cpu / RUNS, "budget", 1, at_most=1)

    (short_cpu, short_memory), (long_cpu, long_memory) = one_run(10_000), one_run(100_000)
    work = "Adaptive, 100,000 rounds"
    yield Row(f"{work}: CPU", long_cpu, "10,000 rounds", short_cpu, at_most=10)
    yield Row(f"{work}: memory", long_memory, "10,000 rounds", short_memory, "MiB", at_most=10)
