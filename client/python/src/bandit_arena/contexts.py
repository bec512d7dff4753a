"""Turns the bytes of contexts into arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_arena import proto


class ContextReader:
    """Reads one task's contexts: raw as a read-only view of the bytes, or standardised."""

    def __init__(self, task: proto.TaskSpec, standardize: bool = False) -> None:
        self._shape = tuple(task.context_shape)
        self._dtype = np.dtype(task.dtype).newbyteorder("<")
        self._standardize = standardize
        if standardize:
            deviation = np.array(task.feature_std, np.float32).reshape(self._shape)
            self._mean = np.array(task.feature_mean, np.float32).reshape(self._shape)
            self._scale = 1 / np.where(deviation == 0, np.float32(1), deviation)

    def read(self, data: bytes | bytearray, axes: tuple[int, ...]) -> NDArray[Any]:
        """`axes` are the lengths of the axes before those of one context."""
        contexts: NDArray[Any] = np.ndarray(axes + self._shape, self._dtype, data)
        if self._standardize:
            contexts = contexts - self._mean
            contexts *= self._scale
        return contexts
