"""Vowpal Wabbit's SquareCB. Needs `pip install vowpalwabbit`."""

from typing import Any

import numpy as np
import vowpalwabbit

import example_support
from bandit_arena import Client, proto

# Namespace `s` holds the context and `a` the action. These options are tuned for mnist-switch.
SQUARECB = (
    "--cb_explore_adf -q sa --ignore_linear s --squarecb --gamma_scale 200 --gamma_exponent 0"
    " --adaptive --invariant -l 0.12"
)
# Formatting a float costs more than learning from it.
PIXELS = [f"{value / 255:.4f}" for value in range(256)]


def describe(context: np.typing.NDArray[Any]) -> str:
    """The context's line: pixels scaled to [0, 1], and other features as they are."""
    indices = np.flatnonzero(context)
    values = context.ravel()[indices].tolist()
    if context.dtype == np.uint8:
        values = [PIXELS[value] for value in values]
    features = [f"{i}:{value}" for i, value in zip(indices.tolist(), values, strict=True)]
    return "shared |s " + " ".join(features)


def play(
    client: Client, task: str = "mnist-switch", options: str = SQUARECB, **settings: Any
) -> proto.Result:
    """Plays one run with Vowpal Wabbit, which learns after every round."""
    learner = vowpalwabbit.Workspace(f"{options} --quiet")
    spec = client.tasks().get(task)
    is_table = spec is not None and spec.dtype == "float32"
    with client.play(
        task, agent="vowpal-wabbit", params={"options": options}, standardize=is_table, **settings
    ) as match:
        rng = np.random.default_rng(example_support.agent_seed(match))
        actions = [f"|a {action}" for action in range(match.task.num_actions)]
        for context in match:
            examples = learner.parse([describe(context), *actions])
            probabilities = np.array(learner.predict(examples))
            probabilities /= probabilities.sum()
            action = probabilities.cumsum()[:-1].searchsorted(rng.random(), side="right")
            reward = match.act(action, probabilities[action])
            examples[1 + action].set_label_string(f"0:{-reward}:{probabilities[action]}")
            learner.learn(examples)
            learner.finish_example(examples)
    learner.finish()
    return match.result


if __name__ == "__main__":
    example_support.main(play)
