"""A gradebook's export, with one column filled in and all else as it came."""

import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

from lecturetools.grading.downloads import CANVAS, MOODLE, Student
from lecturetools.grading.table import Row, Table, number

_ID_HEADING = re.compile(
    r"(?i)(\b|_)(id|number|username|login|identifier|student)(\b|_)|(user|student)id|学号"
)
# What Canvas and Blackboard add to an assignment's name: "hw2 (4711)", "hw2 [Total Pts: 12 Score] |4711".
_DECORATION = re.compile(r"\s*(\(\d+\)|\[[^\]]*\]\s*\|\d+|\|\d+)$")


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


class Roster:
    def __init__(self, path: Path, column: str) -> None:
        def matching(names: list[str]) -> list[int]:
            exact = [n for n, name in enumerate(names) if name == column]
            bare = [{_plain(name), _DECORATION.sub("", _plain(name))} for name in names]
            return exact or [n for n, forms in enumerate(bare) if _plain(column) in forms]

        self._table = Table.read(path, lambda names: bool(matching(names)), f"a column {column!r}")
        self.path, self._headings = path, self._table.header.texts
        self._column, *others = found = matching(self._headings)
        if others:
            names = " and ".join(repr(self._headings[n]) for n in found)
            raise ValueError(
                f"In {path}, {column!r} could be {names}. Give --column a name that one alone has."
            )
        if _plain(column) in ("id", "identifier", "username", "student", "sis user id", "sis login id"):
            raise ValueError(f"{column!r} says who each student is. Give --column the one for the marks.")

    def _columns(self, *headings: str) -> list[int]:
        return [n for n, heading in enumerate(self._headings) if _plain(heading) in headings]

    def _rows_of(self, student: Student) -> list[Row]:
        rows, wanted = self._table.rows, {_plain(each) for each in student.ids}
        if student.system == CANVAS:  # another student's SIS id may be the same number
            return [row for row in rows if any(row.at(n) in wanted for n in self._columns("id"))]
        if student.system == MOODLE:  # "Participant 17", in the site's language
            (column, *_), pattern = self._columns("identifier") or [0], rf"[^\d@]+{student.ids[0]}"
            return [row for row in rows if re.fullmatch(pattern, row.at(column))]
        every = [n for n in range(len(self._headings)) if n != self._column]
        columns = (self._columns("username") if student.system else []) or every
        # A number counts only in a column of ids, for elsewhere it could be a mark or a section.
        of_ids = [n for n in columns if _ID_HEADING.search(self._headings[n])] or columns[:1]
        return [
            row
            for row in rows
            if any(_plain(row.at(n)) in wanted and (n in of_ids or not row.at(n).isdigit()) for n in columns)
        ]

    def says_late(self, student: Student) -> bool:
        """Moodle's file names do not show lateness, but its worksheet does."""
        rows = self._rows_of(student)
        return len(rows) == 1 and any(re.search(r"\blate\b", rows[0].at(n)) for n in self._columns("status"))

    def _decimal_mark(self) -> str:
        cells = (text for row in self._table.rows for text in row.texts)
        marks = Counter(match[1] for text in cells if (match := re.fullmatch(r"-?\d+([.,])\d+", text)))
        return marks.most_common(1)[0][0] if marks else "," if self._table.separator == ";" else "."

    def filled(self, totals: list[tuple[Student, float | None]]) -> tuple[bytes, list[str]]:
        """The file to import, and each student whom it leaves out, with the reason."""
        problems, claims = [], defaultdict(list)
        for student, total in totals:
            rows = self._rows_of(student)
            if len(rows) > 1:
                lines = ", ".join(str(row.line) for row in rows)
                problems.append(f"{student.name} is ambiguous: it matches lines {lines} of the roster.")
            elif not rows:
                problems.append(f"{student.name} matches no row of the roster.")
            elif total is None:
                problems.append(f"{student.name} has nothing that could be graded, and is left blank.")
            else:
                claims[rows[0].line].append((student.name, total))
        values, mark = {}, self._decimal_mark()
        for line, claimed in claims.items():
            if len(claimed) == 1:
                values[line] = number(claimed[0][1]).replace(".", mark)
            else:
                names = " and ".join(name for name, _ in claimed)
                problems.append(f"{names} are ambiguous: each matches line {line} of the roster.")
        return self._table.filled(self._column, values), problems
