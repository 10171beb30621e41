"""The files of a download, which may lie in folders, in a zip, or in a zip inside that."""

import contextlib
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from lecturetools.classroom.checks.checks import SUFFIX

LARGEST_FILE_MB = 100
_LITTER = {".ipynb_checkpoints", "__MACOSX", "__pycache__", ".git", ".DS_Store", "Thumbs.db", "desktop.ini"}


class File(NamedTuple):
    place: str  # its path within the download
    path: str  # the file on disk
    members: Sequence[str] = ()  # the way to it through zips, which are never unpacked

    @property
    def name(self) -> str:
        return PurePosixPath(self.place).name

    @property
    def is_notebook(self) -> bool:
        return self.place.lower().endswith(".ipynb")

    @contextlib.contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with contextlib.ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(Path(self.path).open("rb"))
            for member in self.members:
                stream = stack.enter_context(stack.enter_context(zipfile.ZipFile(stream)).open(member))
            yield stream

    def read(self) -> bytes:
        try:
            with self.open() as stream:
                content = stream.read(LARGEST_FILE_MB * 10**6 + 1)
        except Exception as error:  # a damaged or locked zip raises one of half a dozen kinds
            raise ValueError(f"it cannot be read: {getattr(error, 'strerror', None) or error}") from None
        if len(content) > LARGEST_FILE_MB * 10**6:
            raise ValueError(f"{self.name} is too large to grade, at over {LARGEST_FILE_MB} MB")
        return content


def _is_litter(file: File) -> bool:
    return (
        bool(_LITTER.intersection(file.place.split("/")))
        or file.name[:2] == "._"
        or file.name.endswith(SUFFIX)
    )


def _name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without setting the flag that says so."""
    with contextlib.suppress(UnicodeError):
        if not entry.flag_bits & 0x800:
            return entry.filename.encode("cp437").decode("utf-8")
    return entry.filename


def _zipped(archive: File) -> list[File]:
    with archive.open() as stream, zipfile.ZipFile(stream) as opened:
        entries = [entry for entry in opened.infolist() if not entry.is_dir()]
    places = (f"{archive.place}/{_name(entry)}".replace("\\", "/").lstrip("/") for entry in entries)
    return [
        File(place, archive.path, (*archive.members, entry.filename))
        for place, entry in zip(places, entries, strict=True)
    ]


def _opened_up(file: File) -> list[File]:
    """The notebooks in a student's zip, or else the file itself."""
    if file.place.lower().endswith(".zip"):
        with contextlib.suppress(Exception):  # it then gets a row as a file that is no notebook
            return [each for each in _zipped(file) if each.is_notebook and not _is_litter(each)] or [file]
    return [file]


def listed(download: Path, ignored: Sequence[Path] = ()) -> list[File]:
    """Every file of a folder or zip, but for litter and for whatever lies at or under an `ignored` path."""
    if download.is_dir():
        root, shunned = download.resolve(), [path.resolve() for path in ignored]
        shunned = [path for path in shunned if path.is_relative_to(root)]
        paths = (p for p in root.rglob("*") if not p.is_dir() and not any(map(p.is_relative_to, shunned)))
        files = [File(path.relative_to(root).as_posix(), str(path)) for path in paths]
    else:
        try:
            files = _zipped(File("", str(download.resolve())))
        except (FileNotFoundError, zipfile.BadZipFile):
            raise ValueError(f"{download} is not a folder or a whole zip file of submissions.") from None
    found = (each for file in files if not _is_litter(file) for each in _opened_up(file))
    return sorted(file._replace(place=unicodedata.normalize("NFC", file.place)) for file in found)
