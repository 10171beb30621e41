"""Benchmark files, as people and spreadsheets save them.

A file has one separator: a tab, a semicolon, a bar, a comma, or else spaces. A header that names the columns
may put them in any order, among others. Lines that start with # are comments.
"""

import csv
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lecturelib._support.files import PathLike, read_lines
from lecturelib._support.notices import warn
from lecturelib._support.text import normalize
from lecturelib.evaluation.analogy import Analogy
from lecturetools.data.columns import NO_CHOICE, Choice, named, settle
from lecturetools.scoring.pairs import Pair

_SEPARATORS = "\t;|,，"
_CHOOSE = ". If it has more columns, choose with --columns."
_HEADER_WITHIN = 10  # rows
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_WORD_COLUMNS = [rf"{x}|(word|w|term|词语?|单词)[ _]?[{x}{n}]" for n, x in enumerate("abcd", 1)]
_RATING_COLUMN = r".*(score|rating|sim|related|human|mean|相似|分).*"
_PAIR = {"first word": _WORD_COLUMNS[0], "second word": _WORD_COLUMNS[1], "rating": _RATING_COLUMN}
_ANALOGY = dict(zip("abc", _WORD_COLUMNS, strict=False)) | {"d": _WORD_COLUMNS[3] + "|target|answer|expected"}


class _Row(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        return self.filled[0].startswith("#")


def _split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _rows(path: PathLike) -> list[_Row]:
    lines = [normalize(line, lowercase=False) for line in read_lines(path)]
    sample = [line for line in lines if line.strip() and not line.lstrip().startswith("#")][:200]

    def votes(mark: str) -> float:
        # Spaces count for less, as titles have them too, and so has "cat, dog, 7.5".
        return sum(len(_split(line, mark)) >= 3 for line in sample) * (0.3 if mark == " " else 1)

    try:
        separator = max(_SEPARATORS + " ", key=votes)
        rows = [_Row(number, _split(line, separator)) for number, line in enumerate(lines, 1)]
    except csv.Error as error:
        raise ValueError(f"{path} is not a table of words: {error}.") from None
    return [row for row in rows if row.filled]


def _layout(
    path: PathLike, rows: list[_Row], patterns: dict[str, str], choice: Choice
) -> tuple[_Row | None, int, list[int]]:
    """The header, if any; the table's width; and the columns to read, or none to take each row as it is."""
    data = [row for row in rows if not row.is_comment]
    for row in rows[:_HEADER_WITHIN]:
        names = [row.cells[0].lstrip("# "), *row.cells[1:]]
        roles = {role: named(names, pattern) for role, pattern in patterns.items()}
        words = [columns for role, columns in roles.items() if role != "rating"]
        chosen = choice.columns and {c.strip().lower() for c in choice.columns} <= {n.lower() for n in names}
        fits_the_data = not row.is_comment or (data and len(data[-1].cells) == len(names))
        if (all(words) or chosen) and not _is_pair(row.filled) and fits_the_data:
            if roles.get("rating") == []:  # it may have any name, if it is the only other column
                roles["rating"] = [j for j in named(names, ".*") if [j] not in words]
            if len(row.filled) < len(patterns):
                return row, 0, []
            return row, len(names), settle(path, names, roles, choice)
    width = len(data[-1].cells) if data else 0
    firsts = [row.cells[0] for row in data if len(row.cells) == width]
    is_numbered = firsts in ([str(n + start) for n in range(len(firsts))] for start in (0, 1))
    if choice.columns or (is_numbered and width == len(patterns) + 1):
        return (
            None,
            width,
            settle(path, [""] * width, {role: [j] for j, role in enumerate(patterns, 1)}, choice),
        )
    return None, 0, []


def _records(
    path: PathLike, patterns: dict[str, str], expected: str, fits: Callable[[list[str]], bool], choice: Choice
) -> Iterator[list[str]]:
    """The cells of each row that `fits`, in the order of `patterns`. Only a title may fail to fit."""
    rows = _rows(path)
    header, width, columns = _layout(path, rows, patterns, choice)
    started = header is not None
    titles = []
    for row in rows[rows.index(header) :] if header else rows:
        cells = row.filled
        if row.is_comment or (header and row.cells == header.cells):
            continue
        if len(row.cells) == width and not cells[0].startswith(":"):
            cells = [row.cells[j] for j in columns]
            if not any(cells) and len(row.filled) == 1:  # a spreadsheet numbered an empty row
                continue
        if started and len(row.filled) == 1:
            cells = row.filled[0].split()  # a line typed with spaces in a file of tabs
        if all(cells) and fits(cells):
            started = True
            yield cells
        elif started or (len(cells) > 3 and _rating(cells[2]) is not None):
            advice = " Choose among more columns with --columns." * (len(cells) > len(patterns))
            raise ValueError(
                f"{path}, line {row.number}: expected {expected}, but found {_quoted(row)}.{advice}"
            )
        elif len(cells) > 1 or fits(cells[0].split()):
            titles.append(row)
    for row in titles if started else []:
        warn(f"{path}, line {row.number}: skipped {_quoted(row)} as a title. If it is one, start it with #.")


def _quoted(row: _Row) -> str:
    return repr(" | ".join(row.filled)[:60])


def _rating(cell: str) -> float | None:
    cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    number = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else math.nan
    return number if math.isfinite(number) else None


def _is_pair(cells: list[str]) -> bool:
    return len(cells) == 3 and _rating(cells[2]) is not None


def read_pairs(path: PathLike, choice: Choice = NO_CHOICE) -> list[Pair]:
    """Rows of two words and a rating."""
    records = _records(path, _PAIR, "two words and a rating", _is_pair, choice)
    pairs = [Pair(a, b, _rating(rating) or 0.0) for a, b, rating in records]
    if not pairs:
        raise ValueError(
            f"{path} holds no pairs. Each line needs two words and a rating: cat, dog, 7.5{_CHOOSE}"
        )
    return pairs


def read_analogies(path: PathLike, choice: Choice = NO_CHOICE) -> list[Analogy]:
    """Rows of four words, in sections that start with a line such as ": family"."""
    questions: list[Analogy] = []
    section = ""
    for cells in _records(
        path, _ANALOGY, "four words", lambda c: len(c) == 4 or c[0].startswith(":"), choice
    ):
        if cells[0].startswith(":"):
            section = " ".join(cells).lstrip(": ")
        else:
            questions.append(Analogy(cells[0], cells[1], cells[2], cells[3], section))
    if not questions:
        raise ValueError(
            f"{path} holds no analogies. Each line needs four words: man woman king queen{_CHOOSE}"
        )
    return questions
