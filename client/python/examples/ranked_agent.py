"""The linear agent, playing five ranked runs in lockstep and in batches: a full entry."""

import numpy as np

import bandit_arena

RUNS, EPS, LR = 5, 0.05, 0.1

rng = np.random.default_rng()
with bandit_arena.Client() as client:
    with client.play(
        "mnist-switch",
        agent="python-linear",
        params={"eps": EPS, "lr": LR},
        runs=RUNS,
        batch_size=8,
        ranked=True,
    ) as match:
        num_actions = match.task.num_actions
        weights = np.zeros((RUNS, match.num_features, num_actions))
        for images in match:
            x = images.reshape(RUNS, -1, match.num_features) / 255  # [run][round][feature]
            values = x @ weights  # [run][round][action]
            greedy = values.argmax(2)
            explore = rng.random(greedy.shape) < EPS
            actions = np.where(explore, rng.integers(num_actions, size=greedy.shape), greedy)
            rewards = match.act(actions, EPS / num_actions + (1 - EPS) * (actions == greedy))
            errors = np.eye(num_actions)[actions] * (rewards[..., None] - values)
            weights += LR * x.swapaxes(1, 2) @ (errors / (x * x).sum(2, keepdims=True))
    for row in client.leaderboard("mnist-switch"):
        print(f"{row['rank']:3}  {row['regret']:.3f} ± {row['ci95']:.3f}  {row['agent']}")
