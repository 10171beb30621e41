"""CW and HSMN at their defaults, on three seeds. Needs `lecturelib data --get wikigold` and `--get scws`."""

from functools import partial

import numpy as np
from measure import print_head, print_row

import lecturelib as ll
from lecturelib.objectives import softmax
from lecturelib.vectors import unit_rows
from lecturetools.scoring.pairs import Occurrence

SEEDS = range(3)
TESTS = {"MEN": "men", "WordSim353": "wordsim353", "SimLex-999": "simlex999", "Google": "google"}
SHARPNESS = 5  # as in lesson 15


def in_context(vectors: ll.WordVectors, a: Occurrence, b: Occurrence) -> float | None:
    """AvgSimC: the cosine to expect between two uses' prototypes."""
    if a.word not in vectors or b.word not in vectors:
        return None
    p, q = (softmax(SHARPNESS * vectors.sense_scores(use.tokens, use.position)) for use in (a, b))
    return float(p @ unit_rows(vectors.senses(a.word)) @ unit_rows(vectors.senses(b.word)).T @ q)


def main() -> None:
    scws, sets = ll.load_context_pairs()["SCWS"], {"news": ll.load_ner(), "WikiGold": ll.load_ner("wikigold")}
    print_head("method", "seed", "seconds", *TESTS, "SCWS", "SCWS in context", *(f"{s} gain" for s in sets))
    for seed in SEEDS:
        plain = [ll.train_tagger(data.train, seed=seed).evaluate(data.test) for data in sets.values()]
        for method in ("cw", "hsmn"):
            vectors = ll.load_model(method, seed=seed)
            results = [ll.evaluate(vectors, test) for test in [*TESTS.values(), scws]]
            results.append(ll.evaluate(partial(in_context, vectors), scws))
            gains = [
                ll.train_tagger(data.train, vectors, seed=seed).evaluate(data.test) - baseline
                for data, baseline in zip(sets.values(), plain, strict=True)
            ]
            scores = 100 * np.array([result.score for result in results] + [gain.score for gain in gains])
            print_row(method.upper(), seed, round(vectors.info["seconds"]), *(f"{x:.1f}" for x in scores))


if __name__ == "__main__":
    main()
