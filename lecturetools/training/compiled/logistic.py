"""One step on a batch of yes-or-no questions, which is the heart of word2vec and fastText."""

from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from lecturetools.training.compiled.rows import (
    GROUP,
    LANES,
    Table,
    dots,
    empty_table,
    entry,
    inlined,
    least,
    load,
    set_entry,
    store,
    with_sign,
    zero_row,
)


class Workspace(NamedTuple):
    """One thread's scratch memory for a step with n input vectors and m GROUPs of output vectors."""

    inputs: np.ndarray  # (n,) rows of V
    outputs: np.ndarray  # (m, GROUP) rows of U
    signs: Table  # (m, GROUP) +1 where the answer should be yes, -1 where no, and 0 where nothing is asked
    pulls: Table  # (n * m, GROUP) first the scores, then -rate * ∂J/∂score
    changes: Table  # (n, d) -rate * ∂J/∂v
    blend: Table  # (1, d) an input vector made of several rows


def _on_own_lines(size: int) -> np.ndarray:
    """Small arrays are made side by side, and two threads must not write to one cache line."""
    return np.zeros(size + 32, np.int64)[16:-16]


def workspace(inputs: int, groups: int, dim: int) -> Workspace:
    return Workspace(
        _on_own_lines(inputs),
        _on_own_lines(groups * GROUP).reshape(groups, GROUP),
        empty_table(groups, LANES),
        empty_table(inputs * groups, LANES),
        empty_table(inputs, dim),
        empty_table(1, dim),
    )


def _fit(function: Any, degree: int, stop: float) -> tuple[Any, ...]:
    return tuple(Chebyshev.interpolate(function, degree, [0, stop]).convert(kind=Polynomial).coef.tolist())


# Polynomials, unlike exp and log, work on a whole block at once. Both are within 1e-5 of their curves.
_LIMIT = 16
_EXP = _fit(lambda x: np.exp(-x / 16), 6, _LIMIT)
_LOG = _fit(lambda t: np.log1p(t) / t, 5, 1)


@inlined
def _miss_and_loss(x: Any) -> tuple[Any, Any]:
    """σ(-x) and -log σ(x), from t = exp(-|x|)."""
    size = with_sign(x, 1)
    a, c = least(size, _LIMIT), _EXP
    square = a * a  # the terms are paired so that fewer of them wait for each other
    t = c[0] + c[1] * a + square * (c[2] + c[3] * a) + square * square * (c[4] + c[5] * a + c[6] * square)
    for _ in range(4):
        t = t * t
    log = t * (_LOG[0] + t * (_LOG[1] + t * (_LOG[2] + t * (_LOG[3] + t * (_LOG[4] + t * _LOG[5])))))
    return 0.5 - with_sign(1 / (1 + t) - 0.5, x), log + 0.5 * (size - x)


@inlined
def ask(work: Workspace, group: int, k: int, row: int, sign: float) -> None:
    work.outputs[group, k] = row
    set_entry(work.signs, group, k, sign)


@inlined
def yes_or_no_step(V: Table, n: int, U: Table, m: int, work: Workspace, rate: float) -> Any:
    """Ask each of n inputs about m groups of outputs. Moves U, and leaves V's changes in `work`.

    Every gradient is taken before anything moves, so this is one exact step on the summed loss.
    Returns that loss, spread over the lanes of a block.
    """
    inputs, outputs, signs, pulls, changes, _ = work
    for g in range(m):
        rows = (outputs[g, 0], outputs[g, 1], outputs[g, 2], outputs[g, 3], outputs[g, 4], outputs[g, 5])
        for i in range(n):
            store(pulls, g * n + i, dots(load(V, inputs[i]), U, rows))
    losses = zero_row(pulls)
    for g in range(m):
        sign = load(signs, g)
        for slot in range(g * n, g * n + n):
            miss, loss = _miss_and_loss(sign * load(pulls, slot))
            store(pulls, slot, rate * sign * miss)
            losses += sign * sign * loss
    for i in range(n):
        change = zero_row(V)
        for g in range(m):
            for k in range(GROUP):
                change += entry(pulls, g * n + i, k) * load(U, outputs[g, k])
        store(changes, i, change)
    for g in range(m):
        for k in range(GROUP):
            if entry(signs, g, k):
                u = load(U, outputs[g, k])
                for i in range(n):
                    u += entry(pulls, g * n + i, k) * load(V, inputs[i])
                store(U, outputs[g, k], u)
    return losses
