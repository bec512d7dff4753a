"""LinUCB beside MABWiser's, on the same seeded match."""

import numpy as np
import pytest
from bandit_arena import Client
from mabwiser.mab import MAB, LearningPolicy
from sklearn.datasets import load_digits
from support.programs import arena_json
from support.tasks import write_idx

ROUNDS, ACTIONS = 1200, 4


@pytest.fixture
def server(start_server, tmp_path):
    digits = load_digits(n_class=ACTIONS)
    write_idx(tmp_path / "images.idx", digits.images.shape, digits.images.astype("u1").tobytes())
    write_idx(tmp_path / "labels.idx", digits.target.shape, digits.target.astype("u1").tobytes())
    (tmp_path / "digits.toml").write_text(
        f'name = "digits"\nrounds = {ROUNDS}\nnoise_std = 0.5\n'
        '[data]\nimages = "images.idx"\nlabels = "labels.idx"\n'
        "[[phase]]\nrewards = [1, 0, 0, 0]\n"
    )
    return start_server("--task", tmp_path / "digits.toml")


def features(images, task):
    """As docs/agents.md describes them."""
    centred = images.reshape(len(images), -1) - np.array(task.feature_mean)
    return np.column_stack([centred / np.linalg.norm(task.feature_std), np.ones(len(images))])


@pytest.mark.parametrize(("alpha", "ridge", "batch"), [(0.5, 1, 16), (1.5, 0.2, 25)])
def test_it_makes_every_choice_that_mabwiser_makes(server, alpha, ridge, batch):
    [ours] = arena_json(
        *f"run --algorithm LinUCB --task digits --runs 1 --server {server.address}".split(),
        *f"--seed 3 --param alpha={alpha} --param lambda={ridge} --param batch={batch}".split(),
    )
    learner = MAB(list(range(ACTIONS)), LearningPolicy.LinUCB(alpha=alpha, l2_lambda=ridge))
    with Client(server.address) as client:
        our_actions = client.export(ours["match_ids"][0]).action.reshape(-1, batch)
        # At first all actions tie, so MABWiser is given our opening batch.
        assert len(set(our_actions[0])) == ACTIONS
        with client.play("digits", agent="mabwiser", batch_size=batch, seed=3) as match:
            for images, expected in zip(match, our_actions, strict=True):
                rows = features(images, match.task)
                actions = learner.predict(rows) if match.rounds_played else expected
                np.testing.assert_array_equal(actions, expected)
                learner.partial_fit(actions, match.act(actions), rows)
    assert ours["regret"] == pytest.approx(match.result.regret)
    assert ours["regret"] < 0.25
