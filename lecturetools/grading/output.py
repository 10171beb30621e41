"""The folder of results. A file that another program holds open stops no other from being written."""

import contextlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from lecturetools.grading import marks
from lecturetools.grading.marking import Grade
from lecturetools.grading.master import COLUMNS
from lecturetools.grading.sheet import Sheet, unused
from lecturetools.grading.table import number
from lecturetools.outputs import Folder, as_text, csv_bytes

_SHEET = ".sheet"  # names the sheet that the folder's results and marks belong to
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
        names[student] = f"feedback/{name}.html"
    return names


def _sheet_of(folder: Path) -> str | None:
    path = folder / _SHEET
    return path.read_text(encoding="utf-8") if path.is_file() else None


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder, self.marks = folder, folder / "marks.csv"
        self.failures: list[str] = []
        self._files = Folder(folder, ".lecturelib-grade.json")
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

    def check(self, sheet: Sheet, students: Iterable[str], used: Path | None, with_roster: bool) -> None:
        """Stop if the results would replace a user's file, or take in the marks of another sheet."""
        if (other := _sheet_of(self.folder)) not in (None, sheet.name):
            raise ValueError(f"{self.folder} holds the results of {other}. Give {sheet.name} a new --out.")
        if (
            used
            and used.name == self.marks.name
            and (other := _sheet_of(used.parent)) not in (None, sheet.name)
        ):
            raise ValueError(f"{used} holds the marks of {other}, not of {sheet.name}.")
        names = ["grades.csv", "summary.html", "written.html", *["roster.csv"] * with_roster]
        self._files.check([*names, *page_names(students).values()])

    def save(self, name: str, content: bytes) -> None:
        path = self.folder / name
        spare = path.with_stem(f"{path.stem}-new").relative_to(self.folder).as_posix()
        try:
            self._files.write(name, content)
        except (PermissionError, FileExistsError):  # it was opened or changed while the class was graded
            self._files.write(spare, content)
            self.failures.append(
                f"{path} is out of date: it cannot be replaced, and may be open in Excel or another program. "
                f"The new one is {spare}. Close the old one, and grade again."
            )
        else:
            if path.suffix == ".csv":
                self._files.remove(spare)

    def save_page(self, name: str, pieces: Iterable[str]) -> None:
        self.save(name, "".join(pieces).encode(errors="backslashreplace"))

    def save_grades(self, sheet: Sheet, grades: list[Grade]) -> None:
        self.save(_SHEET, sheet.name.encode())
        from_a_system = any(each.student.system for each in grades)
        added = ["total", *["late", "attempts", "counted"] * from_a_system]
        rows: list[list[object]] = [
            [*COLUMNS, *sheet.questions, *(unused(x, sheet.questions) for x in added)]
        ]
        for each in grades:
            student, work = each.student, each.submission
            row = [as_text(student.name), number(work.score), number(sum(sheet.points.values())), each.status]
            extra = ["late" * student.late, student.attempts, as_text(work.file.name)] * from_a_system
            rows.append([*row, *map(number, [*work.marks.values(), each.total]), *extra])
        self.save("grades.csv", csv_bytes(rows))

    def save_marks(self, sheet: Sheet, grades: list[Grade], used: Path | None) -> None:
        if used and used.resolve() != self.marks.resolve():
            self._pointer.write_text(str(used.resolve()), encoding="utf-8")
        else:
            self._pointer.unlink(missing_ok=True)
        rows = []
        for each in grades:
            questions = list(sheet.written) or marks.adjustments(sheet)[:1]
            questions += [marks.review_row(sheet)] * (each.status != "ok")
            rows += [[as_text(each.student.name), name, "", ""] for name in questions]
        with contextlib.suppress(OSError):  # once it is changed or open, it is the instructor's
            self._files.write(self.marks.name, csv_bytes([marks.HEADER, *rows]))

    def save_feedback(self, grades: dict[str, Grade], page: Callable[[Grade], Iterable[str]]) -> None:
        """Pages that no longer apply go first, since a new name may differ from one in letter case alone."""
        names = page_names(grades)
        for name in set(self._files.written) - set(names.values()):
            if name.startswith("feedback/"):
                self._files.remove(name)
        for student, name in names.items():
            self.save_page(name, page(grades[student]))
