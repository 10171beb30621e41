"""Blocks, vectors and arrows. Places are centres, in inches from the bottom left of a sheet 10 wide."""

from collections.abc import Container, Sequence
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import FancyBboxPatch, Rectangle

from lecturetools.classroom.display.theme import GREY

INK, GREEN = "#222222", "#009E73"  # for what is given, and for what is computed
WORDS = ["I", "like", "enjoy", "deep", "learning", "NLP", "flying", "."]  # the toy's
Point = tuple[float, float]


def tint(colour: Any, strength: float) -> Any:
    return 1 - strength * (1 - np.array(to_rgb(colour)))


class Shape(NamedTuple):
    """Where something was drawn. Its sides are the places for arrows to start and end."""

    x: float
    y: float
    width: float
    height: float

    @property
    def left(self) -> Point:
        return self.x - self.width / 2, self.y

    @property
    def right(self) -> Point:
        return self.x + self.width / 2, self.y

    @property
    def top(self) -> Point:
        return self.x, self.y + self.height / 2

    @property
    def bottom(self) -> Point:
        return self.x, self.y - self.height / 2


class Sketch:
    def __init__(self, height: float) -> None:
        self.ax = plt.subplots(figsize=(10, height))[1]
        self.ax.set(xlim=(0, 10), ylim=(0, height))
        self.ax.axis("off")

    def text(self, x: float, y: float, text: str, colour: Any = INK, size: float = 13, **style: Any) -> None:
        style = {"ha": "center", "va": "center", **style}
        self.ax.text(x, y, text, color=colour, size=size, **style)

    def box(self, x: float, y: float, width: float, height: float, text: str, colour: Any = INK) -> Shape:
        """A rounded box with words in it: a step, or a method."""
        corner, paint = (x - width / 2, y - height / 2), {"fc": tint(colour, 0.08), "ec": colour, "lw": 1.5}
        self.ax.add_patch(FancyBboxPatch(corner, width, height, "round,pad=0,rounding_size=0.08", **paint))
        self.text(x, y, text)
        return Shape(x, y, width, height)

    def grid(
        self,
        x: float,
        y: float,
        shape: tuple[int, int],
        colour: Any = INK,
        *,
        name: str = "",
        note: str = "",
        lit: Container[int] | None = None,
        values: Sequence[Any] = (),
        rows: Sequence[str] = (),
        cell: Point = (0.28, 0.28),
    ) -> Shape:
        """A matrix, or a vector as one row or column, with its `name` above and a `note` (its shape) below.

        lit: the rows to stress, if not all. values: the entries, row by row. rows: labels, at the left.
        """
        drawn = Shape(x, y, shape[1] * cell[0], shape[0] * cell[1])
        for n, (i, j) in enumerate(np.ndindex(shape)):
            corner = drawn.left[0] + j * cell[0], drawn.top[1] - (i + 1) * cell[1]
            on = lit is None or i in lit
            fill = tint(colour, (0.35 if colour != INK else 0.15) if on else 0.04)
            self.ax.add_patch(
                Rectangle(corner, *cell, fc=fill, ec=tint(colour, 1 if on else 0.3), zorder=1 + on)
            )
            if len(values):
                middle = corner[0] + cell[0] / 2, corner[1] + cell[1] / 2 - 0.01
                self.text(*middle, str(values[n]), INK if on else GREY, 12)
        for i, row in enumerate(rows):
            ink = INK if lit is None or i in lit else GREY
            self.text(drawn.left[0] - 0.07, drawn.top[1] - (i + 0.5) * cell[1], row, ink, 12, ha="right")
        self.text(x, drawn.top[1] + 0.08, name, colour, 15, va="bottom")
        self.text(x, drawn.bottom[1] - 0.1, note, GREY, va="top")
        return drawn

    def arrow(self, start: Point, end: Point, label: str = "", colour: Any = INK, *, bend: float = 0) -> None:
        """An arrow, with its label above its middle. A positive `bend` swings it to its right."""
        style = {"arrowstyle": "-|>", "color": colour, "lw": 1.6, "shrinkA": 4, "shrinkB": 4}
        self.ax.annotate("", end, start, arrowprops=style | {"connectionstyle": f"arc3,rad={bend}"})
        self.text((start[0] + end[0]) / 2, (start[1] + end[1]) / 2 + 0.1, label, colour, 12, va="bottom")
