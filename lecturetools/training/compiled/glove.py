"""GloVe on a compiled kernel, with the cells in an order that suits the cache and several threads.

numba compiles anew only when this file changes, so a release that alters `rows.py` must alter it too.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lecturelib.corpus import Corpus
from lecturelib.models import batches
from lecturelib.models import glove as plain
from lecturelib.vectors import WordVectors
from lecturetools.training.compiled.epochs import Job, run_epochs
from lecturetools.training.compiled.rows import (
    Table,
    empty_table,
    in_place,
    inlined,
    load,
    over_root,
    prefetch,
    store,
    table_of,
    total,
)

# Words are dealt into this many groups, which cuts X into blocks whose vectors fit a processor's cache.
GROUPS = 16
CELL = np.dtype([("i", np.int32), ("j", np.int32), ("log_x", np.float32), ("weight", np.float32)])


class Side(NamedTuple):
    """V and b, or U and c, each with AdaGrad's sums of squared gradients."""

    vectors: Table
    squares: Table
    biases: np.ndarray  # (|𝒱|, 2): the bias, and its sum


def side_of(vectors: np.ndarray) -> Side:
    squares = empty_table(*vectors.shape)
    squares.values[:] = 1
    return Side(table_of(vectors), squares, np.tile(np.array([0, 1], np.float32), (len(vectors), 1)))


@inlined
def _adagrad(side: Side, row: int, gradient: Any, slope: np.float32, rate: np.float32) -> None:
    squares = load(side.squares, row) + gradient * gradient
    store(side.squares, row, squares)
    store(side.vectors, row, load(side.vectors, row) + -rate * over_root(gradient, squares))
    side.biases[row, 1] += slope * slope
    side.biases[row, 0] -= rate * slope / np.sqrt(side.biases[row, 1])


@in_place
def glove_steps(centre: Side, context: Side, cells: np.ndarray, rate: np.float32) -> float:
    """One AdaGrad step for each cell, as `objectives.glove` specifies it. Returns the summed loss."""
    loss = 0.0
    for n in range(len(cells)):
        cell, ahead = cells[n], cells[min(n + 2, len(cells) - 1)]
        prefetch(centre.vectors, ahead.i)
        prefetch(centre.squares, ahead.i)
        prefetch(context.vectors, ahead.j)
        prefetch(context.squares, ahead.j)

        v, u = load(centre.vectors, cell.i), load(context.vectors, cell.j)
        miss = total(u * v) + centre.biases[cell.i, 0] + context.biases[cell.j, 0] - cell.log_x
        slope = np.float32(2) * cell.weight * miss
        loss += cell.weight * miss * miss
        _adagrad(centre, cell.i, slope * u, slope, rate)
        _adagrad(context, cell.j, slope * v, slope, rate)
    return loss


def _blocks(
    corpus: Corpus, rows: np.ndarray, window: int, x_max: float, alpha: float, rng: np.random.Generator
) -> list[list[np.ndarray]]:
    """blocks[p][q]: the nonzero cells whose row is in group p and whose column is in group q, shuffled.

    A cell names each word w by rows[w], its place in the tables.
    """
    X = plain.glove_counts(corpus, window)
    blocks = []
    for p in range(GROUPS):
        band = X[p::GROUPS].tocoo()
        cells = np.empty(band.nnz, CELL)
        cells["i"], cells["j"] = rows[p::GROUPS][band.row], rows[band.col]
        cells["log_x"], cells["weight"] = np.log(band.data), np.minimum(1, band.data / x_max) ** alpha
        group = band.col % GROUPS
        blocks.append([cells[rng.permutation(np.flatnonzero(group == q))] for q in range(GROUPS)])
    return blocks


def glove(
    corpus: Corpus,
    *,
    dim: int,
    window: int,
    x_max: float,
    alpha: float,
    learning_rate: float,
    epochs: int,
    seed: int,
    threads: int,
) -> WordVectors:
    words, rng = corpus.vocabulary.words, np.random.default_rng(seed)
    # Each group's rows lie together, so that two threads never write to one cache line.
    word_in_row = np.argsort(np.arange(len(words)) % GROUPS, kind="stable")
    rows = np.argsort(word_in_row)
    centre, context = (
        side_of(batches.small_random_rows(rng, len(words), dim)[word_in_row]) for _ in range(2)
    )
    blocks = _blocks(corpus, rows, window, x_max, alpha, rng)

    def train_block(cells: np.ndarray) -> tuple[float, int]:
        return glove_steps(centre, context, cells, np.float32(min(learning_rate, 1e30))), len(cells)

    def rounds_of(epoch: int) -> list[list[Job]]:
        # The blocks of one round have no row or column in common, so threads never meet.
        partner = rng.permutation(GROUPS)
        return [
            [partial(train_block, blocks[p][partner[(p + shift) % GROUPS]]) for p in range(GROUPS)]
            for shift in range(GROUPS)
        ]

    history = run_epochs("glove", rounds_of, epochs, threads)
    untrained = sum(float(cells["weight"] @ cells["log_x"] ** 2) for band in blocks for cells in band)
    info = {
        "loss": history,
        "untrained_loss": untrained / sum(len(cells) for band in blocks for cells in band),
    }
    V, U = centre.vectors.values[rows, :dim], context.vectors.values[rows, :dim]
    biases = np.column_stack([centre.biases[rows, 0], context.biases[rows, 0]])
    return WordVectors(words, V + U, context=U, biases=biases, info=info)
