"""What CW and HSMN share: networks with one hidden layer, trained to rank a real word above noise."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from lecturelib._support.progress import progress_bar
from lecturelib._support.settings import MAX_NUMBERS
from lecturelib.corpus import Corpus
from lecturelib.models.training import Settings, require_no_worse

BATCH_WINDOWS = 900  # on average
LONGEST = 100  # tokens: a longer sentence is cut into pieces, so that a batch always mixes several
NETWORK_RATE = 0.2  # as a share of the vectors' rate, since each batch moves every weight


class Batch(NamedTuple):
    """Some sentences end to end. Each middle word's sentence is `ids[start:stop]`."""

    ids: np.ndarray
    middles: np.ndarray
    starts: np.ndarray
    stops: np.ndarray


# What a network reads of a batch, given len(V): a sparse A, such that A V is its input, window by window.
Reader = Callable[[Batch, int], sparse.csr_array]


class Network(NamedTuple):
    """score = u · tanh(W [x; v] + b), with W in two parts: for the context x and for the middle word v."""

    W_context: np.ndarray
    W_middle: np.ndarray
    b: np.ndarray
    u: np.ndarray


def new_vectors(words: int, s: Settings, rng: np.random.Generator) -> np.ndarray:
    """A row for each word, and a last one for the places beyond a sentence's end."""
    return 0.01 * rng.standard_normal((words + 1, s.dim), np.float32)


def new_network(inputs: int, hidden: int, s: Settings, rng: np.random.Generator) -> Network:
    if s.negatives == 0:
        raise ValueError("negatives must be at least 1, or there is nothing to rank a window above.")
    if max(inputs, hidden * (s.negatives + 1)) * max(hidden, 2 * BATCH_WINDOWS) > MAX_NUMBERS:
        raise ValueError("This network is too large for memory. Lower window, dim, hidden or negatives.")
    W_context, W_middle = (rng.normal(0, 2 * n**-0.5, (hidden, n)) for n in (inputs, s.dim))
    # Each unit starts on a bend of tanh. Where it is straight, the middle word and its context cannot meet.
    b, u = rng.choice([-0.7, 0.7], hidden), rng.normal(0, 4 * hidden**-0.5, hidden)
    return Network(*(part.astype(np.float32) for part in (W_context, W_middle, b, u)))


def ranking_gradients(
    networks: Sequence[Network], contexts: Sequence[np.ndarray], middles: np.ndarray, shifts: Sequence[int]
) -> tuple[float, list[Network], list[np.ndarray], np.ndarray]:
    """`objectives.cw`, or with two networks `objectives.hsmn`, summed over a batch of windows.

    Window i's noise words are the middles of windows i - shift, so each is multiplied by W only once.
    Returns the loss, and its gradients for the first three arguments.
    """
    hidden = []
    for (W_context, W_middle, b, _), x in zip(networks, contexts, strict=True):
        of_middles = middles @ W_middle.T
        z = np.stack([np.roll(of_middles, shift, axis=0) for shift in (0, *shifts)])
        z += x @ W_context.T + b
        hidden.append(np.tanh(z, out=z))  # (K + 1, windows, hidden)
    scores = np.sum([h @ network.u for h, network in zip(hidden, networks, strict=True)], axis=0)
    shortfalls = np.maximum(0, 1 - scores[0] + scores[1:])
    errors = np.vstack([-np.sign(shortfalls).sum(axis=0), np.sign(shortfalls)])

    grad_networks, grad_contexts, grad_middles = [], [], np.zeros_like(middles)
    for (W_context, W_middle, _, u), x, h in zip(networks, contexts, hidden, strict=True):
        grad_u = np.tensordot(errors, h)
        delta = np.subtract(1, np.square(h, out=h), out=h)  # in place: these are the largest arrays
        delta *= errors[..., None]
        by_window = u * delta.sum(axis=0)
        by_middle = u * sum(
            np.roll(each, -shift, axis=0) for each, shift in zip(delta, (0, *shifts), strict=True)
        )
        grad_networks.append(Network(by_window.T @ x, by_middle.T @ middles, by_window.sum(axis=0), grad_u))
        grad_contexts.append(by_window @ W_context)
        grad_middles += by_middle @ W_middle
    return float(shortfalls.sum()), grad_networks, grad_contexts, grad_middles


def spans(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """range(start, stop) for each pair, end to end."""
    lengths = stops - starts
    return np.arange(lengths.sum()) + np.repeat(stops - lengths.cumsum(), lengths)


def pieces(corpus: Corpus) -> np.ndarray:
    """The corpus's offsets, with a cut after every LONGEST tokens of a sentence."""
    lengths = np.diff(corpus.offsets)
    place = spans(np.zeros_like(lengths), lengths)
    return np.append(np.flatnonzero(place % LONGEST == 0), len(corpus))


def batches(
    ids: np.ndarray, offsets: np.ndarray, keep: np.ndarray, rng: np.random.Generator
) -> Iterator[Batch]:
    """The sentences in a random order. Word w is a middle with chance keep[w], and always a neighbour."""
    order = rng.permutation(len(offsets) - 1)
    for chosen in np.array_split(order, min(len(order), int(keep[ids].sum()) // BATCH_WINDOWS + 1)):
        words, lengths = (
            ids[spans(offsets[chosen], offsets[chosen + 1])],
            offsets[chosen + 1] - offsets[chosen],
        )
        middles = np.flatnonzero(rng.random(len(words)) < keep[words])
        sentence = np.repeat(np.arange(len(chosen)), lengths)[middles]
        stops = lengths.cumsum()[sentence]
        yield Batch(words, middles, stops - lengths[sentence], stops)


def one_hot(ids: np.ndarray, size: int) -> sparse.csr_array:
    return sparse.csr_array(
        (np.ones(ids.size, np.float32), ids.ravel(), np.arange(ids.size + 1)), (ids.size, size)
    )


def batch_gradients(
    V: np.ndarray, networks: Sequence[Network], readers: Sequence[Reader], batch: Batch, shifts: Sequence[int]
) -> tuple[float, np.ndarray, np.ndarray, list[Network]]:
    """The loss, the rows of V that the batch reads, their gradient, and the networks' gradients."""
    rows = np.flatnonzero(np.bincount(np.append(batch.ids, len(V) - 1)) > 0)
    place = np.empty(len(V), np.int32)
    place[rows] = np.arange(len(rows))
    lookups = [
        sparse.csr_array((A.data, place[A.indices], A.indptr), (A.shape[0], len(rows)))
        for A in [one_hot(batch.ids[batch.middles], len(V)), *(read(batch, len(V)) for read in readers)]
    ]
    V_rows = V.take(rows, axis=0)
    middles, *contexts = ((A @ V_rows).reshape(len(batch.middles), -1) for A in lookups)
    loss, grad_networks, grad_contexts, grad_middles = ranking_gradients(networks, contexts, middles, shifts)
    grad_rows = lookups[0].T @ grad_middles
    for A, grad in zip(lookups[1:], grad_contexts, strict=True):
        grad_rows += A.T @ grad.reshape(-1, V.shape[1])
    return loss, rows, grad_rows, grad_networks


def fit(
    V: np.ndarray,
    networks: Sequence[Network],
    readers: Sequence[Reader],
    ids: np.ndarray,
    offsets: np.ndarray,
    keep: np.ndarray,
    s: Settings,
    rng: np.random.Generator,
    *,
    only: slice | None = None,
) -> list[float]:
    """Train by AdaGrad, in place, and give each epoch's loss. With `only`, just those rows of V move."""
    rates = np.zeros(len(V), np.float32)
    rates[only or slice(None)] = s.learning_rate
    row_sums = np.full(len(V), 0.1, np.float32)  # one sum of squares for each whole row
    parts = [] if only else [*chain(*networks)]
    sums = [np.ones_like(part) for part in parts]
    losses = []
    for epoch in range(s.epochs):
        total = comparisons = 0.0
        with threadpool_limits(s.threads), progress_bar(f"Epoch {epoch + 1} of {s.epochs}", len(ids)) as bar:
            for batch in batches(ids, offsets, keep, rng):
                bar.update(len(batch.ids))
                if len(batch.middles) < 2:  # no other window can lend a noise word
                    continue
                shifts = rng.integers(1, len(batch.middles), s.negatives).tolist()
                loss, rows, grad_rows, grad_networks = batch_gradients(V, networks, readers, batch, shifts)
                row_sums[rows] += np.einsum("ij,ij->i", grad_rows, grad_rows) / s.dim
                V[rows] -= (rates[rows] / np.sqrt(row_sums[rows]))[:, None] * grad_rows
                for part, squares, grad in zip(parts, sums, chain(*grad_networks), strict=False):
                    squares += grad**2
                    part -= NETWORK_RATE * s.learning_rate * grad / np.sqrt(squares)
                total, comparisons = total + loss, comparisons + len(batch.middles) * s.negatives
        require_no_worse(total, comparisons)
        losses += [total / comparisons] if comparisons else []
    return losses
