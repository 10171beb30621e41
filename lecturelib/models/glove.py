"""GloVe: fit dot products to the logs of co-occurrence counts.

For each nonzero count X[i, j], the loss is J = f(X[i, j]) (u_j · v_i + b_i + c_j - log X[i, j])².
"""

import numpy as np
from scipy import sparse

from lecturelib._support.progress import with_progress
from lecturelib.corpus import Corpus
from lecturelib.models.batches import add_rows, small_random_rows
from lecturelib.models.counts import weighted_window_counts
from lecturelib.vectors import WordVectors

BATCH_SIZE = 1024  # cells


def glove(
    corpus: Corpus,
    *,
    dim: int = 100,
    window: int = 20,
    x_max: float = 50,
    alpha: float = 0.75,
    learning_rate: float = 0.3,
    epochs: int = 15,
    seed: int = 0,
) -> WordVectors:
    """GloVe: count which words stand together, then fit vectors to those counts by AdaGrad.

    x_max, alpha: a count x has the weight f(x) = min(1, x / x_max) ** alpha. Returns V + U, with U as its
    `context` and (b, c) as its `biases`. `info["loss"]` is each epoch's mean loss for one nonzero cell.
    """
    words = corpus.vocabulary.words
    rng = np.random.default_rng(seed)
    # List the nonzero cells: cell n is X[row[n], col[n]] = data[n].
    X = glove_counts(corpus, window).tocoo()
    log_x = np.log(X.data, dtype=np.float32)
    f = np.minimum(1, X.data / x_max, dtype=np.float32) ** alpha

    V = small_random_rows(rng, len(words), dim)
    U = small_random_rows(rng, len(words), dim)
    b = np.zeros((len(words), 1), np.float32)
    c = np.zeros((len(words), 1), np.float32)
    # For every parameter, AdaGrad keeps the sum of its squared gradients, which starts at 1.
    sums_V, sums_U, sums_b, sums_c = np.ones_like(V), np.ones_like(U), np.ones_like(b), np.ones_like(c)

    batch_size = min(BATCH_SIZE, len(words) // 10 + 1)  # few cells of a batch should share a word
    losses = []
    for epoch in range(epochs):
        total = 0.0
        order = rng.permutation(len(log_x))
        for start in with_progress(range(0, len(order), batch_size), f"Epoch {epoch + 1}"):
            # Take B cells, and look up the vectors of their words i and j.
            cells = order[start : start + batch_size]
            i, j = X.row[cells], X.col[cells]  # (B,) each
            v_i, u_j = V[i], U[j]  # (B, d) each
            # Find how far each prediction is from the log of its count.
            prediction = (u_j * v_i).sum(axis=1, keepdims=True) + b[i] + c[j]  # (B, 1)
            error = prediction - log_x[cells, None]
            total += float((f[cells, None] * error**2).sum())
            # ∂J/∂prediction. By the chain rule, each parameter's gradient is this times its own effect.
            slope = 2 * f[cells, None] * error  # (B, 1)
            adagrad_step(V, sums_V, i, slope * u_j, learning_rate)
            adagrad_step(U, sums_U, j, slope * v_i, learning_rate)
            adagrad_step(b, sums_b, i, slope, learning_rate)
            adagrad_step(c, sums_c, j, slope, learning_rate)
        losses.append(total / len(order))

    info = {"loss": losses, "untrained_loss": float(np.mean(f * log_x**2))}  # when every prediction is 0
    return WordVectors(words, V + U, context=U, biases=np.hstack([b, c]), info=info)


def glove_counts(corpus: Corpus, window: int) -> sparse.csr_array:
    """X, in which two words that stand 3 places apart add 1/3."""
    return weighted_window_counts(corpus, [1 / distance for distance in range(1, window + 1)])


def adagrad_step(
    matrix: np.ndarray, sums: np.ndarray, rows: np.ndarray, grad: np.ndarray, rate: float
) -> None:
    """Move these rows downhill. A parameter that has had large gradients takes smaller steps."""
    add_rows(sums, rows, grad**2)
    add_rows(matrix, rows, -rate * grad / np.sqrt(sums[rows]))
