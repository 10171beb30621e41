"""Whether other settings close GloVe's gap to skip-gram on the default corpus. Judged on MEN and MSR alone.

python benchmarks/glove_settings.py
"""

from typing import Any

import numpy as np
from measure import print_head, print_row

import lecturelib as ll
from lecturelib.models.windows import keep_probabilities

# The threshold for subsampling before counting, and the settings that differ from the defaults.
TRIALS: list[tuple[float, dict[str, Any]]] = [
    (0, {}),
    (0, {"epochs": 6, "learning_rate": 0.6}),
    (1e-4, {}),
    (1e-4, {"epochs": 5}),
    (1e-4, {"window": 10, "x_max": 5}),
    (1e-4, {"window": 10, "x_max": 20, "epochs": 30}),
    (1e-4, {"x_max": 2, "epochs": 8, "learning_rate": 0.1}),
    (1e-4, {"x_max": 10, "alpha": 0.3, "epochs": 8, "learning_rate": 0.15}),
    (1e-4, {"x_max": 100, "epochs": 8, "learning_rate": 0.8}),
    (2e-5, {"window": 10, "x_max": 5}),
]


def subsampled(corpus: ll.Corpus, threshold: float) -> ll.Corpus:
    chance = keep_probabilities(corpus.vocabulary.counts, threshold)[corpus.ids]
    kept = np.random.default_rng(0).random(len(corpus)) < chance
    offsets = np.unique(np.append(0, np.cumsum(kept))[corpus.offsets])
    return ll.Corpus(corpus.vocabulary.words, corpus.ids[kept], offsets)


if __name__ == "__main__":
    print_head("subsampling", "other settings", "MEN", "MSR", "MEN, centred")
    for threshold, settings in TRIALS:
        vectors = ll.train_glove(subsampled(ll.load_corpus(), threshold), threads=2, **settings)
        centred = ll.WordVectors(vectors.words, vectors.matrix - vectors.matrix.mean(axis=0))
        scores = [ll.evaluate(*each).score for each in [(vectors, "men"), (vectors, "msr"), (centred, "men")]]
        changes = ", ".join(f"{name}={value}" for name, value in settings.items())
        print_row(threshold or "none", changes or "defaults", *(f"{score:.3f}" for score in scores))
