"""Private copies of the few rows that every step writes, so that threads do not fight over them."""

from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue

import numpy as np

from lecturetools.training.compiled.rows import Table

HOT = 512


def spare_rows(threads: int) -> int:
    return HOT * threads if threads > 1 else 0


class HotRows:
    """`lists[offsets[w]:offsets[w + 1]]` are the rows that word w uses. The table ends with `spare_rows`.

    A job works on its own copy of the HOT busiest rows, and then adds its share of the change: 1 / threads.
    The whole change would overshoot, since each thread by itself takes such a row most of the way.
    """

    def __init__(self, table: Table, offsets: np.ndarray, lists: np.ndarray, seen: np.ndarray, threads: int):
        self._values, self._threads = table.values, threads
        busiest = np.argsort(-np.bincount(lists, np.repeat(seen, np.diff(offsets))), kind="stable")
        self._hot = busiest[: min(HOT, len(busiest) // 32) if threads > 1 else 0]
        self._free: SimpleQueue[tuple[np.ndarray, np.ndarray]] = SimpleQueue()
        for thread in range(threads):
            moved = np.arange(len(table.values), dtype=np.int32)
            moved[self._hot] = len(moved) - 1 - thread * HOT - np.arange(len(self._hot))
            self._free.put((moved[self._hot], moved[lists]))

    @contextmanager
    def own_lists(self) -> Iterator[np.ndarray]:
        """The lists, with each hot row replaced by a copy that no other thread has."""
        copies, lists = self._free.get()
        self._values[copies] = before = self._values[self._hot]
        try:
            yield lists
            self._values[self._hot] += (self._values[copies] - before) / self._threads
        finally:
            self._free.put((copies, lists))
