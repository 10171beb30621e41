"""The cache folder, shared safely between kernels."""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from platformdirs import user_cache_path

from lecturelib._support.notices import warn

CORPUS_VERSION = 1  # raise it when a built-in corpus changes, so that cached copies and models are rebuilt

Item = TypeVar("Item")


class UnwritableError(PermissionError):
    """The cache folder is read-only, or cannot be made."""


def home() -> Path:
    chosen = os.environ.get("LECTURELIB_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_cache_path("lecturelib", appauthor=False)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Hold the right to write `path`. The system frees the lock if the process dies."""
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    # Not tempfile, which on Windows retries for hours in a folder that refuses it.
    probe = path.with_name(f".{uuid.uuid4().hex}.probe")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
        lock.acquire()
    except OSError as error:
        raise UnwritableError(
            f"Cannot write to the cache folder {home()} ({error.strerror}). "
            "Set LECTURELIB_HOME to a folder that you can write to."
        ) from None
    try:
        yield
    finally:
        lock.release()


def cached(name: str, read: Callable[[Path], Item], build: Callable[[Path], None]) -> Item:
    """Read an entry of the cache, building it first if it is missing or damaged."""
    path = home() / name
    # A damaged file can raise almost anything. A fault in `read` itself still shows, at the last read.
    with suppress(Exception):
        return read(path)
    with writing(path):
        with suppress(Exception):
            return read(path)  # another kernel built it while this one waited
        build(path)
        return read(path)


def remembered(
    name: str, read: Callable[[Path], Item], make: Callable[[], Item], write: Callable[[Item, Path], None]
) -> Item:
    """As `cached`, for what needs no network: if it cannot be stored, it is made again each time."""
    made: list[Item] = []

    def build(path: Path) -> None:
        made.append(make())
        write(made[0], path)

    try:
        return cached(name, read, build)
    except UnwritableError:  # as a shared cache is meant to be
        return made[0] if made else make()
    except OSError as error:
        if not made:
            raise
        warn(f"{error} The result was not stored, and will be made again next time.")
        return made[0]
