"""The regression agent earns what the course's own PyTorch program earns on mnist-switch."""

import math
import statistics

import pytest
from support.programs import arena_json

RUNS = 20

# Homework 1 of the course 4771 Reinforcement Learning (Spring 2026): the observed reward in
# Phase 1, in Phase 2 and overall, as the mean of 20 runs and the standard deviation of one.
COURSE = {
    ("EG", "eps"): {
        "0.3": [(0.276, 0.008), (0.726, 0.012), (0.501, 0.007)],
        "0.1": [(0.343, 0.011), (0.817, 0.013), (0.580, 0.007)],
        "0.03": [(0.378, 0.014), (0.836, 0.025), (0.607, 0.012)],
        "0.01": [(0.390, 0.013), (0.820, 0.039), (0.605, 0.022)],
        "0.003": [(0.390, 0.027), (0.787, 0.050), (0.589, 0.031)],
        "0.001": [(0.391, 0.028), (0.775, 0.068), (0.583, 0.043)],
        "0": [(0.399, 0.015), (0.774, 0.048), (0.586, 0.027)],
    },
    ("BE", "lambda"): {
        "2": [(0.213, 0.009), (0.647, 0.014), (0.430, 0.008)],
        "5": [(0.349, 0.012), (0.806, 0.036), (0.578, 0.018)],
        "10": [(0.388, 0.011), (0.776, 0.064), (0.582, 0.032)],
        "20": [(0.397, 0.012), (0.754, 0.049), (0.575, 0.026)],
        "50": [(0.397, 0.024), (0.767, 0.042), (0.582, 0.021)],
    },
}


def play(algorithm, *args, runs=RUNS):
    return arena_json("run", "--algorithm", algorithm, "--runs", runs, "--seed", 1, *args)


def assert_matches(result, cells):
    """Each cell lies within four combined standard errors."""
    runs = [
        [*score["observed"]["phases"], score["observed"]["overall"]] for score in result["scores"]
    ]
    assert len(runs) == RUNS
    for ours, (mean, deviation) in zip(zip(*runs, strict=True), cells, strict=True):
        error = math.hypot(statistics.stdev(ours), deviation) / math.sqrt(RUNS)
        assert statistics.mean(ours) == pytest.approx(mean, abs=4 * error), result["params"]


@pytest.mark.parametrize(("algorithm", "parameter"), COURSE)
def test_every_setting_earns_what_the_course_program_earns(algorithm, parameter):
    table = COURSE[algorithm, parameter]
    results = play(algorithm, "--param", f"{parameter}={','.join(table)}")
    for result, cells in zip(results, table.values(), strict=True):
        assert_matches(result, cells)
    assert max(result["observed"]["overall"] for result in results) >= 0.55


def test_rand_earns_the_mean_of_the_actions():
    [result] = play("Rand")
    assert_matches(result, [(0.125, 0), (0.375, 0), (0.25, 0)])


def test_greedy_is_epsilon_greedy_without_the_epsilon():
    [greedy], [epsilon_greedy] = play("Greedy", runs=2), play("EG", "--param", "eps=0", runs=2)
    assert greedy["scores"] == epsilon_greedy["scores"]
