"""Plays one cell of the table: an agent's runs on a task."""

import importlib
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from bandit_arena import Client
from scipy import stats
from support.programs import ROOT, arena_json

from bench.harness import measure

sys.path.append(str(ROOT / "client/python/examples"))

TUNED = Path(__file__).with_name("vowpal_wabbit.json")
SEED = 2026
TUNING_SEED = 1
SQUARECB = (
    "--cb_explore_adf -q sa --ignore_linear s --squarecb --gamma_exponent 0 --adaptive --invariant"
)


@dataclass(frozen=True)
class Cell:
    regret: float
    ci95: float
    cpu: float  # The agent's seconds for each run, without the server's.
    note: str = ""


def play_built_in(server: str, task: str, algorithm: str, runs: int, param: str = "") -> Cell:
    options = ["--server", server, "--task", task, "--runs", runs, "--seed", SEED, "--jobs", 1]
    with measure() as cost:
        [result] = arena_json(
            "run", "--algorithm", algorithm, *options, *["--param", param] * bool(param)
        )
    return Cell(result["regret"], result["ci95"], cost.cpu / runs)


def climb(loss: Callable[[int], float]) -> int:
    """Walks downhill from step 0, at most three steps either way."""
    best = 0
    while abs(best) < 3 and (step := min(best, best - 1, best + 1, key=loss)) != best:
        best = step
    return best


@cache
def vowpal_wabbit_regret(server: str, task: str, settings: str, seed: int, run: int = 0) -> float:
    example = importlib.import_module("vowpal_wabbit_agent")
    with Client(server) as client:
        result = example.play(client, task, f"{SQUARECB} {settings}", seed=seed, first_run=run)
    return float(result.regret)


def tune_vowpal_wabbit(server: str, task: str) -> str:
    """Searches the learning rate and then gamma, by factors of 3 from the best for mnist-switch."""

    def settings(rate_step: int, gamma_step: int) -> str:
        return f"-l {0.12 * 3**rate_step:.3g} --gamma_scale {200 * 3**gamma_step:.4g}"

    def regret(rate_step: int, gamma_step: int) -> float:
        return vowpal_wabbit_regret(server, task, settings(rate_step, gamma_step), TUNING_SEED)

    rate_step = climb(lambda step: regret(step, 0))
    return settings(rate_step, climb(lambda step: regret(rate_step, step)))


def play_vowpal_wabbit(server: str, task: str, runs: int) -> Cell:
    """Plays with the task's saved settings. A task that has none is tuned first."""
    tuned = json.loads(TUNED.read_text())
    if task not in tuned:
        tuned[task] = tune_vowpal_wabbit(server, task)
        TUNED.write_text(json.dumps(tuned, indent=2) + "\n")
    with measure() as cost:
        regrets = [
            vowpal_wabbit_regret(server, task, tuned[task], SEED, run) for run in range(runs)
        ]
    ci95 = stats.t.ppf(0.975, runs - 1) * stats.sem(regrets)
    return Cell(float(np.mean(regrets)), float(ci95), cost.cpu / runs, tuned[task])
