"""The one rule for every command that writes files.

A command replaces only a file that it wrote itself and that has not changed since (`Folder`), or a file of
the right kind that the user named (`check_file`). It never replaces a read-only file. Each command checks
before it starts its work, and the check also finds a place that cannot be written to.
"""

import csv
import io
import json
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from lecturelib._support.files import check_destination, write_whole


def check_writable(path: Path) -> None:
    """Refuse a path at which no file can be written, even after making its folders. It leaves no trace."""
    if path.exists():
        check_destination(path)
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Name a folder.")
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"A full disk refuses even this.")
    except OSError as error:
        raise type(error)(f"Cannot write in {folder}: {error.strerror}. Choose another place.") from None


def check_file(path: Path, kind: str, is_of_kind: Callable[[Path], object]) -> None:
    """Check a single output that the user named, such as `--out vectors.npz`. Write it with `replacing`.

    If a file with some content is there, `is_of_kind(path)` must be true. It may raise an error instead of
    returning false. `kind` is for the message, as in "a file of word vectors".
    """
    check_destination(path)
    check_writable(path)
    if not path.exists() or path.stat().st_size == 0:
        return
    with suppress(Exception):  # each reader fails in its own way on a file of another kind
        if is_of_kind(path):
            return
    raise FileExistsError(f"{path} is not {kind}, so it was not replaced. Move it, or choose another name.")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + cell


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    csv.writer(table := io.StringIO()).writerows(rows)
    return table.getvalue().encode("utf-8-sig", "backslashreplace")  # without the mark, Excel guesses


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


class Folder:
    """A folder of outputs, which may also hold the user's own files. Names are relative, with "/".

        out = Folder(path, ".lecturelib-grade.json")  # each command has a record of its own
        out.check(["grades.csv", "feedback/ann.html"])  # before the work: it writes nothing
        ...
        out.write("grades.csv", content)
        if out.is_free("marks.csv"):  # a form: once the user has filled it in, it is theirs
            out.write("marks.csv", blank_form)

    The record is a JSON file in the folder. It maps each name to the SHA-256 digests that the file may have.
    """

    def __init__(self, path: Path, record: str) -> None:
        self.path, self._record = path, path / record
        check_writable(self._record)
        self._digests: dict[str, list[str]] = {}
        if self._record.exists():
            try:
                recorded = {name: list(x) for name, x in json.loads(self._record.read_bytes()).items()}
            except (AttributeError, TypeError, ValueError):
                raise ValueError(f"{self._record} is damaged. Name a new folder.") from None
            inside = [name for name in recorded if (path / name).resolve().is_relative_to(path.resolve())]
            self._digests = {name: recorded[name] for name in inside}

    @property
    def written(self) -> list[str]:
        """The names that this run and earlier runs have written, and have not removed."""
        return list(self._digests)

    def is_free(self, name: str) -> bool:
        """Whether no file has this name, or the command wrote the file and it has not changed since."""
        path = self.path / name
        if not path.is_file():
            return not path.exists()
        # Where letter case is ignored, the file may be recorded under another spelling.
        spellings = [other for other in self._digests if other.casefold() == name.casefold()]
        return any(_digest(path) in self._digests[other] for other in spellings)

    def check(self, files: Iterable[str] | Mapping[str, bytes]) -> None:
        """Raise an error unless all these can be written. Given their contents, an equal file passes too."""
        for name in files:
            path = self.path / name
            if isinstance(files, Mapping) and path.is_file() and path.read_bytes() == files[name]:
                continue
            check_writable(path)
            if self.is_free(name):
                continue
            if name in self._digests:
                reason = "has been changed since this command wrote it"
            else:
                reason = "is already there, and this command has no record of writing it"
            raise FileExistsError(
                f"{path} {reason}, so it was not replaced. Move it, or name another folder."
            )

    def write(self, name: str, content: bytes) -> None:
        """Write all of a file or none of it. It checks again, since the user may have saved it meanwhile."""
        self.check({name: content})
        path = self.path / name
        before = [_digest(path)] if path.exists() else []
        digest = sha256(content).hexdigest()
        # Both digests are recorded first, so that a run which is cut short leaves no file unrecorded.
        self._note(name, sorted({*before, digest}))
        if before != [digest]:
            write_whole(path, content)

    def remove(self, name: str) -> None:
        """Delete an output that is no longer wanted. If the user has changed or protected it, it stays."""
        path = self.path / name
        with suppress(OSError):
            if name in self._digests and self.is_free(name):
                check_writable(path)
                path.unlink(missing_ok=True)
                self._note(name, [])
                for folder in list(Path(name).parents)[:-1]:
                    (self.path / folder).rmdir()  # only an empty folder goes

    def _note(self, name: str, digests: list[str]) -> None:
        if self._digests.get(name) != digests:
            self._digests = {other: x for other, x in (self._digests | {name: digests}).items() if x}
            write_whole(self._record, json.dumps(self._digests, indent=0).encode())
