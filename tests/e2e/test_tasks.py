"""The textbook's tasks and users' own tables, through the real programs."""

import statistics

import pytest
from support.programs import ARENA, ARENA_SERVER, arena_json, run

# From an independent NumPy simulation of 20,000 runs (5,000 when drifting): the mean expected
# reward, and over the last tenth of the rounds the expected reward and the share of best actions.
# Each sweep's figures are in its order.
REFERENCE = {
    "testbed ActionValue eps=0,0.01,0.1": [
        (1.024, 1.032, 0.355),
        (1.198, 1.317, 0.595),
        (1.306, 1.371, 0.799),
    ],
    "testbed ActionValue eps=0 q0=5 alpha=0.1": [(1.301, 1.505, 0.858)],
    "testbed ActionValue eps=0.1 alpha=0.1": [(1.251, 1.353, 0.756)],
    "testbed UCB c=2,1": [(1.394, 1.491, 0.854), (1.483, 1.528, 0.924)],
    "testbed-shifted Gradient alpha=0.1,0.4 baseline=true,false": [
        (5.355, 5.507, 0.854),
        (5.081, 5.207, 0.487),
        (5.393, 5.452, 0.736),
        (4.743, 4.796, 0.281),
    ],
    "testbed-drift ActionValue eps=0.1 alpha=0,0.1": [(0.713, 1.065, 0.463), (0.875, 1.322, 0.765)],
}


def play(task, algorithm, *params, runs):
    options = [word for param in params for word in ("--param", param)]
    options += ["--task", task, "--runs", runs, "--seed", 1, "--curves"]
    return arena_json("run", "--algorithm", algorithm, *options)


def last_tenth(curve):
    return statistics.fmean(curve[-len(curve) // 10 :])


def deviation(result, figure):
    return statistics.stdev(score[figure]["overall"] for score in result["scores"])


@pytest.mark.parametrize("sweep", REFERENCE)
def test_figures_are_within_four_standard_errors_of_an_independent_simulation(sweep):
    runs, reference_runs = (400, 5_000) if "drift" in sweep else (2_000, 20_000)
    four_errors = 4 * (1 / runs + 1 / reference_runs) ** 0.5
    results = play(*sweep.split(), runs=runs)
    for result, (mean, late_reward, late_optimal) in zip(results, REFERENCE[sweep], strict=True):
        curves = result["curves"]
        error = result["expected"]["overall"] - mean
        assert abs(error) < four_errors * deviation(result, "expected")
        # Curves show no spread across runs. A run's late reward varies about as much as the best
        # of ten standard normal values, which is also how the arms end when they drift.
        assert abs(last_tenth(curves["expected"]) - late_reward) < four_errors * 0.55
        error = last_tenth(curves["optimal"]) - late_optimal
        assert abs(error) < four_errors * deviation(result, "optimal")


@pytest.mark.parametrize(("task", "best"), [("two-cases", 50), ("two-cases-cued", 55)])
def test_the_cue_raises_the_best_mean_from_50_to_55(task, best):
    (result,) = play(task, "ActionValue", "eps=0", "q0=100", runs=2_000)
    # A round's reward has a deviation of at most 40, and the last tenth holds 200,000 rounds.
    assert last_tenth(result["curves"]["expected"]) == pytest.approx(
        best, abs=4 * 40 / 200_000**0.5
    )


def write_table_task(directory, rows):
    (directory / "fruit.csv").write_text(
        "\ufeffFruit of the year\r\n\r\nWeight;Colour;Fruit\r\n" + "".join(rows), encoding="utf-8"
    )
    path = directory / "fruit.toml"
    path.write_text(
        'name = "fruit"\nrounds = 3000\n[data]\ntable = "fruit.csv"\nlabel_column = "fruit"\n'
        "[[phase]]\nrewards = [1, 0, 0]\n"
    )
    return path


def test_an_agent_learns_a_table_as_a_spreadsheet_saves_it(tmp_path):
    kinds = [(1, "red", "cherry"), (9, "red", "apple"), (9, "green", "pear")]
    rows = [
        f"{kilos},{i};{colour};{fruit}\r\n" for i in range(50) for kilos, colour, fruit in kinds
    ]
    (result,) = play(write_table_task(tmp_path, rows), "EG", "lr=0.01", runs=2)
    assert result["task"] == "fruit"
    assert last_tenth(result["curves"]["optimal"]) > 0.9


def test_both_programs_name_a_bad_cell(tmp_path):
    task = write_table_task(tmp_path, ["1;red;a\r\n", "heavy;red;b\r\n", "2;red;c\r\n"])
    ports = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
    for command in ([ARENA, "run", "--algorithm", "EG"], [ARENA_SERVER, "--temporary-db", *ports]):
        done = run(*command, "--task", task, check=False, timeout=60)
        assert done.returncode != 0
        assert 'row 5, column "Weight": "heavy"' in done.stderr
