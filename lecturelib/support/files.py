"""Reading text and writing files, with errors that say what to do."""

import codecs
import gzip
import os
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

PathLike = str | os.PathLike[str]
CUT_SHORT = "The download or copy may be cut short: fetch the file again."


@contextmanager
def opened(path: PathLike, encoding: str | None = None, advice: str = "") -> Iterator[IO]:
    """A file to read, unpacked on the way if its name ends in .gz: text in `encoding`, or else bytes."""
    opener: Any = gzip.open if Path(path).suffix.lower() == ".gz" else open
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"There is no text encoding named {encoding!r}. Try utf-8 or gb18030.") from None
    try:
        with opener(path, "rt" if encoding else "rb", encoding=encoding) as file:
            yield file
    except UnicodeError:
        name = "UTF-8" if encoding == "utf-8-sig" else encoding
        raise ValueError(f"{path} is not {name} text. Save it as UTF-8{advice}.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise ValueError(f"{path} is not a whole gzip file. {CUT_SHORT}") from None


def read_lines(path: PathLike, encoding: str = "utf-8-sig", advice: str = "") -> Iterator[str]:
    """Stream a text file's lines, without their line ends."""
    with opened(path, encoding, advice) as file:
        for line in file:
            yield line.rstrip("\n")


def check_destination(path: PathLike) -> None:
    """Refuse a path at which no file can be made."""
    path = Path(path)
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give a file name.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a scratch path that takes the place of `path` only once the block has succeeded."""
    check_destination(path)
    target = Path(path).resolve()
    scratch = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
        scratch.replace(target)
    except OSError as error:
        raise type(error)(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        if scratch.exists():
            scratch.unlink()


def write_whole(path: Path, content: bytes) -> None:
    """Write all of a file or none of it, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(content)
