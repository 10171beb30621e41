"""How near the skip-gram kernel comes to this machine's limits, on one thread with default settings.

    python benchmarks/limit.py

Arithmetic: a term takes three multiply-adds for each dimension, one in its score and one in each gradient.
Memory: a window reads and writes its rows, which is timed with the rest of the work left out.
"""

import timeit
from collections.abc import Callable

import numpy as np
from measure import print_head, print_row

import lecturelib as ll
from lecturelib.models.huffman import NO_PATHS
from lecturelib.models.windows import keep_probabilities
from lecturetools.training.compiled import kernels, sampling
from lecturetools.training.compiled.logistic import workspace
from lecturetools.training.compiled.rows import (
    LANES,
    Table,
    compiled,
    empty_table,
    load,
    prefetch,
    store,
    table_of,
)

DIM, WINDOW, NEGATIVES = 100, 5, 5
# Blocks in each of two rows: enough to keep the units busy, and few enough for AVX2's registers.
CHAINS = 6


@compiled
def multiply_adds(table: Table, rounds: int, factor: np.float32) -> None:
    a, b = load(table, 0), load(table, 1)
    for _ in range(rounds):
        a = factor * a + b
        b = factor * b + a
    store(table, 0, a + b)


@compiled
def move_rows(V: Table, U: Table, stream: np.ndarray, windows: np.ndarray, noise: np.ndarray) -> None:
    nudge = load(V, 0)
    for w in range(len(windows) - 1):
        prefetch(V, stream[windows[w + 1, 2]])
        prefetch(U, stream[windows[w + 1, 1]])
        for k in noise[kernels.draw_of(w + 1)]:
            prefetch(U, k)
        for t in range(windows[w, 0], windows[w, 2] + 1):
            table = U if t == windows[w, 1] else V
            store(table, stream[t], load(table, stream[t]) + nudge)
        for k in noise[kernels.draw_of(w)]:
            store(U, k, load(U, k) + nudge)


def best(function: Callable, *arguments: object) -> float:
    return min(timeit.repeat(lambda: function(*arguments), number=1, repeat=5))


if __name__ == "__main__":
    corpus = ll.load_corpus()
    counts = corpus.vocabulary.counts
    keep = keep_probabilities(counts, 1e-4)
    stream = sampling.subsampled_stream(corpus.ids, corpus.offsets, keep, 0)
    windows = sampling.draw_windows(stream, 0, len(stream), WINDOW, 1)
    noise = sampling.draw_noise(
        sampling.noise_table(counts, 0.75), kernels.draws_for(len(windows)), NEGATIVES, 2
    )
    V, U = map(table_of, np.random.default_rng(0).normal(0, 0.1, (2, len(counts), DIM)))
    work = workspace(2 * WINDOW, 1, DIM)
    terms = kernels.skipgram_steps(V, U, stream, windows, noise, NO_PATHS, work, 0.01)[1] * (NEGATIVES + 1)

    rounds = 10**7
    seconds = best(multiply_adds, empty_table(2, CHAINS * LANES), rounds, np.float32(0.5))
    peak = rounds * 2 * CHAINS * LANES / seconds
    times = {
        "the kernel": best(kernels.skipgram_steps, V, U, stream, windows, noise, NO_PATHS, work, 0.01),
        "the kernel on 32 words, all in the nearest cache": best(
            kernels.skipgram_steps, V, U, stream % 32, windows, noise % 32, NO_PATHS, work, 0.01
        ),
        "arithmetic alone, at the peak": 3 * DIM * terms / peak,
        "moving the rows alone": best(move_rows, V, U, stream, windows, noise),
    }
    rows = (windows[:, 2] - windows[:, 0]).mean() + 1 + NEGATIVES
    print(f"Peak: {peak / 1e9:.0f} billion multiply-adds a second.")
    print(f"A window has {terms / len(windows):.1f} terms, on {rows:.1f} rows of {V.values[0].nbytes} bytes.")
    print_head("", "ns a window", "share of the kernel's time")
    for name, seconds in times.items():
        print_row(name, f"{1e9 * seconds / len(windows):.0f}", f"{seconds / times['the kernel']:.0%}")
