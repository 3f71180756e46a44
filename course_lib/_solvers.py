"""Three ways downhill. Each yields the state at zero and after every iteration; the caller says when to stop."""

from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from course_lib._log_loss import LogLoss

_MEMORY = 10  # the steps that L-BFGS remembers


class State(NamedTuple):
    """The parameters, with the loss and its gradient there, on all the documents."""

    parameters: np.ndarray
    loss: float
    gradient: np.ndarray


def gradient_descent(loss: LogLoss, rate: float) -> Iterator[State]:
    """Step against the gradient on all the documents."""
    state = _at(loss, np.zeros(loss.shape))
    while True:
        yield state
        state = _at(loss, state.parameters - rate * state.gradient)


def minibatch_descent(loss: LogLoss, rate: float, batch_size: int, rng: np.random.Generator) -> Iterator[State]:
    """Step against the gradient on a few documents at a time. An iteration is an epoch: one shuffled pass."""
    parameters = np.zeros(loss.shape)
    for epoch in count():
        yield _at(loss, parameters)
        order = rng.permutation(len(loss.class_of))
        slowed = rate / (1 + epoch / 10) ** 0.5  # at a fixed rate, the noise of the batches would never die down
        for start in range(0, len(order), batch_size):
            rows = order[start : start + batch_size]
            _, gradient = loss(parameters, rows)
            parameters = parameters - slowed * len(rows) / min(batch_size, len(order)) * gradient  # a short last batch


def lbfgs(loss: LogLoss) -> Iterator[State]:
    """Approximate Newton's step from the last few gradients. It ends when rounding hides any further gain."""
    memory: deque[tuple[np.ndarray, np.ndarray, float]] = deque(maxlen=_MEMORY)
    state: State | None = _at(loss, np.zeros(loss.shape))
    while state is not None:
        yield state
        before, state = state, _line_search(loss, state, _newton_direction(loss, state.gradient, memory))
        if state is not None:
            step, change = state.parameters - before.parameters, state.gradient - before.gradient
            if (bend := float(np.vdot(step, change))) > 0:
                memory.append((step, change, bend))


def _newton_direction(
    loss: LogLoss, gradient: np.ndarray, memory: deque[tuple[np.ndarray, np.ndarray, float]]
) -> np.ndarray:
    """The two-loop recursion: minus the gradient, divided by the curvature that the remembered steps reveal."""
    direction, shares = -gradient, []
    for step, change, bend in reversed(memory):
        shares.append(np.vdot(step, direction) / bend)
        direction -= shares[-1] * change
    direction = loss.rescale(direction)
    if memory:
        _, change, bend = memory[-1]
        direction *= bend / np.vdot(change, loss.rescale(change))
    for (step, change, bend), share in zip(memory, reversed(shares)):
        direction += (share - np.vdot(change, direction) / bend) * step
    return direction


def _line_search(loss: LogLoss, state: State, direction: np.ndarray) -> State | None:
    """Shorten the step until the loss falls by a fair part of what the slope promises. None if it never does."""
    slope, length = np.vdot(state.gradient, direction), 1.0
    while -np.inf < state.loss + length * slope < state.loss:
        trial = _at(loss, state.parameters + length * direction)
        if trial.loss < state.loss + 1e-4 * length * slope:
            return trial
        length /= 4
    return None


def _at(loss: LogLoss, parameters: np.ndarray) -> State:
    return State(parameters, *loss(parameters))
