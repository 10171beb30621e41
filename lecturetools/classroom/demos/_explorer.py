"""A word's nearest neighbours, and an analogy, in one model or in any of several."""

from collections.abc import Mapping
from functools import partial

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from lecturelib.vectors import WordVectors, unit_rows
from lecturetools.classroom.demos.base import Demo, menu, text_box
from lecturetools.classroom.demos.typed import opening_words, typed_word
from lecturetools.classroom.display import plots
from lecturetools.classroom.display.words import label, shown
from lecturetools.data.trained import load_model

BARS = 7
OPENING = ("coffee", "man", "woman", "boy")


def answers(vectors: WordVectors, a: str, b: str, c: str, allow_inputs: bool) -> list[tuple[str, float]]:
    """The words nearest b - a + c, with their cosines. `allow_inputs` lets a, b and c compete."""
    best = vectors.analogy(a, b, c, k=BARS)
    if allow_inputs:
        unit = {word: unit_rows(vectors[word]) for word in (a, b, c)}
        target = unit_rows(unit[b] - unit[a] + unit[c])
        best += [(word, float(row @ target)) for word, row in unit.items()]
    return sorted(best, key=lambda answer: -answer[1])[:BARS]


def _draw(
    models: Mapping[str, WordVectors], figure: Figure, allow_inputs: bool, model: str = "", **typed: str
) -> None:
    vectors = models[model]
    word, a, b, c = (typed_word(typed[box], vectors) for box in ("word", "a", "b", "c"))
    panels = [
        (f"Nearest to {shown(word, 20)}", vectors.most_similar(word, k=BARS), ()),
        ("Nearest to {} \u2212 {} + {}".format(*(shown(w, 11) for w in (c, a, b))),
         answers(vectors, a, b, c, allow_inputs), (a, b, c)),
    ]  # fmt: skip
    figure.set_layout_engine("none")
    figure.text(0.01, 0.03, label(model, 16), weight="bold")
    for left, (title, found, inputs) in zip((0.18, 0.67), panels, strict=True):
        ax = figure.add_axes((left, 0.16, 0.27, 0.74))
        colours = [plots.GREY if name in inputs else "C0" for name, _ in found] or "C0"
        named = [(shown(name, 16), cosine) for name, cosine in found]
        plots.bars(named, xlabel="cosine", title=title, colour=colours, ax=ax)
        ax.title.set_x(0.35)
        ax.set(xlim=(np.min([0, *(cosine for _, cosine in found)]), 1))


def explorer(models: WordVectors | Mapping[str, WordVectors] | None = None) -> Demo:
    """Explore one model (the course's skip-gram if none is given), or a dict of name -> model."""
    models = load_model("skipgram") if models is None else models
    named = dict(models) if isinstance(models, Mapping) else {"": models}
    if not named or not all(isinstance(vectors, WordVectors) for vectors in named.values()):
        raise TypeError("Give a WordVectors, or a dict of them such as {'skip-gram': vectors}.")
    first = next(iter(named.values()))
    opening = opening_words(first, OPENING)
    boxes = {"word": ("word", 190), "a": ("analogy", 170), "b": (":", 125), "c": ("::", 130)}
    controls = {
        key: text_box(name, word, width=width)
        for (key, (name, width)), word in zip(boxes.items(), opening, strict=True)
    }
    controls["allow_inputs"] = widgets.Checkbox(
        description="allow the three inputs as answers", indent=False, layout={"width": "auto"}
    )
    if isinstance(models, Mapping):
        controls["model"] = menu("model", named)
    hint = "Type a word and press Enter. Read a : b :: c as: a is to b as c is to what?"
    return Demo(hint, partial(_draw, named), controls, height=3.8)
