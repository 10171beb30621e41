"""Reading text and writing files, with errors that say what to do."""

import bz2
import codecs
import gzip
import lzma
import os
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

PathLike = str | os.PathLike[str]
CUT_SHORT = "The download or copy may be cut short: fetch the file again."
PACKERS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
ARCHIVES = (".zip", ".tar", ".tgz", ".7z", ".rar")
UNPACK_IT = "an archive. Unpack it, and name what was inside"


def plain_suffix(path: PathLike) -> str:
    """The name's suffix in lower case, or for a compressed file the suffix before that one."""
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in PACKERS else name.suffix


def opener(path: PathLike) -> Any:
    """`open`, or its like for the compression that the name's ending asks for."""
    return getattr(PACKERS.get(Path(path).suffix.lower()), "open", open)


@contextmanager
def opened(
    path: PathLike, encoding: str | None = None, advice: str = "", errors: str | None = None
) -> Iterator[IO]:
    """A file to read, unpacked on the way if need be: text in `encoding`, or else bytes."""
    if encoding and plain_suffix(path) in ARCHIVES:
        raise ValueError(f"{path} is {UNPACK_IT}.")
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"There is no text encoding named {encoding!r}. Check its spelling.") from None
    try:
        with opener(path)(path, "rt" if encoding else "rb", encoding=encoding, errors=errors) as file:
            yield file
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError) and error.reason == "unexpected end of data":
            cut = error.end - error.start
            place = f", after byte {Path(path).stat().st_size - cut:,}" if opener(path) is open else ""
            raise ValueError(f"{path} ends in the middle of a character{place}. {CUT_SHORT}") from None
        name = "UTF-8" if encoding == "utf-8-sig" else encoding
        raise ValueError(f"{path} is not {name} text. Save it as UTF-8{advice}.") from None
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        if opener(path) is open or getattr(error, "errno", None):
            raise
        raise ValueError(
            f"{path} is not a whole {PACKERS[Path(path).suffix.lower()].__name__} file. {CUT_SHORT}"
        ) from None


def read_lines(path: PathLike, encoding: str = "utf-8-sig", errors: str | None = None) -> Iterator[str]:
    """Stream a text file's lines, without their line ends."""
    with opened(path, encoding, errors=errors) as file:
        for line in file:
            yield line.rstrip("\n")


def check_destination(path: PathLike) -> None:
    """Refuse a path at which no file can be made."""
    path = Path(path)
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give a file name.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
    # The mode is read too, because an administrator has access to every file.
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(f"{path} is read-only, so it was not replaced. Choose another place.")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a scratch path that takes the place of `path` only once the block has succeeded."""
    import psutil  # here, so that the plain trainers import with NumPy alone

    check_destination(path)
    target = Path(path).resolve()
    # Not tempfile, which on Windows retries for hours in a folder that refuses it.
    # Named after the target, so that the next write can clear what a killed one left.
    stem = f".{zlib.crc32(os.fsencode(target.name)):08x}"
    for left in target.parent.glob(f"{stem}-*.part"):
        with suppress(OSError, ValueError):
            if not psutil.pid_exists(int(left.name.split("-")[1])):
                left.unlink()
    scratch = target.with_name(f"{stem}-{os.getpid()}-{uuid.uuid4().hex[:12]}.part")
    try:
        yield scratch
        scratch.replace(target)
    except OSError as error:
        # Windows will not replace a file that a program has open, and says only "Access is denied".
        held = isinstance(error, PermissionError) and target.exists() and scratch.exists()
        advice = " If another program has it open, close it there." * held
        raise type(error)(f"Cannot write {path}: {error.strerror or error}.{advice}") from None
    finally:
        if scratch.exists():
            scratch.unlink()


def write_whole(path: Path, content: bytes) -> None:
    """Write all of a file or none of it, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(content)
