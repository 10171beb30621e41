"""The adapters of the GloVe build."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lecturetools.classroom.checks.builds import training
from lecturetools.classroom.checks.builds.training import History, require, unpacked
from lecturetools.classroom.checks.verdict import Fault

_SETTINGS = {"dim": 8, "x_max": 10, "alpha": 0.75, "rate": 1e-4, "batch_size": 4, "seed": 0}
_HUGE = np.exp(30)  # so far from any prediction that the gradients of the biases stay the same


def count_table(
    count_pairs: Callable, ids: np.ndarray, sentence_of: np.ndarray, n_words: int, window: int
) -> np.ndarray:
    rows, cols, x = unpacked(count_pairs(ids, sentence_of, n_words, window), "rows, cols, x")
    require(rows.dtype.kind in "iu" and cols.dtype.kind in "iu", "rows and cols must hold integers.")
    is_listed_once = len({*zip(rows.tolist(), cols.tolist(), strict=True)}) == len(x)
    require(
        is_listed_once,
        "A cell is listed several times. Add up its entries, because GloVe takes the log of the total.",
    )
    require(np.all(x > 0), "A cell with a count of 0 is listed, and its log is not defined.")
    table = np.zeros((n_words, n_words))
    table[rows, cols] = x
    return table


def four_shapes(initialise: Callable, n_words: int, dim: int) -> list[list[int]]:
    return training.starting_shapes(initialise, n_words, dim, "V, U, b, c")


def both_afterwards(
    adagrad: Callable,
    parameter: np.ndarray,
    sums: np.ndarray,
    rows: np.ndarray,
    gradients: np.ndarray,
    rate: float,
) -> tuple[np.ndarray, np.ndarray]:
    training.changed_in_place(adagrad, parameter, sums, rows, gradients, rate)
    return parameter, sums


def _trained(train: Callable, X: np.ndarray, **settings: Any) -> History:
    rows, cols = np.nonzero(X)
    return training.watched(train, "V, U, b, c", rows, cols, X[rows, cols], len(X), **_SETTINGS | settings)


def _shuffling(train: Callable) -> None:
    history = _trained(train, np.full((15, 15), 20.0), epochs=1, rate=0.01)
    training.require_updated(history, "VUbc")
    training.require_shuffled(history, "cells")


def _shrinking_steps(train: Callable) -> None:
    history = _trained(train, np.full((12, 12), _HUGE), epochs=3)
    for bias in (2, 3):
        sizes = history.step_sizes(bias, 9)
        require(
            sizes[-1] < 0.85 * sizes[0],
            "The steps do not shrink. AdaGrad's sums must last from batch to batch.",
        )
        require(
            np.all(sizes[1:] < 1.4 * sizes[:-1]), "AdaGrad's sums start again in each epoch. Make them once."
        )
        # Each bias gets 36 equal gradients, and 1 + 1/√2 + ... + 1/√36 is 10.6.
        moved = history.steps(bias).sum(axis=0).mean() / _SETTINGS["rate"]
        require(
            moved > 9.2, "The steps are too small. Each array needs its own sums, and the rate must not fall."
        )
    is_a_sum = 3 < history.losses[0] / 900 < 5
    require(not is_a_sum, "The loss to yield is the batch's loss divided by its cells.")
    if abs(history.losses[0] / 900 - 1) > 0.5:
        raise Fault(
            "With every count at exp(30), the first loss should be 900. Pass batch_gradients the counts."
        )
    tiny_weights = _trained(train, np.full((12, 12), 3.0), epochs=1, x_max=10_000, rate=0.1)
    require(tiny_weights.steps(2).max() < 0.01, "AdaGrad's sums start at 0. They should start at 1.")


def _repeated_rows(train: Callable) -> None:
    """Every cell is in row 0. With B cells in a batch, AdaGrad moves that row's bias in proportion to √B."""
    X = np.zeros((400, 400))
    X[0] = _HUGE
    histories = [_trained(train, X, epochs=1, batch_size=size) for size in (8, 128)]
    moved = [np.count_nonzero(histories[0].steps(part).any(axis=0)) for part in range(4)]
    is_indexed_rightly = moved[0] == moved[2] == 1 and min(moved[1], moved[3]) > 1
    require(is_indexed_rightly, "A cell updates V and b by its row, and U and c by its column.")
    small, large = (history.steps(2)[0, 0] for history in histories)
    require(
        large > 2.5 * small,
        "When a row occurs several times in a batch, all but one of its updates are lost.",
    )


_EXPERIMENTS = {"shuffling": _shuffling, "shrinking steps": _shrinking_steps, "repeated rows": _repeated_rows}


def topics_learnt(train: Callable, experiment: str, topic_of: np.ndarray) -> np.ndarray:
    """Each experiment looks for one bug. The last trains on counts that are high within each topic."""
    if experiment in _EXPERIMENTS:
        _EXPERIMENTS[experiment](train)
        return topic_of
    X = np.where(topic_of[:, None] == topic_of, 200.0, 5.0)
    history = _trained(train, X, epochs=12, rate=0.2, batch_size=16)
    return training.nearest_topics(history, history.arrays[0][-1] + history.arrays[1][-1], topic_of)
