"""The files of a download, which may lie in folders, in a zip, or in a zip inside that."""

import contextlib
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from lecturetools.classroom.checks.checks import SUFFIX

LARGEST_FILE_MB = 100
NOTEBOOK_SUFFIX = re.compile(r"(?i)\.ipynb((-\d+)?\.(json|txt))?$")  # a browser may add the second one
_SCRIPT_SUFFIX = re.compile(r"(?i)\.py$")
NAME_THE_ENCODING = (
    "Give --zip-encoding the encoding of the computer that made the zip: gbk for simplified Chinese Windows, "
    "big5 for traditional Chinese, cp932 for Japanese, cp949 for Korean, or cp850 for western Europe."
)
_LITTER = {".ipynb_checkpoints", "__MACOSX", "__pycache__", ".git", ".DS_Store", "Thumbs.db", "desktop.ini"}


class File(NamedTuple):
    place: str  # its path within the download
    path: str  # the file on disk
    members: Sequence[str] = ()  # the way to it through zips, which are never unpacked
    for_a_build: bool = False  # then it is the .py files that are graded, and not the notebooks

    @property
    def name(self) -> str:
        return PurePosixPath(self.place).name

    @property
    def stem(self) -> str:
        return self._suffix.sub("", self.name) if self.is_gradable else PurePosixPath(self.place).stem

    @property
    def _suffix(self) -> re.Pattern:
        return _SCRIPT_SUFFIX if self.for_a_build else NOTEBOOK_SUFFIX

    @property
    def is_gradable(self) -> bool:
        return bool(self._suffix.search(self.place))

    @contextlib.contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with contextlib.ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(Path(self.path).open("rb"))
            for member in self.members:
                stream = stack.enter_context(stack.enter_context(zipfile.ZipFile(stream)).open(member))
            yield stream

    def copy_to(self, target: Path) -> None:
        """One megabyte at a time, so that a huge file never enters the grader's memory."""
        try:
            with self.open() as stream, target.open("wb") as copy:
                target.chmod(0o644)  # the worker may be another user
                for _ in range(LARGEST_FILE_MB):
                    copy.write(stream.read(10**6))
                is_whole = not stream.read(1)
        except Exception as error:  # a damaged or locked zip raises one of half a dozen kinds
            raise ValueError(f"it cannot be read: {getattr(error, 'strerror', None) or error}") from None
        if not is_whole:
            raise ValueError(f"{self.name} is too large to grade, at over {LARGEST_FILE_MB} MB")


def _is_litter(file: File) -> bool:
    return (
        bool(_LITTER.intersection(file.place.split("/")))
        or file.name.startswith(("._", ".lecturelib-"))
        or file.name.endswith(SUFFIX)
    )


def _name(entry: zipfile.ZipInfo, encoding: str | None) -> str:
    """Without the flag for UTF-8, a zip does not say how its names are encoded. macOS leaves it out too."""
    if entry.flag_bits & 0x800:
        return entry.orig_filename
    return entry.orig_filename.encode("cp437").decode(encoding or "utf-8", "replace")


def _zipped(archive: File, encoding: str | None) -> list[File]:
    with archive.open() as stream, zipfile.ZipFile(stream) as opened:
        entries = [entry for entry in opened.infolist() if not entry.is_dir()]
    places = (f"{archive.place}/{_name(entry, encoding)}".replace("\\", "/").lstrip("/") for entry in entries)
    return [
        File(place, archive.path, (*archive.members, entry.filename), archive.for_a_build)
        for place, entry in zip(places, entries, strict=True)
    ]


def _opened_up(file: File, encoding: str | None) -> list[File]:
    """The notebooks in a student's zip, or else the file itself."""
    if file.place.lower().endswith(".zip"):
        with contextlib.suppress(Exception):  # it then gets a row as a file that is no notebook
            return [x for x in _zipped(file, encoding) if x.is_gradable and not _is_litter(x)] or [file]
    return [file]


def listed(
    download: Path, ignored: Sequence[Path] = (), encoding: str | None = None, for_a_build: bool = False
) -> list[File]:
    """Every file of a folder or zip, but for litter and for whatever lies at or under an `ignored` path."""
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"There is no text encoding named {encoding!r}. {NAME_THE_ENCODING}") from None
    if download.is_dir():
        root, shunned = download.resolve(), [path.resolve() for path in ignored]
        shunned = [path for path in shunned if path.is_relative_to(root)]
        paths = (p for p in root.rglob("*") if not p.is_dir() and not any(map(p.is_relative_to, shunned)))
        files = [File(path.relative_to(root).as_posix(), str(path), (), for_a_build) for path in paths]
    else:
        try:
            files = _zipped(File("", str(download.resolve()), (), for_a_build), encoding)
        except (FileNotFoundError, zipfile.BadZipFile):
            raise ValueError(f"{download} is not a folder or a whole zip file of submissions.") from None
    found = (each for file in files if not _is_litter(file) for each in _opened_up(file, encoding))
    return sorted(file._replace(place=unicodedata.normalize("NFC", file.place)) for file in found)
