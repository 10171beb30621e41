"""Lesson 17's turns: the idf, the in-batch loss's gradients, and the way back through a scaling."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from lecturetools.classroom.checks.turns import turn


def _weighing(weight: Callable = np.log, once: Callable = set) -> Callable:
    def function(texts: list[list[str]]) -> dict[str, float]:
        holding = Counter(word for text in texts for word in sorted(once(text)))
        return {word: weight(len(texts) / n) for word, n in holding.items()}

    return function


@turn(
    lambda rng: [
        [["the", "inn"], ["the", "zoo"]],
        [["the", "inn", "by", "the", "zoo"], ["the", "hotel"], [], ["hotel", "by", "hotel"], ["the"]],
    ],
    {
        "Count the texts that hold a word, not how often it occurs.": _weighing(once=list),
        "The ratio is upside down: a rare word must weigh more.": _weighing(lambda ratio: -np.log(ratio)),
        "Take the natural log of the ratio.": [_weighing(weight) for weight in (float, np.log2, np.log10)],
    },
    returns=["weights"],
)
def idf(texts: list[list[str]]) -> dict[str, float]:
    return _weighing()(texts)


def _batches(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.eye(2), np.array([[0.6, 0.8], [0.0, 1.0]]), 0.5
    for B, d, tau in [(3, 2, 1.0), (4, 3, 0.2)]:
        Q, U = rng.normal(size=(2, B, d))
        yield *((X / np.linalg.norm(X, axis=1, keepdims=True)).round(2) for X in (Q, U)), tau


def _with_error(error_of: Callable, turned: Callable = np.transpose, axis: int | None = 1) -> Callable:
    """The gradients that follow from `error_of(P, Y, B, tau)`."""

    def function(Q: np.ndarray, U: np.ndarray, tau: float) -> tuple:
        P = np.exp(Q @ U.T / tau - (Q @ U.T / tau).max(axis, keepdims=True))
        P /= P.sum(axis, keepdims=True)
        E = error_of(P, np.eye(len(Q), dtype=P.dtype), len(Q), tau)
        return -np.log(P.diagonal()).mean(), E @ U, turned(E) @ Q

    return function


@turn(
    _batches,
    {
        "That is downhill. The error is P - Y.": _with_error(lambda P, Y, B, tau: (Y - P) / (B * tau)),
        "J is a mean over the batch, so divide by B.": _with_error(lambda P, Y, B, tau: (P - Y) / tau),
        "Each score is divided by tau, and so is its gradient.": _with_error(
            lambda P, Y, B, tau: (P - Y) / B
        ),
        "Subtract 1 on the diagonal, where the real pairs are.": _with_error(lambda P, Y, B, t: P / (B * t)),
        "Each row of P must add up to 1. Give the softmax axis=1.": [
            _with_error(lambda P, Y, B, tau: (P - Y) / (B * tau), axis=axis) for axis in (0, None)
        ],
        "An opening has a column of the error, so grad_U needs its transpose.": _with_error(
            lambda P, Y, B, tau: (P - Y) / (B * tau), np.asarray
        ),
    },
    returns=["loss", "grad_Q", "grad_U"],
)
def in_batch(Q: np.ndarray, U: np.ndarray, tau: float) -> tuple[float, np.ndarray, np.ndarray]:
    return _with_error(lambda P, Y, B, tau: (P - Y) / (B * tau))(Q, U, tau)


def _lengths(X: np.ndarray) -> np.ndarray:
    return np.linalg.norm(X, axis=1, keepdims=True)


def _along(Q: np.ndarray, G: np.ndarray) -> np.ndarray:
    return Q * (Q * G).sum(axis=1, keepdims=True)


@turn(
    lambda rng: [
        (np.array([[2.0, 0.0]]), np.array([[3.0, 1.0]])),
        *(tuple(rng.normal(size=(2, *shape)).round(1)) for shape in [(2, 3), (3, 3), (4, 2)]),
    ],
    {
        "The length depends on x too. Remove the part of g that lies along q.": lambda X, G: G / _lengths(X),
        "Divide by the length of x.": lambda X, G: through_unit(X, G) * _lengths(X),
        "The part to remove is along q, the unit vector, not x.": lambda X, G: (
            (G - _along(X, G)) / _lengths(X)
        ),
        "Subtract the part along q.": lambda X, G: (G + _along(X / _lengths(X), G)) / _lengths(X),
    },
    returns=["grad_X"],
)
def through_unit(X: np.ndarray, G: np.ndarray) -> np.ndarray:
    return (G - _along(X / _lengths(X), G)) / _lengths(X)
