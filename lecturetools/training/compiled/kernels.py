"""The compiled steps of word2vec and fastText.

Nothing here is random: the windows and the noise words come ready drawn from `sampling.py`.
numba compiles anew only when this file changes, so a release that alters `rows.py` must alter it too.
"""

import numpy as np

from lecturetools.training.compiled.logistic import Workspace, ask, yes_or_no_step
from lecturetools.training.compiled.rows import (
    GROUP,
    Table,
    claim,
    in_place,
    inlined,
    load,
    store,
    total,
    zero_row,
)
from lecturetools.training.paths import Paths

# USES windows share a draw of noise words, which saves fetching rows from memory or from another core.
# They are APART windows apart: sharing among overlapping windows costs a tenth of the right analogies.
USES, APART = 8, 8
NO_PATHS = Paths(np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32))


@inlined
def _neighbour(windows: np.ndarray, w: int, i: int) -> int:
    """The place of the i-th word of window w, not counting its middle."""
    t = windows[w, 0] + i
    return t + (t >= windows[w, 1])


def draws_for(windows: int) -> int:
    """How many rows of noise words this many windows need."""
    return (windows // (USES * APART) + 1) * APART


@inlined
def draw_of(w: int) -> int:
    return w // (USES * APART) * APART + w % APART


@inlined
def _ask_target_and_noise(target: int, noise: np.ndarray, row: int, work: Workspace, m: int) -> int:
    """Add the target and one row of noise words to the m groups listed so far. Returns the new m."""
    groups = noise.shape[1] // GROUP + 1
    for g in range(groups):
        for k in range(GROUP):
            column = g * GROUP + k - 1
            word = noise[row, column] if 0 <= column < noise.shape[1] else target
            ask(work, m + g, k, word, 1 if column < 0 else -(word != target))
    return m + groups


@inlined
def _ask_about(target: int, noise: np.ndarray, w: int, paths: Paths, work: Workspace) -> int:
    """List the outputs that predict `target`: its path if there is a tree, else itself and noise."""
    if len(paths.nodes) == 0:
        return _ask_target_and_noise(target, noise, draw_of(w), work, 0)
    start, last = paths.offsets[target], paths.offsets[target + 1] - 1
    groups = (last - start) // GROUP + 1
    for g in range(groups):
        for k in range(GROUP):
            turn = start + g * GROUP + k
            ask(work, g, k, paths.nodes[min(turn, last)], paths.signs[min(turn, last)] * (turn <= last))
    return groups


@inlined
def _fetch_noise_ahead(U: Table, noise: np.ndarray, step: int) -> None:
    """Over each USES * APART steps, ask bit by bit for the noise words that the next such run shares."""
    draw = min(draw_of(step) + APART, len(noise) - 1)
    for k in range(step // APART % USES, noise.shape[1], USES):
        claim(U, noise[draw, k])


@inlined
def _fetch_ahead(
    V: Table, U: Table, stream: np.ndarray, windows: np.ndarray, noise: np.ndarray, paths: Paths, w: int
) -> None:
    """Ask for the rows that the windows after w will need."""
    claim(V, stream[windows[min(w + 8, len(windows) - 1), 1]])
    target = stream[windows[min(w + 2, len(windows) - 1), 1]]
    if len(paths.nodes):
        stop = paths.offsets[target + 1]
        for turn in range(max(stop - GROUP, 0), stop):  # the nodes nearer the root are in the cache
            claim(U, paths.nodes[turn])
    else:
        claim(U, target)
        _fetch_noise_ahead(U, noise, w)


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
) -> tuple[float, int]:
    """One step for each window. Returns the summed loss, and the number of predictions."""
    loss, pairs = 0.0, 0
    for w in range(len(windows)):
        _fetch_ahead(V, U, stream, windows, noise, paths, w)
        n = windows[w, 2] - windows[w, 0]
        for i in range(n):
            work.inputs[i] = stream[_neighbour(windows, w, i)]
        m = _ask_about(stream[windows[w, 1]], noise, w, paths, work)
        loss += total(yes_or_no_step(V, n, U, m, work, rate))
        for i in range(n):
            store(V, work.inputs[i], load(V, work.inputs[i]) + load(work.changes, i))
        pairs += n
    return loss, pairs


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
) -> tuple[float, int]:
    """As `skipgram_steps`, but the neighbours' mean is the one input."""
    loss = 0.0
    for w in range(len(windows)):
        _fetch_ahead(V, U, stream, windows, noise, paths, w)
        n = windows[w, 2] - windows[w, 0]
        m = _ask_about(stream[windows[w, 1]], noise, w, paths, work)
        summed = zero_row(V)
        for i in range(n):
            summed += load(V, stream[_neighbour(windows, w, i)])
        store(work.blend, 0, (1 / n) * summed)
        loss += total(yes_or_no_step(work.blend, 1, U, m, work, rate))
        share = (1 / n) * load(work.changes, 0)
        for i in range(n):
            word = stream[_neighbour(windows, w, i)]
            store(V, word, load(V, word) + share)
    return loss, len(windows)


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
) -> tuple[float, int]:
    """The middle word, the sum of the rows parts[offsets[c]:offsets[c + 1]] of Z, predicts its neighbours.

    The sum is taken, and written back, once for the whole window. A draw of noise words belongs to a place
    in `stream`, so a neighbour brings the same ones to each window that it is in, as in skip-gram.
    Sharing them further, or grouping windows by their middle word, saves little and lowers the scores.
    """
    loss, pairs = 0.0, 0
    for w in range(len(windows)):
        c, n, m = stream[windows[w, 1]], windows[w, 2] - windows[w, 0], 0
        for i in range(n):
            t = _neighbour(windows, w, i)
            m = _ask_target_and_noise(stream[t], noise, t, work, m)
        ahead = min(windows[w, 1] + 6, len(stream) - 1)  # just past a window of the usual radius
        claim(U, max(stream[ahead], 0))
        for k in range(noise.shape[1]):
            claim(U, noise[ahead, k])
        v_c = zero_row(Z)
        for g in range(offsets[c], offsets[c + 1]):
            v_c += load(Z, parts[g])
        store(work.blend, 0, v_c)
        following = stream[windows[min(w + 1, len(windows) - 1), 1]]
        for g in range(offsets[following], offsets[following + 1]):
            claim(Z, parts[g])
        loss += total(yes_or_no_step(work.blend, 1, U, m, work, rate))
        change = load(work.changes, 0)
        for g in range(offsets[c], offsets[c + 1]):
            store(Z, parts[g], load(Z, parts[g]) + change)
        pairs += n
    return loss, pairs
