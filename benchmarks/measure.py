"""Running one measurement in a process of its own, so that its peak memory is its own too."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, wait
from contextlib import suppress
from multiprocessing import get_context
from typing import Any

import psutil


def peak_mb(future: Future, processes: Callable[[], list[psutil.Process]]) -> float:
    """The most resident memory that the processes hold together until `future` is done, sampled."""
    peak = 0
    while not wait([future], timeout=0.02).done:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(process.memory_info().rss for process in processes()))
    return peak / 1e6


def alone(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The function's result, and the peak memory of the process that ran it."""
    os.environ["TQDM_DISABLE"] = "1"
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        process = psutil.Process(pool.submit(os.getpid).result())
        peak = peak_mb(
            future := pool.submit(function, *arguments), lambda: [process, *process.children(True)]
        )
        return future.result(), peak


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))
