"""Thousands of words in two dimensions, with a search that lights up a word's true neighbours.

The live map is a canvas of our own, in `_word_map.js`. Plotly and Bokeh draw every label or none, and
the libraries that thin labels out as one zooms bring a data-frame stack or need a network.
"""

import hashlib
import io
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets
from matplotlib.figure import Figure
from scipy.spatial import KDTree

from lecturelib._support.files import write_whole
from lecturelib._support.settings import require_whole
from lecturelib.vectors import WordVectors, unit_rows
from lecturetools.classroom.demos.base import Demo, text_box
from lecturetools.classroom.demos.inputs import vectors_or_default
from lecturetools.classroom.demos.typed import typed_word
from lecturetools.classroom.display.theme import GREY
from lecturetools.classroom.display.word_filter import masked
from lecturetools.classroom.display.words import columns, hearing_font_advice, label, shown
from lecturetools.data.cache import remembered
from lecturetools.data.published import load_published

NEIGHBOURS = 10
LIT = "#00795A"
HINT = "Drag to pan, Ctrl+scroll to zoom, and click or type a word. Gaps between clusters mean little."
# A low perplexity and few iterations: the map is for close neighbours, and has to open in seconds.
_TSNE = {"perplexity": 8, "early_exaggeration": 4, "max_iter": 400, "angle": 1.0, "random_state": 0}


def layout(unit: np.ndarray) -> np.ndarray:
    """A place in the unit square for each row, by t-SNE. A large map is kept in the cache."""

    def project() -> np.ndarray:
        from sklearn.manifold import TSNE

        if len(unit) < 3 or not np.ptp(unit, axis=0).any():
            return np.column_stack([np.linspace(0, 1, len(unit)), np.full(len(unit), 0.5)])
        settings = _TSNE | {"perplexity": min(_TSNE["perplexity"], len(unit) / 3)}
        xy = TSNE(**settings).fit_transform(np.pad(unit, [(0, 0), (0, 1)]))  # it needs two columns
        return (xy - xy.min(axis=0)) / np.maximum(np.ptp(xy, axis=0), 1e-9)

    def write(xy: np.ndarray, path: Path) -> None:
        np.save(file := io.BytesIO(), xy)
        write_whole(path, file.getvalue())

    key = hashlib.sha256(f"{_TSNE}{unit.shape}".encode() + unit.tobytes()).hexdigest()[:16]
    return remembered(f"maps/{key}.npy", np.load, project, write) if len(unit) > 500 else project()


def share_kept(unit: np.ndarray, xy: np.ndarray) -> float:
    """Of a mapped word's nearest mapped words by cosine, the mean share that are also nearest on the map."""
    k, rows = min(NEIGHBOURS, len(unit) - 1), np.arange(0, len(unit), 1 + len(unit) // 500)
    if not k:
        return 1.0
    cosines = unit[rows] @ unit.T
    cosines[np.arange(len(rows)), rows] = -np.inf
    true, drawn = np.argpartition(-cosines, k - 1)[:, :k], KDTree(xy).query(xy[rows], k + 1)[1]
    return float((true[:, :, None] == drawn[:, None]).any(axis=2).mean())


class _Canvas(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    scene: Any = traitlets.Dict().tag(sync=True)
    found: Any = traitlets.List().tag(sync=True)


class WordMap(Demo):
    """A demo whose picture is only for readers. A running notebook shows the canvas in its place."""

    def __init__(self, vectors: WordVectors, limit: int) -> None:
        self.vectors, self.words = vectors, vectors.words[:limit]
        self.unit = unit_rows(vectors.matrix[:limit])
        self.xy = layout(self.unit)
        self.kept = share_kept(self.unit, self.xy)
        self.note = (
            f"○ Not on the map, which\nis t-SNE of {len(self.words):,} words.\n"
            f"It keeps {self.kept:.0%} of their\nnearest neighbours."
        )
        # Common words get the first claim on room for a label, except such dull ones as "of" and "b".
        self.order = sorted(
            range(len(self.words)), key=lambda row: self.words[row].isascii() and len(self.words[row]) < 5
        )
        self.canvas = _Canvas()
        usable = [word for word in self.words if word.split() == [word] and vectors[word].any()]
        opening = "music" if "music" in usable else (usable or self.words)[len(usable) // 10]
        super().__init__(HINT, self._draw, {"word": text_box("word", opening, width=260)}, height=4.4)
        self.canvas.on_msg(self._clicked)

    def ask(self, question: str) -> Demo:
        self.widget.children = (*self.widget.children[:-1], self.image)
        return super().ask(question)

    def _clicked(self, _: Any, message: dict[str, int], __: Any) -> None:
        """`listed` is a place in the list of neighbours, and `word` is one in the scene."""
        if self._updating:
            return
        word = (
            self.listed[message["listed"]] if "listed" in message else self.words[self.order[message["word"]]]
        )
        if masked(word) == word:  # a masked word would be spelt out in the box
            self.controls["word"].value = word

    def _place(self, word: str) -> list[float] | None:
        """Where t-SNE put the word. A word that it was not given has no place, and is not drawn."""
        is_mapped = word in self.vectors and self.vectors.index(word) < len(self.words)
        return self.xy[self.vectors.index(word)].astype(float).round(4).tolist() if is_mapped else None

    def _draw(self, figure: Figure, word: str) -> None:
        word = typed_word(word, self.vectors)
        nearest = [(word, 1.0), *self.vectors.most_similar(word, k=NEIGHBOURS)]
        self.listed = [other for other, _ in nearest]
        names = [shown(self.words[row], 24) for row in self.order]
        places = self.xy[self.order].astype(float).round(4).tolist()
        self.canvas.scene = {"words": names, "places": places, "note": self.note, "lit": LIT}
        self.canvas.found = [
            {"word": shown(other, 16), "cosine": cosine, "place": self._place(other)}
            for other, cosine in nearest
        ]
        self.widget.children = (*self.widget.children[:-1], self.canvas)
        with hearing_font_advice():  # and dropping it, since the canvas has the browser's fonts
            _draw_still(figure, self.canvas.scene, self.canvas.found)


def _draw_still(figure: Figure, scene: dict[str, Any], found: list[dict[str, Any]]) -> None:
    figure.set_layout_engine("none")
    ax = figure.add_axes((0, 0, 0.75, 1), xlim=(-0.06, 1.06), ylim=(-0.04, 1.06))
    ax.axis("off")
    ax.plot(*np.transpose(scene["places"]), ".", color="#BFCBD4", markersize=4)
    centre = found[0]["place"]
    for n, each in enumerate(found):
        y, place = 0.95 - 0.06 * n, each["place"]
        if place:
            ax.plot(*np.transpose([centre or place, place]), "o-", color=LIT, linewidth=1)
        name = f"{'●' if place else '○'} {label(each['word'])}"
        figure.text(0.755, y, name, color=LIT, weight="normal" if n else "bold")
        figure.text(0.99, y, f"{each['cosine']:.2f}" if n else "cosine", ha="right")
    figure.text(0.755, 0.03, scene["note"], color=GREY, size=12)

    taken = np.array([[*each["place"], 0.01] for each in found[1:] if each["place"]]).reshape(-1, 3)
    lit = [(found[0]["word"], centre)] if centre else []
    for n, (name, (x, y)) in enumerate([*lit, *zip(scene["words"], scene["places"], strict=True)]):
        half, is_lit = 0.012 + 0.008 * max(5, columns(name)), n < len(lit)
        clash = (abs(taken[:, 0] - x) < taken[:, 2] + half) & (abs(taken[:, 1] - y) < 0.075)
        if is_lit or (not clash.any() and abs(x - 0.5) + half < 0.56):
            style = {"color": LIT, "weight": "bold"} if is_lit else {"color": "#222222"}
            ax.text(x, y + (0.045 if is_lit else 0.02), label(name), style, size=12, ha="center")
            taken = np.vstack([taken, [x, y, half]])


def word_map(vectors: WordVectors | None = None, *, limit: int = 2500) -> Demo:
    """Map the first `limit` words, which are the commonest. The search covers the whole vocabulary.

    By default the vectors are MiniLM's, or the course's skip-gram if it was never fetched.
    """
    require_whole("limit", limit)
    vectors = load_published().get("MiniLM") if vectors is None else vectors
    return WordMap(vectors_or_default(vectors, "skipgram"), limit)
