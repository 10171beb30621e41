"""Collobert and Weston's model (CW): a network that scores a real window above a corrupted one.

The score is s = u · tanh(W [x; v] + b), where v is the middle word's vector and x is its 2m neighbours'
vectors, concatenated. A corrupted window has the same x and another v. A batch has B real windows, each
with K corrupted copies, and the network has H hidden units.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lecturelib._support.progress import with_progress
from lecturelib.corpus import Corpus
from lecturelib.models.batches import OUTSIDE, add_rows, keep_probabilities, words_around
from lecturelib.vectors import WordVectors

BATCH_SIZE = 900  # windows, on average
LONGEST = 100  # tokens: a longer sentence is cut into pieces, so that a batch always mixes several
NETWORK_RATE = 0.2  # as a share of the vectors' rate, since each batch moves every weight


class Network(NamedTuple):
    """W is kept in two parts, so that the product with x serves the real window and its copies."""

    W_x: np.ndarray  # (H, length of x)
    W_v: np.ndarray  # (H, d)
    b: np.ndarray  # (H,)
    u: np.ndarray  # (H,)


class Batch(NamedTuple):
    """Some sentences, and the windows that were drawn from them."""

    ids: np.ndarray  # (T,) the sentences' words, end to end
    offsets: np.ndarray  # where each sentence starts in `ids`, and then T
    positions: np.ndarray  # (B,) where each window's middle is in `ids`
    middles: np.ndarray  # (K + 1, B) word ids: row 0 has the real middle words, and the other rows noise


def cw(
    corpus: Corpus,
    *,
    dim: int = 100,
    window: int = 2,
    hidden: int = 64,
    negatives: int = 3,
    subsample: float = 1e-4,
    learning_rate: float = 0.1,
    epochs: int = 1,
    seed: int = 0,
) -> WordVectors:
    """CW: train the word vectors and a network together, by AdaGrad.

    window: m. hidden: H. negatives: K. subsample: thins out the middle words, and never their neighbours.
    Returns V, whose `weights` are the network's "W", "b" and "u", and "edge", the vector for a place beyond
    a sentence's end. `info["loss"]` is each epoch's mean loss for one corrupted window.
    """
    words = corpus.vocabulary.words
    rng = np.random.default_rng(seed)
    network = new_network(2 * window * dim, dim, hidden, rng)
    V = 0.01 * rng.standard_normal((len(words) + 1, dim), np.float32)  # the last row is V[OUTSIDE]
    # AdaGrad keeps sums of squared gradients: one for each row of V, and one for each weight.
    row_sums = np.full(len(V), 0.1, np.float32)
    network_sums = [np.ones_like(part) for part in network]
    keep = keep_probabilities(corpus.vocabulary.counts, subsample)
    offsets = cut_long_sentences(corpus.offsets)

    losses = []
    for epoch in range(epochs):
        total, comparisons = 0.0, 0
        for batch in draw_batches(corpus.ids, offsets, keep, negatives, epoch, rng):
            # Look up the vectors.
            neighbours = words_around(batch.ids, batch.offsets, batch.positions, window)  # (B, 2m)
            x = V[neighbours].reshape(len(neighbours), -1)  # (B, 2m d)
            v = V[batch.middles]  # (K + 1, B, d)
            # Score each window and its copies, and send the errors back through the network.
            scores, h = forward(network, x, v)
            loss, errors = hinge(scores)
            grad_x, grad_v, grad_network = backward(network, x, v, h, errors)
            # Cut those gradients back into one row for each word that was looked up, and step downhill.
            rows = np.append(neighbours, batch.middles)
            grad_rows = np.vstack([grad_x.reshape(-1, dim), grad_v.reshape(-1, dim)])
            step_vectors(V, row_sums, rows, grad_rows, learning_rate)
            step_network(network, network_sums, grad_network, NETWORK_RATE * learning_rate)
            total += loss
            comparisons += negatives * len(batch.positions)
        if comparisons > 0:
            losses.append(total / comparisons)
    return WordVectors(words, V[:-1], weights=window_weights(network, V), info={"loss": losses})


def forward(network: Network, x: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The scores (K + 1, B), and the hidden units h (K + 1, B, H)."""
    from_context = x @ network.W_x.T + network.b  # (B, H), the same for a window and its copies
    h = np.tanh(v @ network.W_v.T + from_context)
    return h @ network.u, h


def hinge(scores: np.ndarray) -> tuple[float, np.ndarray]:
    """J = Σ max(0, 1 - s + s'), for a real window's score s and a copy's s'. Returns J and ∂J/∂scores."""
    shortfalls = np.maximum(0, 1 - scores[0] + scores[1:])  # (K, B)
    # A copy that is not beaten by 1 pushes its own score down, and the real window's score up.
    errors_of_copies = np.sign(shortfalls)  # 1 for those copies, and 0 for the rest
    errors_of_real = -errors_of_copies.sum(axis=0)
    return float(shortfalls.sum()), np.vstack([errors_of_real, errors_of_copies])


def backward(
    network: Network, x: np.ndarray, v: np.ndarray, h: np.ndarray, errors: np.ndarray
) -> tuple[np.ndarray, np.ndarray, Network]:
    """From errors = ∂J/∂scores to the gradients of x, of v and of the network's weights."""
    delta = errors[:, :, None] * network.u * (1 - h**2)  # (K + 1, B, H), the gradient of tanh's input
    delta_x = delta.sum(axis=0)  # (B, H), since a window and its copies share x
    grad_W_x = delta_x.T @ x
    grad_W_v = (delta.mT @ v).sum(axis=0)  # `.mT` swaps the last two axes
    grad_b = delta_x.sum(axis=0)
    grad_u = errors.ravel() @ h.reshape(-1, len(network.u))
    return delta_x @ network.W_x, delta @ network.W_v, Network(grad_W_x, grad_W_v, grad_b, grad_u)


def step_vectors(V: np.ndarray, sums: np.ndarray, rows: np.ndarray, grads: np.ndarray, rate: float) -> None:
    """AdaGrad, with one step size for a whole row. A word that is listed twice gets the sum of both."""
    words, place = np.unique(rows, return_inverse=True)  # rows[n] is words[place[n]]
    grad_words = np.zeros((len(words), V.shape[1]), V.dtype)
    add_rows(grad_words, place, grads)
    sums[words] += (grad_words**2).mean(axis=1)
    V[words] -= rate / np.sqrt(sums[words, None]) * grad_words


def step_network(network: Network, sums: list[np.ndarray], grads: Network, rate: float) -> None:
    """AdaGrad on each of the network's four arrays, in place."""
    for part, squares, grad in zip(network, sums, grads, strict=True):
        squares += grad**2
        part -= rate * grad / np.sqrt(squares)


def new_network(length_of_x: int, d: int, H: int, rng: np.random.Generator) -> Network:
    W_x = rng.normal(0, 2 / np.sqrt(length_of_x), (H, length_of_x)).astype(np.float32)
    W_v = rng.normal(0, 2 / np.sqrt(d), (H, d)).astype(np.float32)
    # Near 0, tanh is almost linear, so the score would be a term for the word plus a term for its context.
    # A bias of ±0.7 starts each unit where tanh curves, so the score can depend on how well the two fit.
    b = rng.choice([-0.7, 0.7], H).astype(np.float32)
    u = rng.normal(0, 4 / np.sqrt(H), H).astype(np.float32)
    return Network(W_x, W_v, b, u)


def window_weights(network: Network, V: np.ndarray) -> dict[str, np.ndarray]:
    """The network as `objectives.cw` takes it, with W's columns in the order of the window's words."""
    left, right = np.hsplit(network.W_x, 2)
    return {"W": np.hstack([left, network.W_v, right]), "b": network.b, "u": network.u, "edge": V[OUTSIDE]}


def cut_long_sentences(offsets: np.ndarray) -> np.ndarray:
    """The sentences' offsets, with a further cut after every LONGEST tokens of a sentence."""
    starts = np.repeat(offsets[:-1], np.diff(offsets))  # for each token, where its sentence starts
    place_in_sentence = np.arange(len(starts)) - starts
    return np.append(np.flatnonzero(place_in_sentence % LONGEST == 0), len(starts))


def draw_batches(
    ids: np.ndarray, offsets: np.ndarray, keep: np.ndarray, K: int, epoch: int, rng: np.random.Generator
) -> Iterator[Batch]:
    """The sentences in a random order. A token of word w is a window's middle with probability keep[w]."""
    order = rng.permutation(len(offsets) - 1)
    batches = min(len(order), int(keep[ids].sum()) // BATCH_SIZE + 1)
    for chosen in with_progress(np.array_split(order, batches), f"Epoch {epoch + 1}"):
        sentences = [ids[offsets[s] : offsets[s + 1]] for s in chosen]
        text = np.concatenate(sentences)
        starts = np.cumsum([0] + [len(sentence) for sentence in sentences])
        positions = np.flatnonzero(rng.random(len(text)) < keep[text])
        if len(positions) > 1:
            # A noise word is the middle of another window, so noise is as frequent as the real words are.
            real = text[positions]
            noise = [np.roll(real, shift) for shift in rng.integers(1, len(real), K)]
            yield Batch(text, starts, positions, np.vstack([real, *noise]))
