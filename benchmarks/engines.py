"""Each plain trainer beside its compiled version: the default corpus, the same settings, one thread.

    python benchmarks/engines.py [NAME ...]

Times are processor seconds, and the compiled one's is its second run's. docs/results.md has the figures.
"""

import sys
import time
from typing import Any

from measure import alone, print_head, print_row

import lecturelib as ll

RUNS: dict[str, tuple[str, dict[str, Any]]] = {
    "skipgram": ("train_skipgram", {"epochs": 3}),
    "cbow": ("train_cbow", {"epochs": 3}),
    "hierarchical": ("train_skipgram", {"epochs": 1, "loss": "hierarchical"}),
    "fasttext": ("train_fasttext", {"epochs": 1}),
    "glove": ("train_glove", {"epochs": 4, "window": 5}),
    "svd": ("train_svd", {}),
}


def run(name: str, engine: str) -> tuple[float, float]:
    function, settings = RUNS[name]
    train, corpus = getattr(ll, function), ll.load_corpus()
    for _ in range(2 if engine == "compiled" else 1):
        started = time.process_time()
        vectors = train(corpus, dim=50, engine=engine, **settings)
        seconds = time.process_time() - started
    return seconds, ll.evaluate(vectors, "men").score or 0.0


if __name__ == "__main__":
    print_head(
        "method", "compiled, s", "plain, s", "times as long", "MEN: compiled, plain", "MB: compiled, plain"
    )
    for name in sys.argv[1:] or RUNS:
        (fast, fast_men), fast_mb = alone(run, name, "compiled")
        (plain, plain_men), plain_mb = alone(run, name, "numpy")
        times = f"{fast:.1f}", f"{plain:.0f}", f"{plain / fast:.1f}"
        print_row(name, *times, f"{fast_men:.3f}, {plain_men:.3f}", f"{fast_mb:.0f}, {plain_mb:.0f}")
