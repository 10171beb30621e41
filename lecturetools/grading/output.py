"""The folder of results. A file that another program holds open stops no other from being written."""

import contextlib
import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from lecturelib._support.files import replacing
from lecturetools.grading import marks
from lecturetools.grading.marking import Grade
from lecturetools.grading.master import COLUMNS
from lecturetools.grading.pages import PAGE_START
from lecturetools.grading.sheet import Sheet, unused
from lecturetools.grading.table import as_text, number

_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)")


def page_names(students: Iterable[str]) -> dict[str, str]:
    """A path for each student's page that Windows accepts, and that differs by more than letter case."""
    names: dict[str, str] = {}
    taken = set()
    for student in students:
        parts = [re.sub(r'[<>:"\\|?*\x00-\x1f\ud800-\udfff]|[. ]$', "_", part) for part in student.split("/")]
        name = "/".join("_" * bool(_DEVICE.match(part)) + (part or "_") for part in parts)
        if len(name.encode()) > 120:
            name = "_" + name.replace("/", "_").encode()[:120].decode(errors="ignore")
        while name.casefold() in taken:
            name += "+"
        taken.add(name.casefold())
        names[student] = f"{name}.html"
    return names


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    csv.writer(table := io.StringIO()).writerows(rows)
    return table.getvalue().encode("utf-8-sig", "backslashreplace")  # without the mark, Excel guesses


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder, self.marks = folder, folder / "marks.csv"
        self.failures: list[str] = []
        self._pointer = folder / ".marks-file"  # the --marks of an earlier run, if it lies elsewhere

    def marks_in_use(self) -> Path | None:
        """So that a regrade which forgets --marks loses no mark."""
        if not self._pointer.exists():
            return self.marks if marks.is_filled(self.marks) else None
        if not (path := Path(self._pointer.read_text(encoding="utf-8"))).exists():
            raise ValueError(
                f"The last run took marks from {path}, which is gone. Name the file with --marks."
            )
        return path

    def save(self, name: str, pieces: Iterable[bytes]) -> None:
        path = self.folder / name
        spare = path.with_name(f"{path.stem}-new{path.suffix}")
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = path.with_name(f".{path.name}.part")
        with scratch.open("wb") as file:
            file.writelines(pieces)
        try:
            scratch.replace(path)
        except OSError:
            while not _moved(scratch, spare):
                spare = spare.with_stem(spare.stem + "+")
            self.failures.append(
                f"{path} is out of date: it cannot be replaced, and may be open in Excel or another program. "
                f"The new one is {spare.name}. Close the old one, and put that in its place."
            )
        else:
            if path.suffix == ".csv":
                with contextlib.suppress(OSError):
                    spare.unlink()

    def save_page(self, name: str, pieces: Iterable[str]) -> None:
        self.save(name, (piece.encode(errors="backslashreplace") for piece in pieces))

    def save_grades(self, sheet: Sheet, grades: list[Grade]) -> None:
        from_a_system = any(each.student.system for each in grades)
        added = ["total", *["late", "attempts", "counted"] * from_a_system]
        rows: list[list[object]] = [
            [*COLUMNS, *sheet.questions, *(unused(x, sheet.questions) for x in added)]
        ]
        for each in grades:
            student, work = each.student, each.submission
            row = [as_text(student.name), number(work.score), number(sum(sheet.points.values())), work.status]
            extra = ["late" * student.late, student.attempts, as_text(work.file.name)] * from_a_system
            rows.append([*row, *map(number, [*work.marks.values(), each.total]), *extra])
        self.save("grades.csv", [_csv(rows)])

    def save_marks(self, sheet: Sheet, grades: list[Grade], used: Path | None) -> None:
        if used and used.resolve() != self.marks.resolve():
            self._pointer.write_text(str(used.resolve()), encoding="utf-8")
        else:
            self._pointer.unlink(missing_ok=True)
        if not marks.is_filled(self.marks):
            questions = list(sheet.written) or marks.adjustments(sheet)[:1]
            rows = [[as_text(each.student.name), name, "", ""] for each in grades for name in questions]
            # If it is open, someone is filling it in.
            with contextlib.suppress(OSError), replacing(self.marks) as scratch:
                scratch.write_bytes(_csv([marks.HEADER, *rows]))

    def save_feedback(self, grades: dict[str, Grade], page: Callable[[Grade], Iterable[str]]) -> None:
        """Earlier runs' pages go first, since a new name may differ from an old one in letter case alone."""
        for path in sorted((self.folder / "feedback").rglob("*"), reverse=True):
            with contextlib.suppress(OSError):
                if path.is_dir():
                    path.rmdir()
                elif path.suffix == ".html" and _is_page(path):
                    path.unlink()
        for student, name in page_names(grades).items():
            self.save_page(f"feedback/{name}", page(grades[student]))


def _moved(source: Path, target: Path) -> bool:
    try:
        source.replace(target)
    except OSError:
        if not target.exists():
            raise
        return False
    return True


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(PAGE_START)) == PAGE_START.encode()
