"""Running an epoch as many short jobs: on several threads, with a progress bar, and open to Ctrl-C."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from lecturelib._support.progress import progress_bar

# A job does a few milliseconds of training. It returns its summed loss and the number of examples.
Job = Callable[[], tuple[float, int]]


def slices(length: int, cost_of_one: int) -> list[tuple[int, int]]:
    """Cut an epoch so finely that Ctrl-C is answered at once. The cost is in multiplications."""
    parts = min(length, max(32, length * cost_of_one // 50_000_000))
    return list(pairwise(np.linspace(0, length, parts + 1).astype(int).tolist()))


def run_epochs(
    name: str, rounds_of: Callable[[int], list[list[Job]]], epochs: int, threads: int
) -> list[float]:
    """Run each epoch's rounds in turn, and return each epoch's mean loss.

    The jobs of a round run side by side without locks. Where they share rows, only one thread gives the
    same result every time.
    """
    history: list[float] = []
    pool = ThreadPoolExecutor(threads)

    def results(rounds: list[list[Job]]) -> Iterator[tuple[float, int]]:
        if not history:
            yield rounds[0].pop(0)()  # the first call compiles, and only this thread can be interrupted
        for jobs in rounds:
            yield from (map if threads == 1 else pool.map)(lambda job: job(), jobs)

    try:
        with progress_bar(f"Training {name}", epochs) as bar:
            for epoch in range(epochs):
                rounds = rounds_of(epoch)
                total, examples, jobs = 0.0, 0, sum(map(len, rounds))
                for done, (loss, count) in enumerate(results(rounds), 1):
                    total, examples = total + loss, examples + count
                    bar.update(epoch + done / jobs - bar.n)
                if examples:
                    history.append(total / examples)
                    bar.set_postfix_str(f"loss {history[-1]:.3f}", refresh=False)
    finally:
        pool.shutdown(cancel_futures=True)
    return history
