"""Vectors from counts: reweight the cells, then keep the strongest directions."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator, svds

from lecturelib.corpus import Corpus
from lecturelib.models.counts import document_counts, window_counts
from lecturelib.vectors import WordVectors


def svd(
    corpus: Corpus,
    *,
    weighting: str = "ppmi",
    dim: int = 100,
    window: int = 5,
    ramp: bool = True,
    power: float = 0.5,
    seed: int = 0,
) -> WordVectors:
    """The rows of U_k Σ_k ** power, where U_k Σ_k V_kᵀ is the best rank-k fit to the weighted counts.

    weighting: raw, log, sqrt, cap (at 100), no-function-words, coals, ppmi, or hellinger (Hellinger PCA),
    all on `window_counts(corpus, window=window, ramp=ramp)`; or lsa, on `document_counts(corpus)`.
    dim: k. seed: where the solver starts. `info["singular_values"]` is the diagonal of Σ_k.
    """
    X = weighted_counts(corpus, weighting, window, ramp, dim)
    # Hellinger PCA subtracts the mean row from every row. The other methods subtract nothing.
    mean = X.mean(axis=0) if weighting == "hellinger" else np.zeros(X.shape[1], np.float32)
    if min(X.shape) <= 2 * dim + 1:
        # Most of the SVD is wanted, so take all of it.
        U, sigma, _ = np.linalg.svd(X.toarray() - mean, full_matrices=False)
    else:
        # X minus its mean is too large to store. The solver needs only its products with vectors, and a
        # linear operator gives those without being stored. ones @ mean repeats the mean in every row.
        ones = np.ones((X.shape[0], 1), np.float32)
        centred = aslinearoperator(X) - aslinearoperator(ones) @ aslinearoperator(mean[None, :])
        U, sigma, _ = svds(centred, dim, rng=seed)
    return vectors_from(corpus, X, U, sigma, dim, power)


def weighted_counts(corpus: Corpus, weighting: str, window: int, ramp: bool, dim: int) -> sparse.csr_array:
    X = document_counts(corpus) if weighting == "lsa" else window_counts(corpus, window=window, ramp=ramp)
    if dim > min(X.shape):
        raise ValueError(
            f"The counts are only {X.shape[0]} x {X.shape[1]}, too few for dim={dim}. "
            f"Lower dim to {min(X.shape)} or less, or use more text."
        )
    X = reweight(X, weighting, corpus.vocabulary.words)
    if X.nnz == 0:
        raise ValueError(f"The {weighting} weighting leaves every count at 0. Use more varied text.")
    return X


def reweight(X: sparse.csr_array, weighting: str, words: list[str]) -> sparse.csr_array:
    """Change each nonzero count. Every weighting leaves a zero at zero, so the matrix stays sparse."""
    cells = X.tocoo(copy=False)
    x, i, j = cells.data, cells.row, cells.col  # cell n is X[i[n], j[n]] = x[n]
    row_totals, column_totals, total = X.sum(axis=1), X.sum(axis=0), x.sum()
    if weighting == "log":
        x = np.log(1 + x)
    elif weighting == "sqrt":
        x = np.sqrt(x)
    elif weighting == "cap":
        x = np.minimum(x, 100)
    elif weighting == "no-function-words":
        # Empty the columns of "the", "he", "has" and their like. Their own rows stay.
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        has_content = np.array([word not in ENGLISH_STOP_WORDS for word in words])
        x = x * has_content[j]
    elif weighting == "coals":
        # The root of the correlation between "the word is i" and "the context is j", where it is positive.
        spread = np.sqrt(row_totals * (total - row_totals))[i]
        spread *= np.sqrt(column_totals * (total - column_totals))[j]
        correlation = (total * x - row_totals[i] * column_totals[j]) / np.maximum(spread, 1e-15)
        x = np.sqrt(np.maximum(correlation, 0))
    elif weighting == "ppmi":
        # max(0, log P(j | i) / P(j)), with P(j) in proportion to the column's total ** 0.75.
        p_context = column_totals**0.75 / (column_totals**0.75).sum()
        x = np.maximum(np.log(x / row_totals[i] / p_context[j]), 0)
    elif weighting == "hellinger":
        x = np.sqrt(x / row_totals[i])  # the root of P(j | i)
    elif weighting == "lsa":
        # log(1 + count), scaled down to 0 for a word that is spread evenly over all documents.
        share = x / row_totals[i]
        entropy = -np.bincount(i, weights=share * np.log(share))
        unevenness = 1 - entropy / np.log(max(X.shape[1], 2))
        x = np.log(1 + x) * unevenness.round(12)[i]  # rounded, so that an even spread gives exactly 0
    # Put the new values in the same cells as X, which its indices and indptr record. "raw" leaves x as it is.
    weighted = sparse.csr_array((x.astype(np.float32), X.indices, X.indptr), shape=X.shape, copy=True)
    weighted.eliminate_zeros()
    return weighted


def vectors_from(
    corpus: Corpus, X: sparse.csr_array, U: np.ndarray, sigma: np.ndarray, dim: int, power: float
) -> WordVectors:
    # Keep the columns of the largest singular values, the largest first.
    best = np.argsort(-sigma, kind="stable")[:dim]
    U, sigma = U[:, best], sigma[best]
    U[X.count_nonzero(axis=1) == 0] = 0  # a word with no counts gets no direction from rounding or the mean
    # Either sign of a column is right. Make its largest entry positive, so that pictures do not flip.
    U *= np.sign(U[np.abs(U).argmax(axis=0), np.arange(dim)])
    return WordVectors(corpus.vocabulary.words, U * sigma**power, info={"singular_values": sigma.tolist()})
