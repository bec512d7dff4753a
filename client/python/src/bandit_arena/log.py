"""A finished match's log, as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_arena import proto
from bandit_arena.contexts import ContextReader


@dataclass(frozen=True, eq=False)
class Log:
    """One row for each round played: each run in turn, its rounds in order.

    Rounds count from 1 and actions from 0. `probability` is None if the agent sent none at all, and
    otherwise NaN in the rounds for which it sent none.
    """

    task: proto.TaskSpec
    run: NDArray[np.int64]
    round: NDArray[np.int64]
    context: NDArray[Any]
    action: NDArray[np.int64]
    probability: NDArray[np.float64] | None
    reward: NDArray[np.float64]


def read_log(parts: Iterable[proto.ExportMatchResponse], standardize: bool) -> Log:
    task = proto.TaskSpec()
    data = bytearray()
    runs, rounds, actions, probabilities, rewards = [], [], [], [], []
    for part in parts:
        task.MergeFrom(part.task)
        data += part.contexts.data
        runs.append(np.full(part.contexts.count, part.run, np.int64))
        rounds.append(np.arange(part.contexts.count, dtype=np.int64) + part.contexts.first_round)
        actions.append(np.array(part.actions, np.int64))
        probabilities.append(np.array(part.probabilities or [np.nan] * part.contexts.count))
        rewards.append(np.array(part.rewards, np.float64))
    action, probability = np.concatenate(actions), np.concatenate(probabilities)
    return Log(
        task=task,
        run=np.concatenate(runs),
        round=np.concatenate(rounds),
        context=ContextReader(task, standardize).read(data, action.shape),
        action=action,
        probability=None if np.isnan(probability).all() else probability,
        reward=np.concatenate(rewards),
    )
