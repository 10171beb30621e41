"""The pictures that several lessons share. Each plot draws on `ax`, or on a new figure."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.path import Path
from matplotlib.text import TextPath
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from lecturetools.classroom.display.diagrams import diagram
from lecturetools.classroom.display.theme import GREY, U, V
from lecturetools.classroom.display.word_filter import blotted
from lecturetools.classroom.display.words import label

__all__ = ["GREY", "U", "V", "bars", "diagram", "heatmap", "intervals", "points", "window"]


def _axes(ax: Axes | None, width: float, height: float, title: str) -> Axes:
    ax = ax or plt.subplots(figsize=(width, height))[1]
    if title:
        ax.set_title(label(title, 90))
    return ax


def bars(
    values: Mapping[str, float] | Sequence[tuple[str, float]],
    *,
    xlabel: str = "",
    title: str = "",
    digits: int = 2,
    colour: Any = "C0",
    ax: Axes | None = None,
) -> None:
    """One horizontal bar for each (name, number), from the top down, with its number beside it."""
    items = list(values.items() if isinstance(values, Mapping) else values)
    ax = _axes(ax, 8, 1.1 + 0.34 * len(items), title)
    ax.barh(range(len(items)), [number for _, number in items], color=colour)
    for row, (_, number) in enumerate(items):
        place = (max(number, 0), row)  # left of a negative bar, it would run into the name
        ax.annotate(f"{number:z,.{digits}f}", place, (4, 0), textcoords="offset points", va="center")
    if (lowest := min((number for _, number in items), default=0)) < 0:
        ax.update_datalim([(-0.3 * lowest, 0)])  # room for the numbers, to the right of 0
    ax.set_yticks(range(len(items)), [label(name) for name, _ in items])
    ax.set(xlabel=xlabel, xmargin=0.15, ylim=(len(items) - 0.4, -0.6))


def intervals(
    results: Mapping[str, Any],
    *,
    xlabel: str = "",
    title: str = "",
    colour: Any = "C0",
    ax: Axes | None = None,
) -> None:
    """For each named result, from the top down, a dot at its `score` on a line along its `interval`.

    A result that is None, or has no score, leaves its row empty.
    """
    ax = _axes(ax, 8, 1.1 + 0.34 * len(results), title)
    for row, result in enumerate(results.values()):
        if result is not None and result.score is not None:
            ax.plot(result.interval, [row, row], color=colour, solid_capstyle="butt")
            ax.plot(result.score, row, "o", color="black", markersize=5)
    ax.set_yticks(range(len(results)), [label(name) for name in results])
    ax.set(xlabel=xlabel, ylim=(len(results) - 0.4, -0.6), axisbelow=True)
    ax.grid(color="0.9")


@lru_cache(maxsize=4096)
def _outline(number: str) -> Path:
    """The shape of a number in 12-point type, centred on the origin."""
    shape = TextPath((0, 0), number, size=12)
    return Path(shape.vertices - (np.asarray(shape.vertices)[:, 0].max() / 2, 4.4), shape.codes)


def heatmap(
    matrix: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str] | None = None,
    *,
    title: str = "",
    digits: int = 2,
    top: float | None = None,
    ax: Axes | None = None,
) -> None:
    """A small matrix with its numbers written in. Green is positive, darkest at `top`; purple is negative."""
    values = np.asarray(matrix, dtype=np.float64)
    columns = rows if columns is None else columns
    ax = _axes(ax, 1.8 + 0.62 * len(columns), 1.4 + 0.42 * len(rows), title)
    top = top or float(np.abs(values).max()) or 1.0
    signed = values.min() < 0
    scale = CenteredNorm(halfrange=top) if signed else Normalize(0, top)
    image = ax.imshow(values, cmap="PRGn" if signed else "Greens", norm=scale, aspect="auto")
    luminance = image.to_rgba(values)[..., :3].reshape(-1, 3) ** 2.2 @ [0.2126, 0.7152, 0.0722]
    numbers = [f"{value:z.{digits}f}" for value in values.flat]
    inks = np.where(luminance < 0.28, "white", ["k" if float(n) else GREY for n in numbers])
    # Outlines, because a Text for each cell takes a millisecond and a demo has over a hundred.
    y, x = np.indices(values.shape)
    ax.scatter(x, y, s=1, c=inks, linewidths=0, snap=False).set_paths([*map(_outline, numbers)])
    ax.set_yticks(range(len(rows)), [label(name) for name in rows])
    names = blotted([label(name) for name in columns])
    ax.set_xticks(range(len(columns)), names, rotation=45, ha="right", rotation_mode="anchor")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def points(
    xy: ArrayLike,
    names: Sequence[str],
    *,
    links: Sequence[tuple[str, str]] = (),
    title: str = "",
    colour: Any = V,
    ax: Axes | None = None,
) -> None:
    """Named points (n x 2), with labels moved apart, and an arrow for each (from, to) in `links`."""
    places, names = np.asarray(xy, dtype=np.float64), list(names)
    ax = _axes(ax, 8, 5, title)
    ax.scatter(*places.T, color=colour, zorder=3)
    inked = [places]
    for pair in links:
        start, end = (places[names.index(name)] for name in pair)
        arrow = {"arrowstyle": "-|>", "color": GREY, "shrinkA": 5, "shrinkB": 5}
        ax.annotate("", end, start, arrowprops=arrow)
        inked.append(np.linspace(start, end, 20))
    ax.margins(0.12)
    figure = ax.figure.figure
    if layout := figure.get_layout_engine():
        layout.execute(figure)  # the labels need the axes' final size and limits
    ax.autoscale_view()
    ax.apply_aspect()
    dots = ax.transData.transform(np.vstack(inked))
    taken = [Bbox([dot, dot]).padded(4 * ax.figure.dpi / 72) for dot in dots]
    for place, name in zip(places, names, strict=True):
        taken.append(_label_in_the_clear(ax, label(name), place, taken))


def _label_in_the_clear(ax: Axes, text: str, place: np.ndarray, taken: list[Bbox]) -> Bbox:
    """Put a label in the nearest free spot round its point, with a line to it if that is far."""
    note = ax.annotate(text, tuple(place), (0, 0), textcoords="offset points", ha="center", va="center")
    box, pixels = note.get_window_extent(), ax.figure.dpi / 72
    sides = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
    spots = [
        (gap, side * (np.divide(box.size, 2) + gap * pixels)) for gap in (5, 16, 30, 48) for side in sides
    ]

    def clashes(spot: tuple[int, np.ndarray]) -> float:
        gap, shift = spot
        moved = box.translated(*shift)
        line = Bbox(box.corners().mean(axis=0) + np.outer([5, gap], np.sign(shift)) * pixels)
        crossed = 0.5 * (gap > 5 and line.count_overlaps(taken) > 0)  # less bad than a covered word
        return moved.count_overlaps(taken) + crossed + 4 - ax.bbox.count_contains(moved.corners())

    gap, shift = next((spot for spot in spots if not clashes(spot)), None) or min(spots, key=clashes)
    note.set(position=shift / pixels, in_layout=False)
    if gap > 5:
        leader = {"arrowstyle": "-", "color": GREY, "linewidth": 0.6}
        edge = np.sign(shift) * gap
        ax.annotate("", tuple(place), tuple(edge), textcoords="offset points", arrowprops=leader)
    return box.translated(*shift).padded(4 * pixels, 0)  # two labels on one line must not read as one


def window(tokens: Sequence[str], t: int, m: int, *, inward: bool = False, ax: Axes | None = None) -> None:
    """A sentence with the window of radius m round position t. Arrows run from input to predicted word."""
    ax = _axes(ax, 9, 1.2 + 0.35 * m, "")
    widths = np.array([len(token) + 4 for token in tokens])
    x = np.cumsum(widths) - widths / 2
    centre_colour, context_colour = (U, V) if inward else (V, U)
    for s, token in enumerate(tokens):
        colour = centre_colour if s == t else context_colour if abs(s - t) <= m else GREY
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": colour, "linewidth": 2}
        ax.text(x[s], 0, label(token), color=colour, size=16, ha="center", va="top", bbox=box)
        if abs(s - t) <= m:
            place = f"$w_{{t{s - t:+d}}}$" if s != t else "$w_t$"
            ax.annotate(place, (x[s], 0), (0, -40), textcoords="offset points", ha="center", size=15)
        if 0 < abs(s - t) <= m:
            bend = 0.3 * np.sign(s - t)
            arrow = {"arrowstyle": "->" if inward else "<-", "connectionstyle": f"arc3,rad={bend}"}
            ax.annotate("", (x[t], 0.08), (x[s], 0.08), arrowprops=arrow | {"linewidth": 1.8})
    ax.set(xlim=(0, widths.sum()), ylim=(-0.8, 0.5 * m))
    ax.axis("off")
