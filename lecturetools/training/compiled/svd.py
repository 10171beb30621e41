"""The truncated SVD by a faster solver, on two cores. `models/svd.py` has the method."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, svds
from threadpoolctl import threadpool_limits

from lecturelib._support.progress import progress_bar
from lecturelib.corpus import Corpus
from lecturelib.models import svd as plain
from lecturelib.vectors import WordVectors


def _as_operator(X: sparse.csr_array, mean: np.ndarray, pool: ThreadPoolExecutor) -> LinearOperator:
    """X less its `mean` row, which is never subtracted for real: that would fill every cell."""

    def product(A: sparse.csr_array) -> Callable[[np.ndarray], np.ndarray]:
        cut = np.searchsorted(A.indptr, A.nnz // 2)
        top, bottom = A[:cut], A[cut:]  # these products are nearly all of the work, so two cores share each

        def times(x: np.ndarray) -> np.ndarray:
            later = pool.submit(bottom.__matmul__, x)
            return np.concatenate([top @ x, later.result()])

        return times

    right, left = product(X), product(X.T.tocsr())
    return LinearOperator(
        X.shape,
        lambda x: right(x) - mean @ x,
        lambda y: left(y) - (mean * y.sum()).reshape(-1, *y.shape[1:]),
        dtype=np.float32,
    )


def _largest(X: LinearOperator, k: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    solve = partial(svds, X, k, rng=seed, return_singular_vectors="u")
    # PROPACK takes half of ARPACK's time, but where singular values repeat it fails, and not always aloud.
    with suppress(np.linalg.LinAlgError):
        U, sigma, _ = solve(solver="propack", tol=0.03)
        if np.allclose(U.T @ U, np.eye(k), atol=0.01):
            return U, sigma
    return solve(solver="arpack")[:2]


def _left_factors(X: sparse.csr_array, k: int, centre: bool, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """At least k columns of U, and their singular values, for X minus its mean row if `centre`."""
    mean = X.mean(axis=0, dtype=np.float64).astype(np.float32) * centre
    if min(X.shape) <= 2 * k + 1:  # most of the SVD is wanted, so take all of it
        return np.linalg.svd(X.toarray() - mean, full_matrices=False)[:2]
    # BLAS's own threads spin while they wait, on the very core that the pool needs.
    with ThreadPoolExecutor(1) as pool, threadpool_limits(1, "blas"):
        return _largest(_as_operator(X, mean, pool), k, seed)


def svd(
    corpus: Corpus, *, weighting: str, dim: int, window: int, ramp: bool, power: float, seed: int
) -> WordVectors:
    with progress_bar(f"Training SVD ({weighting})", 1) as bar:
        X = plain.weighted_counts(corpus, weighting, window, ramp, dim)
        bar.update(0.25)
        try:
            U, sigma = _left_factors(X, dim, weighting == "hellinger", seed)
        except MemoryError:
            gigabytes = 4 * sum(X.shape) * min(10 * dim, *X.shape) / 1e9  # PROPACK keeps 10 k vectors a side
            raise MemoryError(
                f"With dim={dim} this SVD needs {gigabytes:.1f} GB or more. Lower dim."
            ) from None
    return plain.vectors_from(corpus, X, U, sigma, dim, power)
