"""A spreadsheet's text file, in which a cell can be changed and every other byte kept."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Field(NamedTuple):
    text: str  # unquoted and stripped
    start: int
    end: int


class Row(NamedTuple):
    line: int
    fields: list[Field]

    def at(self, column: int) -> str:
        return self.fields[column].text if column < len(self.fields) else ""

    @property
    def texts(self) -> list[str]:
        return [field.text for field in self.fields]


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The csv module would not say where each field lies."""
    pattern = re.compile(rf'(?: *"((?:[^"]|"")*)" *|([^{separator}\r\n]*))({separator}|\r\n|\r|\n|\Z)')
    fields: list[Field] = []
    line = 1
    for match in pattern.finditer(text, int(text.startswith("\ufeff"))):
        value = match[2] if match[1] is None else match[1].replace('""', '"')
        fields.append(Field(value.strip(), match.start(), match.start(3)))
        if match[3] != separator:
            if any(field.text for field in fields):
                yield Row(line, fields)
            line += len(re.findall(r"\r\n|\r|\n", text[fields[0].start : match.end()]))
            fields = []


@dataclass
class Table:
    path: Path
    text: str
    encoding: str
    separator: str
    header: Row
    rows: list[Row]

    @classmethod
    def read(cls, path: Path, is_header: Callable[[list[str]], bool], lacks: str) -> "Table":
        """The header is the first row that `is_header` accepts, and the separator the one that finds it."""
        content = path.read_bytes()
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise ValueError(f"{path} is a workbook. Save it as CSV UTF-8.")
        encoding = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(
            content[:2], "utf-8"
        )
        try:
            text = content.decode(encoding)
        except UnicodeError:
            raise ValueError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
        tables = []
        for separator in ",;\t":
            rows = list(_rows(text, separator))
            for n, row in enumerate(rows[:20]):
                if len(row.fields) > 1 and is_header(row.texts):
                    return cls(path, text, encoding, separator, row, rows[n + 1 :])
            tables += rows[:5]
        widest = max((row.texts for row in tables), key=len, default=[])
        raise ValueError(f"{path} lacks {lacks}. Its columns are: {', '.join(widest)[:600] or 'none'}.")

    def filled(self, column: int, values: dict[int, str]) -> bytes:
        """The file with these values, by line, in that column. A cell that had quotes keeps them."""
        pieces, done = [], 0
        for row in (row for row in self.rows if row.line in values):
            missing = max(column + 1 - len(row.fields), 0)
            _, start, end = row.fields[column - missing]
            value = values[row.line]
            if self.separator in value or (not missing and self.text[start:end].startswith('"')):
                value = f'"{value}"'
            pieces += [self.text[done : end if missing else start], self.separator * missing, value]
            done = end
        return "".join([*pieces, self.text[done:]]).encode(self.encoding)


def number(value: float) -> str:
    return f"{round(value, 6) + 0:.10g}"
