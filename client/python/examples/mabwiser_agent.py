"""MABWiser's LinUCB. Needs `pip install mabwiser`."""

from typing import Any

import numpy as np
from mabwiser.mab import MAB, LearningPolicy
from numpy.typing import NDArray

import example_support
from bandit_arena import Client, proto


def features(contexts: NDArray[Any], pool: int) -> NDArray[np.float64]:
    """One row for each round, ending in a constant. Images shrink `pool` times each way."""
    if contexts.ndim == 3:
        count, height, width = contexts.shape
        blocks = contexts[:, : height - height % pool, : width - width % pool]
        contexts = blocks.reshape(count, height // pool, pool, width // pool, pool).mean((2, 4))
    return np.column_stack([contexts.reshape(len(contexts), -1), np.ones(len(contexts))])


def play(
    client: Client,
    task: str = "mnist-switch",
    *,
    alpha: float = 1,
    l2_lambda: float = 1,
    pool: int = 4,
    batch_size: int = 16,
    **settings: Any,
) -> proto.Result:
    """Plays one run with MABWiser, which inverts each arm's matrix after every batch."""
    params = {"alpha": alpha, "l2_lambda": l2_lambda, "pool": pool, "batch_size": batch_size}
    with client.play(
        task,
        agent="mabwiser-linucb",
        params=params,
        batch_size=batch_size,
        standardize=True,
        **settings,
    ) as match:
        arms = list(range(match.task.num_actions))
        learner = MAB(arms, LearningPolicy.LinUCB(alpha=alpha, l2_lambda=l2_lambda))
        for contexts in match:
            rows = features(contexts, pool)
            # MABWiser predicts only after a first fit.
            actions = learner.predict(rows) if match.rounds_played else np.resize(arms, len(rows))
            actions = np.atleast_1d(actions)
            learner.partial_fit(actions, match.act(actions), rows)
    return match.result


if __name__ == "__main__":
    example_support.main(play)
