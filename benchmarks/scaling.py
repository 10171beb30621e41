"""How time and memory change with threads, dimensions, the corpus's size and a cold start.

    python benchmarks/scaling.py [threads] [dimensions] [start] [corpus] [files]

Run it on a quiet machine.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import alone, print_head, print_row

import lecturelib as ll

METHODS = ["skipgram", "cbow", "fasttext", "glove"]
TINY = [["warm", "up"] * 5000]


def grown(tokens: int = 38_000_000) -> ll.Corpus:
    """Copies of the default corpus. In each, a third of the rarer words are new, so the vocabulary grows
    about as the square root of the text, as real ones do."""
    corpus, rng = ll.load_corpus(), np.random.default_rng(0)
    words, copies = list(corpus.vocabulary.words), -(-tokens // len(corpus))
    ids = np.empty((copies, len(corpus)), np.int32)
    for copy in range(copies):
        new_id = np.arange(len(corpus.vocabulary), dtype=np.int32)
        renamed = 5000 + np.flatnonzero(rng.random(len(new_id) - 5000) < (copy > 0) / 3)
        new_id[renamed] = len(words) + np.arange(len(renamed))
        words += [f"{words[old]}{copy}x" for old in renamed]
        ids[copy] = new_id[corpus.ids]
    starts = (corpus.offsets[:-1] + len(corpus) * np.arange(copies)[:, None]).ravel()
    return ll.Corpus(words, ids.ravel(), np.append(starts, ids.size))


def nanoseconds(method: str, settings: dict[str, int], large: bool = False) -> float:
    """For one token in one epoch, after compilation, with everything else that the call does shared out."""
    train, corpus = getattr(ll, f"train_{method}"), grown() if large else ll.load_corpus()
    if method != "svd":
        train(ll.Corpus.from_sentences(TINY), **settings)
    return 1e9 * train(corpus, **settings).info["seconds"] / len(corpus) / settings.get("epochs", 1)


def threads() -> None:
    print_head("method", "ns a token, 1 thread", "2 threads", "gain: median (range)")
    for method in METHODS:
        settings = [{"epochs": 15 if method == "glove" else 5, "threads": n} for n in (1, 2)]
        one, two = np.transpose([[alone(nanoseconds, method, s)[0] for s in settings] for _ in range(3)])
        low, gain, high = np.percentile(one / two, [0, 50, 100])
        print_row(
            method, f"{np.median(one):.0f}", f"{np.median(two):.0f}", f"{gain:.2f} ({low:.2f}-{high:.2f})"
        )


def dimensions() -> None:
    dims = [50, 100, 101, 300]
    print_head("ns a token", *[f"d = {dim}" for dim in dims])
    for method in METHODS:
        runs = [alone(nanoseconds, method, {"epochs": 2, "threads": 2, "dim": dim})[0] for dim in dims]
        print_row(method, *[f"{time:.0f}" for time in runs])


def first_call(method: str, cache: str) -> float:
    os.environ["NUMBA_CACHE_DIR"] = cache
    started = time.perf_counter()
    getattr(ll, f"train_{method}")(ll.Corpus.from_sentences(TINY))
    return time.perf_counter() - started


def start() -> None:
    print_head("method", "first call with imports, cold (s)", "warm (s)")
    for method in METHODS:
        with tempfile.TemporaryDirectory() as cache:
            print_row(method, *[f"{alone(first_call, method, cache)[0]:.1f}" for _ in range(2)])


def corpus() -> None:
    print(f"\nLarge: {grown()}")
    print_head("method", "ns a token, default corpus", "large", "ratio", "peak MB, large")
    for method in [*METHODS, "svd"]:
        settings = {} if method == "svd" else {"epochs": 2, "threads": 2}
        (small, _), (large, peak) = (alone(nanoseconds, method, settings, large) for large in (False, True))
        print_row(method, f"{small:.0f}", f"{large:.0f}", f"{large / small:.2f}", f"{peak:.0f}")


def read(path: Path) -> tuple[str, float]:
    started = time.perf_counter()
    result = ll.Corpus.from_file(path) if path.stem == "corpus" else ll.WordVectors.load(path)
    return repr(result), time.perf_counter() - started


def files() -> None:
    print_head("file", "holds", "seconds", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("corpus.txt", "vectors.txt", "vectors.bin", "vectors.npz")]
        grown().save(paths[0])
        paths[0].write_bytes(paths[0].read_bytes().replace(b"\n", b" "))  # the worst case: a single line
        matrix = np.random.default_rng(0).normal(size=(400_000, 100))
        for path in paths[1:]:
            ll.WordVectors([f"word{n}" for n in range(len(matrix))], matrix).save(path)
        for path in paths:
            (holds, seconds), peak = alone(read, path)
            print_row(path.name, holds, f"{seconds:.1f}", f"{peak:.0f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (threads, dimensions, start, corpus, files)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
