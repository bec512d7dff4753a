"""The Gymnasium environment `bandit_arena:BanditArena-v0`."""

import warnings
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from bandit_arena.client import DEFAULT_TASK, Client
from bandit_arena.match import Match
from bandit_arena.records import as_dict


class ArenaEnv(gymnasium.Env[NDArray[Any], np.int64]):
    """One episode is one run. The last step's `info["result"]` is the Result as a dict.

    In practice, `reset(seed=s)` starts run 0 of that seed, and each plain `reset()` the next run.
    A ranked environment ignores seeds, and leaves a run that it has acted in only on
    `reset(options={"abandon": True})`, because the rest of that run counts as random play.

    The arguments are those of `Client.play`; any others go to `Client`.
    """

    def __init__(
        self,
        server: str | None = None,
        task: str = DEFAULT_TASK,
        agent: str = "gymnasium",
        *,
        params: Mapping[str, object] | None = None,
        ranked: bool = False,
        standardize: bool = False,
        render_mode: None = None,
        **connection: Any,
    ) -> None:
        self.render_mode = render_mode
        self._client = Client(server, **connection)
        self._settings: dict[str, Any] = dict(
            task=task, agent=agent, params=params, ranked=ranked, standardize=standardize
        )
        self._ranked = ranked
        self._ignored_seeds: set[int] = set()
        self._match: Match | None = None

        tasks = self._client.tasks()
        if task not in tasks:
            raise ValueError(f"unknown task {task!r}; the tasks are {', '.join(tasks)}")
        shape = tuple(tasks[task].context_shape)
        self.action_space = gymnasium.spaces.Discrete(tasks[task].num_actions)
        if tasks[task].dtype == "uint8" and not standardize:
            self.observation_space = gymnasium.spaces.Box(0, 255, shape, np.uint8)
        else:
            largest = float(np.finfo(np.float32).max)
            self.observation_space = gymnasium.spaces.Box(-largest, largest, shape, np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        super().reset(seed=seed)
        if self._ranked:
            self._match = self._next_ranked(seed, abandon=(options or {}).get("abandon", False))
        else:
            self._match = self._next_practice(seed)
        return self._match.contexts.copy(), {}

    def step(self, action: np.int64) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        match = self._match
        if match is None or match.done:
            raise gymnasium.error.ResetNeeded("call reset() to start a run")
        shown = match.contexts
        reward = match.act(action)
        if match.done:
            return np.zeros_like(shown), reward, True, False, {"result": as_dict(match.result)}
        return match.contexts.copy(), reward, False, False, {}

    def close(self) -> None:
        self._leave()
        self._client.close()

    def _next_practice(self, seed: int | None) -> Match:
        run = 0
        if seed is None and self._match:
            seed, run = self._match.seed, self._match.first_run + 1
        self._leave()
        return self._client.play(**self._settings, seed=seed, first_run=run)

    def _next_ranked(self, seed: int | None, abandon: bool) -> Match:
        if seed is not None:
            # Training scripts pass a seed out of habit. One that repeats it, as check_env does
            # before its first step, counts on seeing a run again.
            if seed in self._ignored_seeds:
                raise ValueError(f"seed {seed} was given before, but a ranked run cannot repeat")
            self._ignored_seeds.add(seed)
            warnings.warn("ranked runs ignore the seed: the server draws secret keys", stacklevel=3)
        if self._match and not self._match.done:
            # An untouched run is as good as a new one, which could use up quota.
            if not self._match.rounds_played:
                return self._match
            if not abandon:
                raise RuntimeError(
                    "the rest of this ranked run would count as random play; finish it, or call "
                    'reset(options={"abandon": True})'
                )
        self._leave()
        return self._client.play(**self._settings)

    def _leave(self) -> None:
        if self._match:
            self._match.close()
            self._match = None
