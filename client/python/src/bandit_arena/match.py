"""A match in progress, in NumPy's terms."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_arena import proto
from bandit_arena.contexts import ContextReader
from bandit_arena.session import Session


class Match:
    """Iterate over it for contexts, and answer each with `act`. Made by `Client.play`.

    Contexts, actions, probabilities and rewards start with an axis for the run if `runs` was
    given, and then one for the round if `batch_size` was. Not thread-safe.

    Attributes:
        id: What `Client.export` takes.
        task: The task's name, sizes and rules.
        num_features: The number of values in one context.
        seed: What plays this practice match again; None if it is ranked.
        first_run: The number of its first run under that seed.
        runs_left: The ranked runs that the owner may still start; None without a quota.
    """

    def __init__(
        self, session: Session, *, lockstep: bool, batched: bool, standardize: bool
    ) -> None:
        start, started = session.start, session.started
        self.id = started.match_id
        self.task = started.task
        self.num_features = math.prod(self.task.context_shape)
        self.seed = start.seed if start.HasField("seed") else None
        self.first_run = start.first_run
        self.runs_left = started.runs_left if started.HasField("runs_left") else None
        self._session = session
        self._run_axis = (start.runs,) if lockstep else ()
        self._batched = batched
        self._reader = ContextReader(self.task, standardize)
        self._show(started.contexts)

    @property
    def done(self) -> bool:
        return self._session.result is not None

    @property
    def rounds_played(self) -> int:
        return self._session.rounds_played

    @property
    def contexts(self) -> NDArray[Any]:
        """The contexts that the next `act` answers."""
        self._require_unfinished()
        return self._contexts

    @property
    def result(self) -> proto.Result:
        """The server's figures, once the match is done."""
        if self._session.result is None:
            raise RuntimeError(
                f"no result after {self.rounds_played} of {self.task.num_rounds} rounds"
            )
        return self._session.result

    def __iter__(self) -> Iterator[NDArray[Any]]:
        while not self.done:
            shown = self._contexts
            yield shown
            if shown is self._contexts and not self.done:
                raise RuntimeError("call act() before taking the next contexts")

    @overload
    def act(
        self, actions: int | np.integer[Any], probabilities: float | np.floating[Any] | None = None
    ) -> float: ...

    @overload
    def act(
        self, actions: NDArray[Any] | Sequence[Any], probabilities: ArrayLike | None = None
    ) -> NDArray[np.float64]: ...

    def act(
        self, actions: ArrayLike, probabilities: ArrayLike | None = None
    ) -> float | NDArray[np.float64]:
        """Plays one action for each context shown, and returns their rewards.

        `probabilities` are those with which the actions were chosen. They only go into exports.
        """
        self._require_unfinished()
        axes = self._axes
        step = self._session.act(
            self._flatten("actions", actions),
            [] if probabilities is None else self._flatten("probabilities", probabilities),
        )
        if not self.done:
            self._show(step.contexts)
        return np.array(step.rewards, np.float64).reshape(axes) if axes else step.rewards[0]

    def report(self, metrics: Mapping[str, float]) -> None:
        """Sends the agent's own figures, which are shown as self-reported and never ranked."""
        self._session.report(metrics)

    def close(self) -> None:
        """Ends the stream. The result stays readable."""
        self._session.close()
        if self.seed is None and self.rounds_played and not self.done:
            warnings.warn(
                f"left ranked match {self.id} after round {self.rounds_played}: its remaining "
                "rounds will count as random play",
                stacklevel=2,
            )

    def __enter__(self) -> Match:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _show(self, contexts: proto.Contexts) -> None:
        self._axes = (*self._run_axis, contexts.count) if self._batched else self._run_axis
        self._contexts = self._reader.read(contexts.data, self._axes)

    def _flatten(self, name: str, values: ArrayLike) -> list[Any]:
        values = np.asarray(values)
        if values.shape != self._axes:
            raise ValueError(f"{name} must have shape {self._axes}, not {values.shape}")
        flat: list[Any] = values.ravel().tolist()
        return flat

    def _require_unfinished(self) -> None:
        if self.done:
            raise RuntimeError("the match has ended")
