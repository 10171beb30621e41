"""fastText: skip-gram in which a word's input vector is the sum of its parts. Read `word2vec.py` first."""

import numpy as np
from scipy import sparse

from lecturelib.corpus import Corpus
from lecturelib.models.batches import add_rows, draw_batches, small_random_rows
from lecturelib.models.word2vec import BATCH_SIZE, cumulative_shares, draw_noise, negative_sampling
from lecturelib.subwords import buckets_of
from lecturelib.vectors import WordVectors


def fasttext(
    corpus: Corpus,
    *,
    dim: int = 100,
    window: int = 5,
    buckets: int = 200_000,
    shortest: int = 3,
    longest: int = 6,
    negatives: int = 5,
    noise_exponent: float = 0.75,
    subsample: float = 1e-4,
    learning_rate: float = 0.015,
    epochs: int = 5,
    seed: int = 0,
) -> WordVectors:
    """fastText: a word is the sum of its own row and the rows of its character n-grams.

    buckets: the rows that all n-grams share, by their hash. shortest, longest: the n-grams' lengths. For
    Chinese, where one character has a meaning, try 1 and 2. The other settings are skip-gram's. Some twenty
    rows of a word move at once, so the rate is lower. Returns each word's sum, and the buckets as `subwords`.
    """
    words, counts = corpus.vocabulary.words, corpus.vocabulary.counts
    rng = np.random.default_rng(seed)
    # Z has the buckets, then a row for each word. A bucket starts at zero, so one that training never
    # meets adds no noise to an unseen word.
    Z = np.vstack([np.zeros((buckets, dim), np.float32), small_random_rows(rng, len(words), dim)])
    U = np.zeros((len(words), dim), np.float32)
    A = parts_matrix(words, buckets, shortest, longest)  # row c of A @ Z is word c's vector
    noise_shares = cumulative_shares(counts, noise_exponent)
    # Words that share parts move the same rows, so the more they share, the smaller a batch must be.
    uses_per_token = counts / counts.sum() @ A  # of each part
    shared_parts = (uses_per_token**2).sum()  # the expected number of parts that two random tokens share
    batch_size = min(
        BATCH_SIZE["negative"], int(100 / shared_parts)
    )  # about 100 updates meet in a token's rows

    losses = []
    for epoch in range(epochs):
        total, pairs = 0.0, 0
        for batch in draw_batches(corpus, window, subsample, batch_size, epoch, rng):
            # Add up the parts of each window's middle word c.
            A_c = A[batch.middles]  # (B, rows of Z)
            v_c = A_c @ Z  # (B, d)
            # The middle word predicts each of its neighbours o.
            o = batch.neighbours  # (P,)
            grad = negative_sampling(v_c[batch.window_of], o, draw_noise(noise_shares, rng), negatives, U)
            # Add up the gradients of each window's pairs.
            grad_v_c = np.zeros_like(v_c)
            add_rows(grad_v_c, batch.window_of, grad.v)
            # Each part gets the whole gradient of the sum, once for each time that the word has it.
            cells = A_c.tocoo()  # lists each nonzero cell's row (a window), column (a part) and value
            grad_parts = cells.data[:, None] * grad_v_c[cells.row]
            # Step downhill.
            rate = learning_rate * (1 - (epoch + batch.done) / epochs)
            add_rows(Z, cells.col, -rate * grad_parts)
            add_rows(U, grad.rows, -rate * grad.u)
            total += grad.loss
            pairs += len(o)
        if pairs > 0:
            losses.append(total / pairs)
    return WordVectors(
        words,
        A @ Z,
        context=U,
        subwords=Z[:buckets],
        ngram_lengths=(shortest, longest),
        info={"loss": losses},
    )


def parts_matrix(words: list[str], buckets: int, shortest: int, longest: int) -> sparse.csr_array:
    """A[w, g] is how many times row g of Z is a part of word w. Only its nonzero cells are stored."""
    rows, columns = [], []
    for w, word in enumerate(words):
        parts = [buckets + w] + buckets_of(word, buckets, shortest, longest)  # its own row, then its n-grams
        rows += [w] * len(parts)
        columns += parts
    ones = np.ones(len(rows), np.float32)
    return sparse.csr_array((ones, (rows, columns)), shape=(len(words), buckets + len(words)))
