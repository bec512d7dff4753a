"""A complete learning agent: one linear reward model for each action, and epsilon-greedy."""

import numpy as np

import bandit_arena

rng = np.random.default_rng()
with bandit_arena.Client().play("mnist-switch", agent="python-linear") as match:
    weights = np.zeros((match.task.num_actions, match.num_features))
    for image in match:
        x = image.ravel() / 255
        values = weights @ x
        action = rng.integers(len(values)) if rng.random() < 0.05 else values.argmax()
        reward = match.act(action)
        weights[action] += 0.1 * (reward - values[action]) * x / (x @ x)
print(f"reward {match.result.observed.overall:.3f}, regret {match.result.regret:.3f}")
