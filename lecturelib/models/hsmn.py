"""Huang, Socher, Manning and Ng's model (HSMN): CW with a global context, and several vectors a word."""

from functools import partial

import numpy as np
from scipy import sparse

from lecturelib._support.progress import progress_bar
from lecturelib._support.settings import require_room
from lecturelib.corpus import Corpus
from lecturelib.models.cw import neighbours, window_weights
from lecturelib.models.network import Batch, Network, fit, new_network, new_vectors, pieces, spans
from lecturelib.models.training import Settings, train
from lecturelib.models.windows import keep_probabilities
from lecturelib.vectors import SENSE_WINDOW, WordVectors, unit_rows

GLOBAL_UNITS = 16
ENOUGH_USES = 200  # a rarer word is not split
UNSPLIT = 100  # nor are the commonest words, which are mostly grammar: this many, or 1% if that is fewer
RETRAINING = 100  # windows of each split word in an epoch, on average
ROUNDS = 6  # of k-means


def hsmn(corpus: Corpus, s: Settings) -> WordVectors:
    """Train one vector a word; cluster each word's contexts; relabel; train a vector for each cluster."""
    words, counts, rng = corpus.vocabulary.words, corpus.vocabulary.counts, np.random.default_rng(s.seed)
    split = np.flatnonzero((counts >= ENOUGH_USES) & (s.senses > 1))[min(UNSPLIT, len(words) // 100) :]
    require_room(len(words) + len(split) * s.senses, s.dim)
    offsets = pieces(corpus)
    idf = inverse_document_frequencies(corpus.ids, offsets, len(words))
    networks = [new_network(2 * s.window * s.dim, s.hidden, s, rng), global_network(s, rng)]
    V, keep = new_vectors(len(words), s, rng), keep_probabilities(counts, s.subsample)
    local = partial(neighbours, s.window)
    losses = fit(V, networks, [local, partial(document, idf)], corpus.ids, offsets, keep, s, rng)
    W_context, W_middle, b, u = networks[1]
    weights = window_weights(networks[0], V)
    weights |= {"W_g": np.hstack([W_context, W_middle]), "b_g": b, "u_g": u, "idf": idf}

    if len(split):
        relabelled, centroids = relabel(corpus.ids, offsets, idf[:, None] * V[:-1], split, s.senses, rng)
        word_of = np.r_[: len(words), np.repeat(split, s.senses)]
        longer = np.vstack([V[word_of], V[-1]])  # each sense starts from its word's vector
        keep = np.r_[np.zeros(len(words)), np.repeat(RETRAINING / counts[split], s.senses)]
        readers = [local, partial(document, idf[word_of])]
        fit(longer, networks, readers, relabelled, offsets, keep, s, rng, only=slice(len(words), -1))
        prototypes = longer[len(words) : -1].reshape(centroids.shape)
        weights |= {"split": split, "centroids": centroids, "prototypes": prototypes}
    return WordVectors(words, V[:-1], weights=weights, info={"loss": losses})


def inverse_document_frequencies(ids: np.ndarray, offsets: np.ndarray, words: int) -> np.ndarray:
    """log((1 + documents) / documents that hold the word). The 1 keeps it above 0."""
    holds = sparse.csr_array((np.ones(len(ids), bool), ids, offsets), (len(offsets) - 1, words), copy=True)
    holds.sum_duplicates()
    return np.log(len(offsets) / np.bincount(holds.indices, minlength=words).clip(1)).astype(np.float32)


def global_network(s: Settings, rng: np.random.Generator) -> Network:
    """It starts out preferring a word that resembles its document, which saves several epochs."""
    _, W_middle, b, u = new_network(s.dim, GLOBAL_UNITS, s, rng)
    return Network(3 * W_middle, W_middle, b, -np.sign(b) * abs(u))  # a mean is shorter than its terms


def document(idf: np.ndarray, batch: Batch, rows: int) -> sparse.csr_array:
    """The idf-weighted mean of each middle word's sentence, less that word: it would give the answer away."""
    places, lengths = spans(batch.starts, batch.stops), batch.stops - batch.starts
    shares = idf[batch.ids[places]] * (places != np.repeat(batch.middles, lengths))
    edges = np.append(0, lengths.cumsum())
    shares /= np.repeat(np.add.reduceat(shares, edges[:-1]).clip(1e-9), lengths)
    return sparse.csr_array((shares, batch.ids[places], edges), (len(lengths), rows))


def relabel(
    ids: np.ndarray,
    offsets: np.ndarray,
    weighted: np.ndarray,
    split: np.ndarray,
    k: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """The text with sense j of split[i] as the new word |𝒱| + i k + j, and each sense's centroid."""
    relabelled, centroids = ids.copy(), np.empty((len(split), k, weighted.shape[1]), np.float32)
    by_word, edges = np.argsort(ids, kind="stable"), np.append(0, np.bincount(ids).cumsum())
    with progress_bar("Clustering contexts", len(split)) as bar:
        for i, word in enumerate(split):
            uses = by_word[edges[word] : edges[word + 1]]
            contexts = context_vectors(ids, offsets, weighted, uses)
            centroids[i] = spherical_k_means(contexts, k, rng)
            relabelled[uses] = len(weighted) + i * k + (contexts @ centroids[i].T).argmax(axis=1)
            bar.update()
    return relabelled, centroids


def context_vectors(
    ids: np.ndarray, offsets: np.ndarray, weighted: np.ndarray, uses: np.ndarray
) -> np.ndarray:
    """For each of these places in the text, the sum of its neighbours' rows of `weighted`, at length 1."""
    sentence = np.searchsorted(offsets, uses, "right")[:, None]
    places = uses[:, None] + np.r_[-SENSE_WINDOW:0, 1 : SENSE_WINDOW + 1]
    inside = (offsets[sentence - 1] <= places) & (places < offsets[sentence])
    parts = np.ones(inside.sum(), np.float32), ids[places[inside]], np.append(0, inside.sum(axis=1).cumsum())
    return unit_rows(sparse.csr_array(parts, (len(uses), len(weighted))) @ weighted)


def spherical_k_means(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """k unit centroids for the unit rows of X. One that wins no row becomes zero."""
    centroids = X[rng.choice(len(X), k, replace=False)]
    for _ in range(ROUNDS):
        members = (X @ centroids.T).argmax(axis=1) == np.arange(k)[:, None]
        centroids = unit_rows(members.astype(np.float32) @ X)
    return centroids


def train_hsmn(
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
    threads: int = 1,
) -> WordVectors:
    """HSMN, as `objectives.hsmn` specifies it, with `train_cw`'s settings. The global network has 16 units.

    A document is one sentence of the corpus, cut after every 100 tokens. Returns one vector a word.
    senses: how many prototypes a word gets if it occurs 200 times and is not among the very commonest.
    They train while all else stands still, so they can be compared with any word. See `WordVectors.senses`.
    `weights` has CW's parts, and the global network's "W_g", "b_g" and "u_g".
    """
    return train(hsmn, **locals())
