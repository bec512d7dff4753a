"""A neural reward model with epsilon-greedy exploration. Needs `pip install torch`."""

from typing import Any

import torch
from torch import nn

import example_support
from bandit_arena import Client, proto


def play(
    client: Client,
    task: str = "mnist-switch",
    *,
    eps: float = 0.05,
    hidden: int = 32,
    lr: float = 1e-3,
    **settings: Any,
) -> proto.Result:
    """Plays one run with a small network, which takes one step of Adam after every 16 rounds."""
    torch.set_num_threads(1)  # More threads only slow so small a network down.
    params = {"eps": eps, "hidden": hidden, "lr": lr}
    with client.play(
        task, agent="pytorch-mlp", params=params, batch_size=16, standardize=True, **settings
    ) as match:
        torch.manual_seed(example_support.agent_seed(match))
        num_actions = match.task.num_actions
        model = nn.Sequential(
            nn.Flatten(),
            nn.Linear(match.num_features, hidden),
            nn.ReLU(),
            nn.Linear(hidden, num_actions),
        )
        optimizer = torch.optim.Adam(model.parameters(), lr=lr)
        for contexts in match:
            values = model(torch.from_numpy(contexts))
            if not values.isfinite().all():
                raise FloatingPointError("the network has diverged; try a smaller lr")
            greedy = nn.functional.one_hot(values.argmax(1), num_actions)
            policy = (1 - eps) * greedy + eps / num_actions
            actions = torch.multinomial(policy, 1)
            rewards = match.act(actions[:, 0].numpy(), policy.gather(1, actions)[:, 0].numpy())

            errors = values.gather(1, actions)[:, 0] - torch.from_numpy(rewards)
            optimizer.zero_grad()
            errors.square().mean().backward()
            optimizer.step()
    return match.result


if __name__ == "__main__":
    example_support.main(play)
