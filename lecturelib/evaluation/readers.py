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

from lecturelib.evaluation.analogy import Analogy
from lecturelib.evaluation.similarity import Pair
from lecturelib.support.files import PathLike, read_lines
from lecturelib.support.notices import warn
from lecturelib.support.text import normalize

_SEPARATORS = "\t;|,，"
_HEADER_WITHIN = 10  # rows
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_WORD_COLUMNS = [rf"{x}|(word|w|term|词语?|单词)[ _]?[{x}{n}]" for n, x in enumerate("abcd", 1)]
_RATING_COLUMN = r".*(score|rating|sim|related|human|mean|相似|分).*"


class _Row(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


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
    return [row for row in rows if row.filled and not row.filled[0].startswith("#")]


def _named_columns(header: list[str], patterns: list[str]) -> list[int]:
    """The first column that each pattern names, as far as the first pattern that names none."""
    columns = []
    for pattern in patterns:
        found = [j for j, name in enumerate(header) if re.fullmatch(pattern, name, re.IGNORECASE)]
        if not found:
            break
        columns.append(found[0])
    return columns


def _records(
    path: PathLike, patterns: list[str], expected: str, fits: Callable[[list[str]], bool]
) -> Iterator[list[str]]:
    """The cells of each row that `fits`, in the order of `patterns`. Only a title may fail to fit."""
    rows = _rows(path)
    header = next((row for row in rows[:_HEADER_WITHIN] if _is_header(row.filled, patterns)), None)
    columns = _named_columns(header.cells, patterns) if header else []
    started = header is not None
    titles = []
    for row in rows[rows.index(header) :] if header else rows:
        cells = row.filled
        if header and row.cells == header.cells:
            continue
        if (
            header
            and len(columns) == len(patterns)
            and len(cells) > 1
            and len(row.cells) == len(header.cells)
        ):
            cells = [row.cells[j] for j in columns]
        elif started and len(cells) == 1:
            cells = cells[0].split()  # a line typed with spaces in a file of tabs
        if all(cells) and fits(cells):
            started = True
            yield cells
        elif started or (len(cells) > 3 and _rating(cells[2]) is not None):
            raise ValueError(f"{path}, line {row.number}: expected {expected}, but found {_quoted(row)}.")
        elif len(cells) > 1 or fits(cells[0].split()):
            titles.append(row)
    for row in titles if started else []:
        message = (
            f"{path}, line {row.number}: skipped {_quoted(row)} as a title. If it is one, start it with #."
        )
        warn(message)


def _is_header(cells: list[str], patterns: list[str]) -> bool:
    """Does it name every word's column? A rating's column can have any name if it comes third of three."""
    words = [pattern for pattern in patterns if pattern in _WORD_COLUMNS]
    return len(_named_columns(cells, words)) == len(words) and not _is_pair(cells)


def _quoted(row: _Row) -> str:
    return repr(" | ".join(row.filled)[:60])


def _rating(cell: str) -> float | None:
    cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    number = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else math.nan
    return number if math.isfinite(number) else None


def _is_pair(cells: list[str]) -> bool:
    return len(cells) == 3 and _rating(cells[2]) is not None


def read_pairs(path: PathLike) -> list[Pair]:
    """Rows of two words and a rating."""
    records = _records(path, [*_WORD_COLUMNS[:2], _RATING_COLUMN], "two words and a rating", _is_pair)
    pairs = [Pair(a, b, _rating(rating) or 0.0) for a, b, rating in records]
    if not pairs:
        raise ValueError(f"{path} holds no pairs. Each line needs two words and a rating: cat, dog, 7.5")
    return pairs


def read_analogies(path: PathLike) -> list[Analogy]:
    """Rows of four words, in sections that start with a line such as ": family"."""
    questions: list[Analogy] = []
    section = ""
    for cells in _records(path, _WORD_COLUMNS, "four words", lambda c: len(c) == 4 or c[0].startswith(":")):
        if cells[0].startswith(":"):
            section = " ".join(cells).lstrip(": ")
        else:
            questions.append(Analogy(cells[0], cells[1], cells[2], cells[3], section))
    if not questions:
        raise ValueError(f"{path} holds no analogies. Each line needs four words: man woman king queen")
    return questions
