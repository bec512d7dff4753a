"""The regression agent in the fastest plain PyTorch: whole batches, and fused optimisers."""

import itertools
import math
import time

import torch
from torch import nn

STEPS, EPS = 10, 0.03
TIMED_BATCHES = 150


def network(context, hidden, actions, model):
    layers, inputs = [], math.prod(context)
    if model == "cnn":
        layers = [
            nn.Unflatten(1, (1, *context)),
            *(nn.Conv2d(1, 8, 5, stride=2, padding=2), nn.ReLU(inplace=True)),
            *(nn.Conv2d(8, 16, 3, stride=2, padding=1), nn.ReLU(inplace=True)),
            nn.Flatten(),
        ]
        inputs = 16 * math.prod(math.ceil(length / 4) for length in context)
    for size in itertools.pairwise([inputs, *map(int, hidden.split("x")), actions]):
        layers += [nn.Linear(*size), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


def seconds_per_round(task, hidden="32", batch=16, optimizer="adam", model="mlp"):
    """Every batch costs the same whatever its numbers, so a few batches of noise are timed."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    net = network(task.context_shape, hidden, task.num_actions, model)
    make = torch.optim.Adam if optimizer == "adam" else torch.optim.SGD
    descent = make(net.parameters(), lr=5e-4, fused=True)

    def play(contexts):
        with torch.no_grad():
            greedy = nn.functional.one_hot(net(contexts).argmax(dim=1), task.num_actions)
            actions = torch.multinomial(EPS / task.num_actions + (1 - EPS) * greedy, 1)
        rewards = torch.randn(batch, 1)
        for _ in range(STEPS):
            descent.zero_grad()
            nn.functional.mse_loss(net(contexts).gather(1, actions), rewards).backward()
            descent.step()

    warm_up, *timed = torch.randn(1 + TIMED_BATCHES, batch, math.prod(task.context_shape))
    play(warm_up)
    began = time.process_time()
    for contexts in timed:
        play(contexts)
    return (time.process_time() - began) / (TIMED_BATCHES * batch)
