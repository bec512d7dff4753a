"""Fills a leaderboard with entries whose regrets are known, by playing `small_task`."""

import numpy as np


def add_entry(client, agent, mistakes, *, task="small", params=None, metrics=None):
    """Plays one ranked run for each item of `mistakes`, wrongly in that many first rounds."""
    rounds = client.tasks()[task].num_rounds
    with client.play(
        task, agent=agent, params=params, runs=len(mistakes), batch_size=rounds, ranked=True
    ) as match:
        labels = match.contexts.reshape(len(mistakes), rounds, -1)[..., 0]
        match.act((labels + (np.arange(rounds) < np.c_[mistakes])) % 3)
        if metrics:
            match.report(metrics)
