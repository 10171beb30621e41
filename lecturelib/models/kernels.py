"""The compiled steps of word2vec and fastText. Tests tie each one to its function in `objectives.py`.

Nothing here is random: the windows and the noise words come ready drawn from `sampling.py`.
"""

from typing import NamedTuple

import numpy as np

from lecturelib.models.huffman import Paths
from lecturelib.models.rows import (
    Table,
    claim,
    dot,
    empty_table,
    in_place,
    inlined,
    load,
    prefetch,
    store,
    zero_row,
)
from lecturelib.objectives import sigmoid

# USES windows share a draw of noise words, which saves fetching rows from memory or from another core.
# They are APART windows apart: if they overlapped, a word would meet fewer different noise words.
USES, APART = 8, 8

# σ(-x) and -log σ(x) at 2,049 points, each with its rise to the next. Between points, lines are within 4e-6.
_LIMIT, _STEPS_PER_UNIT = np.float32(16), np.float32(64)
_GRID = np.arange(-_LIMIT * _STEPS_PER_UNIT, _LIMIT * _STEPS_PER_UNIT + 2, dtype=np.float64) / _STEPS_PER_UNIT
_CURVES = np.stack([sigmoid(-_GRID), np.logaddexp(0, -_GRID)], axis=1)
_LOGISTIC = np.hstack([_CURVES[:-1], np.diff(_CURVES, axis=0)]).astype(np.float32)


class Workspace(NamedTuple):
    """One thread's scratch memory for a step with n input vectors and m output vectors."""

    inputs: np.ndarray  # (n,) rows of V
    outputs: np.ndarray  # (m,) rows of U
    signs: np.ndarray  # (m,) +1 where the answer should be yes, -1 where no
    pulls: np.ndarray  # (n * m,) first the scores, then -rate * ∂J/∂score
    changes: Table  # (n, d) -rate * ∂J/∂v
    blend: Table  # (1, d) an input vector made of several rows


def workspace(inputs: int, outputs: int, dim: int) -> Workspace:
    return Workspace(
        np.zeros(inputs, np.int32),
        np.zeros(outputs, np.int32),
        np.zeros(outputs, np.float32),
        np.zeros(inputs * outputs, np.float32),
        empty_table(inputs, dim),
        empty_table(1, dim),
    )


@inlined
def _miss_and_loss(x: np.float32) -> tuple[np.float32, np.float32]:
    """σ(-x) and -log σ(x), read from the table."""
    inside = x if x > -_LIMIT else -_LIMIT  # written so that NaN, too, lands in the table
    inside = inside if inside < _LIMIT else _LIMIT
    spot = (inside + _LIMIT) * _STEPS_PER_UNIT
    point = np.uint32(spot)
    part = spot - np.float32(point)
    loss = _LOGISTIC[point, 1] + part * _LOGISTIC[point, 3] + max(inside - x, np.float32(0))
    return _LOGISTIC[point, 0] + part * _LOGISTIC[point, 2], loss


@inlined
def _yes_or_no_step(V: Table, n: int, U: Table, m: int, work: Workspace, rate: float) -> np.float32:
    """Ask each of n inputs about each of m outputs. Moves U, leaves V's changes in `work`, gives the loss.

    Every gradient is taken before anything moves, so this is one exact step on the summed loss.
    """
    inputs, outputs, signs, pulls, changes, _ = work
    for i in range(n):
        v = load(V, inputs[i])
        for k in range(m):
            pulls[i * m + k] = dot(v, load(U, outputs[k]))
    total = np.float32(0)
    for i in range(n):
        change = zero_row(V)
        for k in range(m):
            miss, loss = _miss_and_loss(signs[k] * pulls[i * m + k])
            total += loss
            pulls[i * m + k] = pull = np.float32(rate) * signs[k] * miss
            change += pull * load(U, outputs[k])
        store(changes, i, change)
    for k in range(m):
        u = load(U, outputs[k])
        for i in range(n):
            u += pulls[i * m + k] * load(V, inputs[i])
        store(U, outputs[k], u)
    return total


@inlined
def _neighbour(windows: np.ndarray, w: int, i: int) -> int:
    """The place of the i-th word of window w, not counting its middle."""
    t = windows[w, 0] + i
    return t + (t >= windows[w, 1])


def draws_for(windows: int) -> int:
    """How many rows of noise words this many windows need."""
    return (windows // (USES * APART) + 1) * APART


@inlined
def _draw_of(w: int) -> int:
    return w // (USES * APART) * APART + w % APART


@inlined
def _list_target_and_noise(target: int, noise: np.ndarray, row: int, work: Workspace, m: int) -> int:
    """Add the target and one row of noise words to the m outputs listed so far. Returns the new m."""
    work.outputs[m], work.signs[m] = target, 1
    m += 1
    for k in range(noise.shape[1]):
        work.outputs[m], work.signs[m] = noise[row, k], -1
        m += noise[row, k] != target
    return m


@inlined
def _list_questions(target: int, noise: np.ndarray, w: int, paths: Paths, work: Workspace) -> int:
    """List the outputs that predict `target`: its path if there is a tree, else itself and noise."""
    if len(paths.nodes) == 0:
        return _list_target_and_noise(target, noise, _draw_of(w), work, 0)
    start, stop = paths.offsets[target], paths.offsets[target + 1]
    for k in range(stop - start):
        work.outputs[k], work.signs[k] = paths.nodes[start + k], paths.signs[start + k]
    return stop - start


@inlined
def _fetch_next_rows(
    V: Table, U: Table, stream: np.ndarray, windows: np.ndarray, noise: np.ndarray, w: int, radius: int
) -> None:
    """Ask for the rows that the windows after w will need."""
    middle = windows[min(w + 1, len(windows) - 1), 1]
    claim(V, max(stream[min(middle + radius, len(stream) - 1)], 0))
    claim(U, stream[middle])
    draw = min(_draw_of(w + 2), len(noise) - 1)
    for k in range(noise.shape[1]):
        prefetch(U, noise[draw, k])


@in_place
def skipgram_steps(
    V: Table,
    U: Table,
    stream: np.ndarray,
    windows: np.ndarray,
    noise: np.ndarray,
    paths: Paths,
    work: Workspace,
    rate: float,
) -> tuple[float, int, int]:
    """One step for each window. Returns the summed loss, and the numbers of predictions and of terms."""
    loss, pairs, terms = 0.0, 0, 0
    for w in range(len(windows)):
        _fetch_next_rows(V, U, stream, windows, noise, w, len(work.inputs) // 2)
        n = windows[w, 2] - windows[w, 0]
        for i in range(n):
            work.inputs[i] = stream[_neighbour(windows, w, i)]
        m = _list_questions(stream[windows[w, 1]], noise, w, paths, work)
        loss += float(_yes_or_no_step(V, n, U, m, work, rate))
        for i in range(n):
            store(V, work.inputs[i], load(V, work.inputs[i]) + load(work.changes, i))
        pairs += n
        terms += n * m
    return loss, pairs, terms


@in_place
def cbow_steps(
    V: Table,
    U: Table,
    stream: np.ndarray,
    windows: np.ndarray,
    noise: np.ndarray,
    paths: Paths,
    work: Workspace,
    rate: float,
) -> tuple[float, int, int]:
    """As `skipgram_steps`, but the neighbours' mean is the one input."""
    loss, terms = 0.0, 0
    for w in range(len(windows)):
        _fetch_next_rows(V, U, stream, windows, noise, w, len(work.inputs) // 2)
        n = windows[w, 2] - windows[w, 0]
        total = zero_row(V)
        for i in range(n):
            total += load(V, stream[_neighbour(windows, w, i)])
        store(work.blend, 0, (1 / n) * total)
        m = _list_questions(stream[windows[w, 1]], noise, w, paths, work)
        loss += float(_yes_or_no_step(work.blend, 1, U, m, work, rate))
        share = (1 / n) * load(work.changes, 0)
        for i in range(n):
            word = stream[_neighbour(windows, w, i)]
            store(V, word, load(V, word) + share)
        terms += m
    return loss, len(windows), terms


@in_place
def fasttext_steps(
    Z: Table,
    U: Table,
    stream: np.ndarray,
    windows: np.ndarray,
    noise: np.ndarray,
    offsets: np.ndarray,
    parts: np.ndarray,
    work: Workspace,
    rate: float,
) -> tuple[float, int, int]:
    """The middle word, the sum of the rows parts[offsets[c]:offsets[c + 1]] of Z, predicts its neighbours.

    The sum is taken, and written back, once for the whole window. `noise` has a row for each place in
    `stream`, so a neighbour brings the same noise words to each window that it is in, as in skip-gram.
    """
    loss, pairs, terms = 0.0, 0, 0
    for w in range(len(windows)):
        c, n, m = stream[windows[w, 1]], windows[w, 2] - windows[w, 0], 0
        for i in range(n):
            t = _neighbour(windows, w, i)
            m = _list_target_and_noise(stream[t], noise, t, work, m)
        ahead = min(windows[w, 1] + 6, len(stream) - 1)  # just past a window of the usual radius
        prefetch(U, max(stream[ahead], 0))
        for k in range(noise.shape[1]):
            prefetch(U, noise[ahead, k])
        v_c = zero_row(Z)
        for g in range(offsets[c], offsets[c + 1]):
            v_c += load(Z, parts[g])
        store(work.blend, 0, v_c)
        following = stream[windows[min(w + 1, len(windows) - 1), 1]]
        for g in range(offsets[following], offsets[following + 1]):
            prefetch(Z, parts[g])
        loss += float(_yes_or_no_step(work.blend, 1, U, m, work, rate))
        change = load(work.changes, 0)
        for g in range(offsets[c], offsets[c + 1]):
            store(Z, parts[g], load(Z, parts[g]) + change)
        pairs += n
        terms += m
    return loss, pairs, terms
