"""word2vec: learn vectors by predicting words from their neighbours. Read `skipgram` first.

Each word has an input vector v, a row of V, and an output vector u, a row of U. Both have d numbers.
`objectives.py` has each loss for one pair of words. Here the same losses take P pairs at once.
"""

from typing import NamedTuple

import numpy as np

from lecturelib.corpus import Corpus
from lecturelib.models.batches import add_rows, draw_batches, small_random_rows
from lecturelib.models.huffman import padded_paths
from lecturelib.vectors import WordVectors

# The pairs in one batch. Under the hierarchical loss every pair updates the tree's root, so a batch
# must be smaller.
BATCH_SIZE = {"negative": 768, "hierarchical": 96}
SHARED_NOISE = 32  # the noise words that the pairs of one batch share


class Gradients(NamedTuple):
    """A batch's summed loss J, and its gradients. Only the listed rows of U have a gradient."""

    loss: float
    v: np.ndarray  # (P, d) ∂J/∂v for each pair's input
    rows: np.ndarray  # (R,) rows of U, which may repeat
    u: np.ndarray  # (R, d) ∂J/∂u for each of those rows


def skipgram(
    corpus: Corpus,
    *,
    dim: int = 100,
    window: int = 5,
    loss: str = "negative",
    negatives: int = 5,
    noise_exponent: float = 0.75,
    subsample: float = 1e-4,
    learning_rate: float = 0.05,
    epochs: int = 10,
    seed: int = 0,
) -> WordVectors:
    """Skip-gram: each word learns to predict the words near it.

    dim: d. window: m, the largest radius. loss: "negative" or "hierarchical". negatives: K, drawn in
    proportion to count ** noise_exponent. subsample: the frequency above which words are thinned out; 0
    keeps every token. learning_rate: the first step size, which falls in a line to zero.
    Returns V, with U as its `context`. `info["loss"]` is each epoch's mean loss for one pair.
    Under the hierarchical loss, U's rows are the |𝒱| - 1 inner nodes of the Huffman tree, then a zero row.
    """
    words, counts = corpus.vocabulary.words, corpus.vocabulary.counts
    rng = np.random.default_rng(seed)
    V = small_random_rows(rng, len(words), dim)
    U = np.zeros((len(words), dim), np.float32)
    noise_shares = cumulative_shares(counts, noise_exponent)  # for negative sampling
    nodes, signs = padded_paths(counts)  # for the hierarchical softmax

    losses = []
    for epoch in range(epochs):
        total, pairs = 0.0, 0
        for batch in draw_batches(corpus, window, subsample, BATCH_SIZE[loss], epoch, rng):
            # Each neighbour c predicts the middle word o of its window. Windows are symmetric, so on average
            # these are the same pairs as when the middle word predicts each neighbour.
            c = batch.neighbours  # (P,)
            o = batch.middles[batch.window_of]  # (P,)
            # Find the loss and its gradients.
            if loss == "negative":
                grad = negative_sampling(V[c], o, draw_noise(noise_shares, rng), negatives, U)
            else:
                grad = hierarchical_softmax(V[c], nodes[o], signs[o], U)
            # Step downhill, at a rate that falls to zero by the end of the last epoch.
            rate = learning_rate * (1 - (epoch + batch.done) / epochs)
            add_rows(V, c, -rate * grad.v)
            add_rows(U, grad.rows, -rate * grad.u)
            total += grad.loss
            pairs += len(o)
        if pairs > 0:  # subsampling can leave nothing of a tiny corpus
            losses.append(total / pairs)
    return WordVectors(words, V, context=U, info={"loss": losses})


def cbow(
    corpus: Corpus,
    *,
    dim: int = 100,
    window: int = 5,
    loss: str = "negative",
    negatives: int = 5,
    noise_exponent: float = 0.75,
    subsample: float = 1e-4,
    learning_rate: float = 0.15,
    epochs: int = 10,
    seed: int = 0,
) -> WordVectors:
    """CBOW: the mean of a window's neighbours predicts its middle word. The settings are skip-gram's.

    Each of n neighbours gets its true 1/n share of the gradient, so the rate is higher than word2vec's.
    Returns V, with U as its `context`. `info["loss"]` is each epoch's mean loss for one window.
    """
    words, counts = corpus.vocabulary.words, corpus.vocabulary.counts
    rng = np.random.default_rng(seed)
    V = small_random_rows(rng, len(words), dim)
    U = np.zeros((len(words), dim), np.float32)
    noise_shares = cumulative_shares(counts, noise_exponent)  # for negative sampling
    nodes, signs = padded_paths(counts)  # for the hierarchical softmax

    losses = []
    for epoch in range(epochs):
        total, windows = 0.0, 0
        for batch in draw_batches(corpus, window, subsample, BATCH_SIZE[loss], epoch, rng):
            # Average the vectors of each window's n neighbours.
            o = batch.middles  # (B,)
            n = np.bincount(batch.window_of).astype(np.float32)[:, None]  # (B, 1)
            sums = np.zeros((len(o), dim), np.float32)
            add_rows(sums, batch.window_of, V[batch.neighbours])
            means = sums / n  # (B, d)
            # Each mean predicts its middle word o, as one word does in skip-gram.
            if loss == "negative":
                grad = negative_sampling(means, o, draw_noise(noise_shares, rng), negatives, U)
            else:
                grad = hierarchical_softmax(means, nodes[o], signs[o], U)
            # Each neighbour gets 1/n of the gradient of its window's mean.
            grad_neighbours = (grad.v / n)[batch.window_of]  # (P, d)
            # Step downhill.
            rate = learning_rate * (1 - (epoch + batch.done) / epochs)
            add_rows(V, batch.neighbours, -rate * grad_neighbours)
            add_rows(U, grad.rows, -rate * grad.u)
            total += grad.loss
            windows += len(o)
        if windows > 0:
            losses.append(total / windows)
    return WordVectors(words, V, context=U, info={"loss": losses})


def negative_sampling(v: np.ndarray, o: np.ndarray, noise: np.ndarray, K: int, U: np.ndarray) -> Gradients:
    """J = -log σ(u_o · v) - Σ_k log σ(-u_k · v), summed over P pairs. v: (P, d). o: (P,). noise: (S,).

    Lesson 06 draws K noise words for each pair. Here all pairs share S of them, so that one matrix product
    scores them all. Each counts K/S times, which on average gives the same loss.
    """
    u_o, u_noise = U[o], U[noise]  # (P, d) and (S, d)
    # The model's probability that each pair is real. It should be 1 for o, and 0 for a noise word.
    p_real = sigmoid((u_o * v).sum(axis=1, keepdims=True))  # (P, 1)
    p_noise = sigmoid(v @ u_noise.T)  # (P, S)
    weight = np.float32(K / len(noise)) * (noise != o[:, None])  # (P, S): 0 where the noise is o itself
    loss = -np.log(p_real).sum() - (weight * np.log(1 - p_noise)).sum()

    # The gradient of each score is its error: the probability minus the right answer.
    error_real = p_real - 1
    error_noise = weight * p_noise
    # A score is u · v, so v's gradient is the error times u, and u's is the error times v.
    grad_v = error_real * u_o + error_noise @ u_noise  # (P, d)
    grad_u_o = error_real * v  # (P, d)
    grad_u_noise = error_noise.T @ v  # (S, d)
    return Gradients(float(loss), grad_v, np.append(o, noise), np.vstack([grad_u_o, grad_u_noise]))


def hierarchical_softmax(v: np.ndarray, nodes: np.ndarray, signs: np.ndarray, U: np.ndarray) -> Gradients:
    """J = -Σ_j log σ(sign_j u_j · v) over the turns of a path, summed over P pairs. v: (P, d).

    nodes, signs: (P, L), the path to each pair's o. A sign is +1 for left, -1 for right and 0 past the end.
    """
    # List every turn of every path, T in all, with the pair that it belongs to.
    pair, depth = np.nonzero(signs)  # (T,) each
    rows = nodes[pair, depth]
    sign = signs[pair, depth][:, None]  # (T, 1)
    u_turn, v_turn = U[rows], v[pair]  # (T, d) each
    # The model's probability of turning the correct way. It should be 1.
    p_correct = sigmoid(sign * (u_turn * v_turn).sum(axis=1, keepdims=True))  # (T, 1)
    loss = -np.log(p_correct).sum()

    error = sign * (p_correct - 1)  # the gradient of each turn's score
    grad_v = np.zeros_like(v)
    add_rows(grad_v, pair, error * u_turn)  # a pair's gradient is the sum over its turns
    return Gradients(float(loss), grad_v, rows, error * v_turn)


def sigmoid(scores: np.ndarray) -> np.ndarray:
    """σ. The scores are clipped so that float32 never rounds the result to 0 or 1, whose logs we need."""
    return 1 / (1 + np.exp(-np.clip(scores, -15, 15)))


def cumulative_shares(counts: np.ndarray, exponent: float) -> np.ndarray:
    """Cut the line from 0 to 1 into a piece for each word, in proportion to count ** exponent."""
    ends = np.cumsum((counts / counts.max()) ** exponent)
    return ends / ends[-1]


def draw_noise(shares: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Throw random points at that line, and return the words whose pieces they hit."""
    return np.searchsorted(shares, rng.random(SHARED_NOISE))
