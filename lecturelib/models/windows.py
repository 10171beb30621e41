"""What word2vec and fastText read: subsampled windows at a falling rate, and noise words."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from lecturelib._support.progress import progress_bar
from lecturelib.corpus import Corpus
from lecturelib.models.training import Settings


def keep_probabilities(counts: np.ndarray, threshold: float) -> np.ndarray:
    """min(1, √(t/f) + t/f) for a word of frequency f, as in word2vec's code. t = 0 keeps everything."""
    if threshold == 0:
        return np.ones(len(counts))
    ratio = threshold * counts.sum() / np.maximum(counts, 1)
    return np.minimum(1.0, np.sqrt(ratio) + ratio)


def slide_window(
    corpus: Corpus, epoch: int, s: Settings, rng: np.random.Generator
) -> Iterator[tuple[int, np.ndarray, float]]:
    """For each window of one epoch: its middle word, that word's neighbours, and the learning rate."""
    keep = keep_probabilities(corpus.vocabulary.counts, s.subsample)
    with progress_bar(f"Epoch {epoch + 1} of {s.epochs}", len(corpus)) as bar:
        for start, stop in pairwise(corpus.offsets):
            sentence = corpus.ids[start:stop]
            sentence = sentence[rng.random(len(sentence)) < keep[sentence]]
            for t, middle in enumerate(sentence):
                radius = rng.integers(1, s.window + 1)
                neighbours = np.append(sentence[max(0, t - radius) : t], sentence[t + 1 : t + 1 + radius])
                read = (start + (stop - start) * t / len(sentence)) / len(corpus)
                if len(neighbours):
                    yield middle, neighbours, s.learning_rate * (1 - (epoch + read) / s.epochs)
            bar.update(stop - start)


def guessing_loss(corpus: Corpus, s: Settings) -> float:
    """About what one prediction costs before training: log 2 for each yes-or-no question."""
    on_a_tree = getattr(s, "loss", "") == "hierarchical"
    return float(np.log(2 * len(corpus.vocabulary)) if on_a_tree else np.log(2) * (s.negatives + 1))


def noise_source(corpus: Corpus, s: Settings, rng: np.random.Generator) -> Callable[[], np.ndarray]:
    """A function that draws K words, each in proportion to its count ** noise_exponent."""
    counts = corpus.vocabulary.counts
    edges = np.cumsum((counts / counts.max()) ** s.noise_exponent)
    return lambda: np.searchsorted(edges, rng.random(s.negatives) * edges[-1])
