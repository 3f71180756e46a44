"""L-BFGS for logistic regression: approximate Newton's step from the last few gradients.

It is several times as fast as SciPy's L-BFGS-B on word counts (see benchmarks/library.py), mostly because it starts
from a guess at each word's curvature, which SciPy's has no parameter for.
"""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

_MEMORY = 10  # the steps that are remembered
# A guess at p(1 - p) near the minimum, where most documents are classified with confidence. It affects speed only.
_TYPICAL_DOUBT = 0.003

_Memory = deque[tuple[np.ndarray, np.ndarray, float]]  # a step, the change in the gradient over it, and their product
_Rescale = Callable[[np.ndarray], np.ndarray]


class State(NamedTuple):
    """The parameters, with the loss and its gradient there, on all the documents."""

    parameters: np.ndarray
    loss: float
    gradient: np.ndarray


def lbfgs(
    at: Callable[[np.ndarray], State], start: np.ndarray, X: np.ndarray | sparse.csr_matrix, l2: float
) -> Iterator[State]:
    """Yield the state at `start` and after every step, until rounding hides any further gain.

    `at` measures the loss. `X` and `l2` serve only to guess its curvature.
    """
    rescale = _rescaler(X, l2)
    memory: _Memory = deque(maxlen=_MEMORY)
    state = at(start)
    yield state
    while after := _line_search(at, state, _newton_direction(state.gradient, memory, rescale)):
        step, change = after.parameters - state.parameters, after.gradient - state.gradient
        if (bend := float(np.vdot(step, change))) > 0:
            memory.append((step, change, bend))
        state = after
        yield state


def _rescaler(X: sparse.csr_matrix, l2: float) -> _Rescale:
    """Return a function that divides a gradient by a rough curvature: common words take short steps, rare ones long.

    It gives the step that we would take if every column had its mean subtracted, with the bias making up the
    difference. Really subtracting the means would fill in a sparse matrix.
    """
    squares = X.multiply(X) if sparse.issparse(X) else X * X
    share = np.full(X.shape[0], 1 / X.shape[0])
    mean = share @ X
    variance = np.maximum(share @ squares - mean**2, 1e-12 * mean**2)  # rounding can take it below 0
    curvature = _TYPICAL_DOUBT * variance + l2
    curvature[curvature <= 0] = 1

    def rescale(gradient: np.ndarray) -> np.ndarray:
        scaled = gradient.copy()
        scaled[:-1] -= np.dot(mean[:, None], gradient[-1:])
        scaled[:-1] /= curvature[:, None]
        scaled[-1] = gradient[-1] / _TYPICAL_DOUBT - mean @ scaled[:-1]
        return scaled

    return rescale


def _newton_direction(gradient: np.ndarray, memory: _Memory, rescale: _Rescale) -> np.ndarray:
    """The two-loop recursion: minus the gradient, divided by the curvature that the remembered steps reveal."""
    direction, shares = -gradient, []
    for step, change, bend in reversed(memory):
        shares.append(np.vdot(step, direction) / bend)
        direction -= shares[-1] * change
    direction = rescale(direction)
    if memory:
        _, change, bend = memory[-1]
        direction *= bend / np.vdot(change, rescale(change))
    for (step, change, bend), share in zip(memory, reversed(shares)):
        direction += (share - np.vdot(change, direction) / bend) * step
    return direction


def _line_search(at: Callable[[np.ndarray], State], state: State, direction: np.ndarray) -> State | None:
    """Shorten the step until the loss falls by a fair part of what the slope promises. None if it never does."""
    slope, length = np.vdot(state.gradient, direction), 1.0
    while -np.inf < state.loss + length * slope < state.loss:
        trial = at(state.parameters + length * direction)
        if trial.loss < state.loss + 1e-4 * length * slope:
            return trial
        length /= 4
    return None
