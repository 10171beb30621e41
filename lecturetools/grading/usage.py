"""What a worker is using: processor time, memory, threads and disk."""

import contextlib
import math
import os
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from lecturetools.grading.confinement import SCRATCH_MB

_SMALLEST_FILE = 50_000  # bytes that even an empty file counts for, so that their number is limited too


class Family:
    """A process and its descendants. On Windows a virtual environment's Python is itself two processes."""

    def __init__(self, process: psutil.Popen) -> None:
        self._process, self._searched = process, time.monotonic()
        self._seconds: dict[psutil.Process, float] = {process: 0}

    def _search(self) -> None:
        self._searched = time.monotonic()
        with contextlib.suppress(psutil.Error):
            for child in self._process.children(recursive=True):
                self._seconds.setdefault(child, 0)

    def usage(self) -> tuple[float, float, int]:
        """CPU seconds so far, and the megabytes and threads in use now."""
        if time.monotonic() - self._searched > 0.25:  # it reads the whole process table
            self._search()
        memory = threads = 0
        for member in self._seconds:
            with contextlib.suppress(psutil.Error):
                self._seconds[member] = sum(member.cpu_times()[:2])
                memory += member.memory_info().rss
                threads += member.num_threads()
        return sum(self._seconds.values()), memory / 1e6, threads

    def kill(self) -> None:
        self._search()
        if sys.platform != "win32":  # this also reaches orphans, which no search can find
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for member in self._seconds:
            with contextlib.suppress(psutil.Error):
                member.kill()
        self._process.wait()


def _sizes(folder: str) -> Iterator[int]:
    with contextlib.suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with contextlib.suppress(FileNotFoundError):  # it has just been deleted
                yield max(entry.stat(follow_symlinks=False).st_size, _SMALLEST_FILE)
                if entry.is_dir(follow_symlinks=False):
                    yield from _sizes(entry.path)


def _deleted_sizes(scratch: Path, pid: int) -> Iterator[int]:
    """A deleted file takes up the disk for as long as it is open or mapped. Only Linux lists those."""
    with contextlib.suppress(OSError):
        held = {}
        for link in Path(f"/proc/{pid}/fd").iterdir():
            with contextlib.suppress(OSError):
                if (status := link.stat()).st_nlink == 0:
                    held[status.st_ino] = status.st_size
        for line in Path(f"/proc/{pid}/maps").read_bytes().splitlines():
            if line.endswith(b"(deleted)") and os.fsencode(scratch) in line:
                held.setdefault(int(line.split()[4]), SCRATCH_MB * 10**6)  # its size cannot be read
        yield from held.values()


def megabytes_written(scratch: Path, pid: int) -> float:
    """It stops counting at the limit. A folder that cannot be measured counts as full."""
    total = sum(_deleted_sizes(scratch, pid))
    try:
        for size in _sizes(str(scratch)):
            if (total := total + size) >= SCRATCH_MB * 10**6:
                break
    except (OSError, RecursionError):
        return math.inf
    return total / 1e6
