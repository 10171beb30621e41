"""Huang, Socher, Manning and Ng's model (HSMN): CW with a global context, and several vectors for a word.

Read `cw.py` first. A window's score is the sum of two networks' scores. The local network is CW's. The
global one reads the middle word and g, the idf-weighted mean of the other words of its sentence.
"""

import numpy as np

from lecturelib._support.progress import with_progress
from lecturelib.corpus import Corpus
from lecturelib.models import cw
from lecturelib.models.batches import OUTSIDE, add_rows, keep_probabilities, words_around
from lecturelib.senses import SENSE_WINDOW
from lecturelib.vectors import WordVectors, unit_rows

GLOBAL_UNITS = 16
ENOUGH_USES = 200  # a rarer word is not split into senses
UNSPLIT = 100  # nor are the commonest words, which are mostly grammar: this many, or 1% if that is fewer
RETRAINING = 100  # windows of each split word in an epoch of stage 3, on average
ROUNDS = 6  # of k-means


def hsmn(
    corpus: Corpus,
    *,
    dim: int = 100,
    window: int = 2,
    hidden: int = 48,
    senses: int = 3,
    negatives: int = 3,
    subsample: float = 1e-4,
    learning_rate: float = 0.1,
    epochs: int = 1,
    seed: int = 0,
) -> WordVectors:
    """HSMN: train a vector for each word, cluster the word's contexts, and train a vector for each cluster.

    senses: how many such prototypes a word gets, if it occurs 200 times and is not among the very commonest.
    See `WordVectors.senses`. The other settings are CW's. Returns one vector for each word. Its `weights`
    have CW's parts, and the global network's "W_g", "b_g" and "u_g".
    """
    words, counts = corpus.vocabulary.words, corpus.vocabulary.counts
    rng = np.random.default_rng(seed)
    offsets = cw.cut_long_sentences(corpus.offsets)  # each of these pieces counts as a document
    idf = inverse_document_frequencies(corpus.ids, offsets, len(words))
    local = cw.new_network(2 * window * dim, dim, hidden, rng)
    global_ = new_global_network(dim, rng)
    V = 0.01 * rng.standard_normal((len(words) + 1, dim), np.float32)  # the last row is V[OUTSIDE]

    # Stage 1: train the vectors and both networks, as in CW.
    keep = keep_probabilities(counts, subsample)
    row_sums = np.full(len(V), 0.1, np.float32)
    local_sums = [np.ones_like(part) for part in local]
    global_sums = [np.ones_like(part) for part in global_]
    losses = []
    for epoch in range(epochs):
        total, comparisons = 0.0, 0
        for batch in cw.draw_batches(corpus.ids, offsets, keep, negatives, epoch, rng):
            loss, rows, grad_rows, grad_local, grad_global = gradients(V, local, global_, idf, batch, window)
            cw.step_vectors(V, row_sums, rows, grad_rows, learning_rate)
            cw.step_network(local, local_sums, grad_local, cw.NETWORK_RATE * learning_rate)
            cw.step_network(global_, global_sums, grad_global, cw.NETWORK_RATE * learning_rate)
            total += loss
            comparisons += negatives * len(batch.positions)
        if comparisons > 0:
            losses.append(total / comparisons)
    weights = cw.window_weights(local, V)
    weights.update(W_g=np.hstack([global_.W_x, global_.W_v]), b_g=global_.b, u_g=global_.u, idf=idf)

    split = words_to_split(counts)
    if senses == 1 or len(split) == 0:
        return WordVectors(words, V[:-1], weights=weights, info={"loss": losses})

    # Stage 2: cluster the contexts of each frequent word. Sense k of split[i] gets the id |𝒱| + i senses + k.
    relabelled = corpus.ids.copy()
    centroids = np.empty((len(split), senses, dim), np.float32)
    weighted = idf[:, None] * V[:-1]
    for i in with_progress(range(len(split)), "Clustering contexts"):
        uses = np.flatnonzero(corpus.ids == int(split[i]))  # the word's positions in the text
        contexts = context_vectors(corpus.ids, offsets, weighted, uses)  # (uses, d)
        centroids[i] = spherical_k_means(contexts, senses, rng)
        nearest = (contexts @ centroids[i].T).argmax(axis=1)
        relabelled[uses] = len(words) + i * senses + nearest

    # Stage 3: train again on the relabelled text. Each sense starts from its word's vector.
    word_of = np.append(np.arange(len(words)), np.repeat(split, senses))  # for every id, old and new
    V_all = np.vstack([V[word_of], V[OUTSIDE]])
    keep = RETRAINING / counts[word_of].clip(min=1)
    keep[: len(words)] = 0  # only the senses are middles now
    row_sums = np.full(len(V_all), 0.1, np.float32)
    for epoch in range(epochs):
        for batch in cw.draw_batches(relabelled, offsets, keep, negatives, epoch, rng):
            _, rows, grad_rows, _, _ = gradients(V_all, local, global_, idf[word_of], batch, window)
            # Update only the senses. The words and networks stay fixed, so a sense is comparable with a word.
            is_sense = rows >= len(words)
            cw.step_vectors(V_all, row_sums, rows[is_sense], grad_rows[is_sense], learning_rate)
    prototypes = V_all[len(words) : -1].reshape(len(split), senses, dim)
    weights.update(split=split, centroids=centroids, prototypes=prototypes)
    return WordVectors(words, V[:-1], weights=weights, info={"loss": losses})


def gradients(
    V: np.ndarray, local: cw.Network, global_: cw.Network, idf: np.ndarray, batch: cw.Batch, m: int
) -> tuple[float, np.ndarray, np.ndarray, cw.Network, cw.Network]:
    """A batch's loss, the rows of V that it reads, their gradients, and the two networks' gradients."""
    d, t = V.shape[1], batch.positions
    neighbours = words_around(batch.ids, batch.offsets, t, m)  # (B, 2m)
    x = V[neighbours].reshape(len(t), -1)  # (B, 2m d)
    v = V[batch.middles]  # (K + 1, B, d)

    # g: add up each sentence, then take out the middle word, which would give the answer away.
    lengths = np.diff(batch.offsets)
    sentence = np.repeat(np.arange(len(lengths)), lengths)  # (T,) the sentence of each token
    weight = idf[batch.ids, None]  # (T, 1)
    terms = weight * V[batch.ids]  # (T, d)
    sums = np.zeros((len(lengths), d), V.dtype)
    add_rows(sums, sentence, terms)
    total_weight = np.add.reduceat(weight, batch.offsets[:-1])  # the sum over each sentence
    other_weight = np.maximum(total_weight[sentence[t]] - weight[t], 1e-9)  # (B, 1), never 0
    g = (sums[sentence[t]] - terms[t]) / other_weight  # (B, d)

    # Both networks score each window, and both get the same errors back.
    local_scores, local_h = cw.forward(local, x, v)
    global_scores, global_h = cw.forward(global_, g, v)
    loss, errors = cw.hinge(local_scores + global_scores)
    grad_x, grad_v_local, grad_local = cw.backward(local, x, v, local_h, errors)
    grad_g, grad_v_global, grad_global = cw.backward(global_, g, v, global_h, errors)

    # Go back through the steps that made g. A token gets a share from every other window of its sentence.
    share = grad_g / other_weight  # (B, d)
    grad_sums = np.zeros_like(sums)
    add_rows(grad_sums, sentence[t], share)
    grad_terms = grad_sums[sentence]  # (T, d)
    grad_terms[t] -= share  # a middle word was left out of its own g, so it gets no share of that

    rows = np.concatenate([neighbours.ravel(), batch.middles.ravel(), batch.ids])
    grad_v = grad_v_local + grad_v_global
    grad_rows = np.vstack([grad_x.reshape(-1, d), grad_v.reshape(-1, d), weight * grad_terms])
    return loss, rows, grad_rows, grad_local, grad_global


def new_global_network(d: int, rng: np.random.Generator) -> cw.Network:
    """It starts out preferring a word that resembles its document, which saves several epochs."""
    _, W_v, b, u = cw.new_network(d, d, GLOBAL_UNITS, rng)
    # Each unit measures g and v in the same direction. tanh curves downwards where b > 0 and upwards where
    # b < 0, so when u has the opposite sign to b, the unit scores higher if the two measurements agree.
    return cw.Network(3 * W_v, W_v, b, -np.sign(b) * abs(u))  # 3, because a mean is shorter than its terms


def inverse_document_frequencies(ids: np.ndarray, offsets: np.ndarray, words: int) -> np.ndarray:
    """idf = log((1 + documents) / documents that hold the word). The 1 keeps it above 0."""
    documents = len(offsets) - 1
    document = np.repeat(np.arange(documents), np.diff(offsets))  # for each token
    pairs = np.sort(document * words + ids)  # one number for each (document, word)
    is_first = np.diff(pairs, prepend=-1) > 0
    holding = np.bincount(pairs[is_first] % words, minlength=words)
    return np.log((1 + documents) / holding.clip(min=1)).astype(np.float32)


def words_to_split(counts: np.ndarray) -> np.ndarray:
    frequent = np.flatnonzero(counts >= ENOUGH_USES)  # the commonest come first
    return frequent[min(UNSPLIT, len(counts) // 100) :]


def context_vectors(
    ids: np.ndarray, offsets: np.ndarray, weighted: np.ndarray, uses: np.ndarray
) -> np.ndarray:
    """For each of these positions in the text, the sum of its neighbours' rows of `weighted`, at length 1."""
    sums = np.zeros((len(uses), weighted.shape[1]), weighted.dtype)
    for neighbour in words_around(ids, offsets, uses, SENSE_WINDOW).T:  # one place of the window at a time
        sums += weighted[neighbour] * (neighbour != OUTSIDE)[:, None]
    return unit_rows(sums)


def spherical_k_means(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """k unit centroids for the unit rows of X. A centroid that wins no row becomes zero."""
    centroids = X[rng.choice(len(X), k, replace=False)]
    for _ in range(ROUNDS):
        # Give each row to its nearest centroid, then move each centroid to the direction of its rows' sum.
        nearest = (X @ centroids.T).argmax(axis=1)
        members = nearest == np.arange(k)[:, None]  # (k, rows)
        centroids = unit_rows(members.astype(np.float32) @ X)
    return centroids
