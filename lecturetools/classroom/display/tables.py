"""Tables that read well in a notebook, on GitHub and as plain text."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from numbers import Integral, Real

from lecturelib.vectors import WordVectors
from lecturetools.classroom.display.words import shown


class Table:
    def __init__(self, rows: Iterable[Iterable[object]], columns: Sequence[str], digits: int) -> None:
        values = [list(row) for row in rows]
        for row in values:
            if len(row) != len(columns):
                raise ValueError(f"There are {len(columns)} columns, but the row {row!r:.60} has {len(row)}.")
        self._numeric = [any(isinstance(row[j], Real) for row in values) for j in range(len(columns))]
        self._lines = [[_cell(value, digits) for value in row] for row in [columns, *values]]

    def _repr_html_(self) -> str:
        def line(cells: list[str], tag: str) -> str:
            # JupyterLab would typeset what lies between two dollar signs, unless a tag separates them.
            texts = [escape(cell).replace("$", "<span>$</span>") for cell in cells]
            return "".join(
                f'<{tag} style="text-align:{"right" if numeric else "left"}">{text}</{tag}>'
                for text, numeric in zip(texts, self._numeric, strict=True)
            )

        head, body = line(self._lines[0], "th"), "".join(f"<tr>{line(r, 'td')}</tr>" for r in self._lines[1:])
        return f'<table style="font-size:15px"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self._lines, strict=True)]
        layout = "  ".join(f"{{:{'>' if n else '<'}{w}}}" for n, w in zip(self._numeric, widths, strict=True))
        return "\n".join(layout.format(*cells).rstrip() for cells in self._lines)


def _cell(value: object, digits: int) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool) or not isinstance(value, Real):
        return shown(value)
    return f"{value:,}" if isinstance(value, Integral) else f"{value:z,.{digits}f}"


def table(rows: Iterable[Iterable[object]], columns: Sequence[str], *, digits: int = 3) -> Table:
    """Rows under column names. Decimals are rounded to `digits`, and None is a dash."""
    return Table(rows, columns, digits)


def neighbours(models: WordVectors | Mapping[str, WordVectors], words: Sequence[str], *, k: int = 5) -> Table:
    """Each word's k nearest neighbours, in one model or in each of several named ones."""
    words = [words] if isinstance(words, str) else words

    def nearest(vectors: WordVectors, word: str) -> str:
        return ", ".join(other for other, _ in vectors.most_similar(word, k=k))

    if isinstance(models, WordVectors):
        return table([(word, nearest(models, word)) for word in words], ["word", "nearest first"])
    rows = [(word, name, nearest(vectors, word)) for word in words for name, vectors in models.items()]
    return table(rows, ["word", "model", "nearest first"])
