"""Finding a student's rows in a gradebook's export. A number alone never decides it for Canvas or Moodle."""

import re
import unicodedata
from collections import Counter

from lecturetools.grading.downloads import BLACKBOARD, CANVAS, MOODLE, Student
from lecturetools.grading.table import Row, Table

_ID_HEADING = re.compile(
    r"(?i)(\b|_)(id|number|username|login|identifier|student)(\b|_)|(user|student)id|学号"
)


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _letters(text: str) -> str:
    """A name as it survives in a file's name: without spaces, punctuation or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


class Matcher:
    def __init__(self, table: Table, marks_column: int) -> None:
        self._rows, self._headings, self._marks_column = table.rows, table.header.texts, marks_column

    def columns(self, *headings: str) -> list[int]:
        return [n for n, heading in enumerate(self._headings) if plain(heading) in headings]

    def rows_of(self, student: Student) -> list[Row]:
        if student.system == MOODLE:
            return self.group_of(student) or self.confirmed(student)
        if student.system == CANVAS:  # or else the file's name only looks like one of Canvas's
            return self.confirmed(student) or self._by_parts(student)
        every = [n for n in range(len(self._headings)) if n != self._marks_column]
        columns = (self.columns("username") if student.system == BLACKBOARD else []) or every
        # A number counts only in a column of ids, for elsewhere it could be a mark or a section.
        of_ids = [n for n in columns if _ID_HEADING.search(self._headings[n])] or columns[:1]
        wanted = {plain(each) for each in student.ids}
        return [
            row
            for row in self._rows
            if any(plain(row.at(n)) in wanted and (n in of_ids or not row.at(n).isdigit()) for n in columns)
        ] or self._by_parts(student)

    def with_number(self, student: Student) -> list[Row]:
        """The rows that have the number which Canvas or Moodle put in the file's name."""
        if student.system == CANVAS:  # another student's SIS id may be the same number
            return [row for row in self._rows if any(row.at(n) == student.ids[0] for n in self.columns("id"))]
        if student.system == MOODLE:  # "Participant 17", in the site's language
            (column, *_), pattern = self.columns("identifier") or [0], rf"[^\d@]+{student.ids[0]}"
            return [row for row in self._rows if re.fullmatch(pattern, row.at(column))]
        return []

    def confirmed(self, student: Student) -> list[Row]:
        """The rows that have both the number and the name."""
        has_name = self._has_canvas_name if student.system == CANVAS else self._has_moodle_name
        return [row for row in self.with_number(student) if has_name(row, student)]

    def _has_canvas_name(self, row: Row, student: Student) -> bool:
        """Canvas writes "Doe, Jo" as doejo. An export may have the names in the other order."""
        columns = self.columns("student") or range(self.columns("id")[0])
        name, whole = _letters(student.given_name), " ".join(map(row.at, columns))
        spellings = [_letters(x) for x in (whole, whole.encode("ascii", "ignore").decode())]
        return bool(name) and any(x.startswith(name) or sorted(x) == sorted(name) for x in spellings)

    def _has_moodle_name(self, row: Row, student: Student) -> bool:
        """Under blind marking, the folder is named after the identifier: "Participant"."""
        words = {_letters(word) for word in re.split(r"[\s_-]+", student.given_name)}
        full_name = {_letters(word) for word in re.split(r"[\s_-]+", row.at(1))} - {""}
        return _letters(student.name) == _letters(row.at(0)) or (bool(full_name) and full_name <= words)

    def group_of(self, student: Student) -> list[Row]:
        """In a Moodle group assignment the folder has the group's name, and so has each member's row."""
        name = _letters(student.given_name)
        columns = self.columns("group") or range(2, self._marks_column)  # in another language
        if student.system != MOODLE or not name:
            return []
        return [row for row in self._rows if any(_letters(row.at(n)) == name for n in columns)]

    def _by_parts(self, student: Student) -> list[Row]:
        """A file such as NAME_CLASS_ID_hw2 belongs to the row that has both its name and its id."""
        parts = {_letters(part) for part in re.split(r"[_+-]", student.files[0].stem)} - {""}
        of_ids = [n for n, heading in enumerate(self._headings) if _ID_HEADING.search(heading)]
        names = {part for part in parts if part.isalpha()}
        cells = Counter(text for row in self._rows for text in {*map(_letters, row.texts)})
        own = {name for name in names if len(name) > 1 and cells[name] == 1}  # and not a section's name
        return [
            row
            for row in self._rows
            if any(_letters(row.at(n)) in parts - names for n in of_ids)
            and any(_letters(text) in own for text in row.texts)
        ]
