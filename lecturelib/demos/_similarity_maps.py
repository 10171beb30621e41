"""The cosines between a few words, as one-hot vectors and as dense ones."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

from lecturelib.demos.base import Demo, text_box, typed_word
from lecturelib.demos.inputs import vectors_or_default
from lecturelib.display import plots
from lecturelib.display.words import shown
from lecturelib.vectors import WordVectors

OPENING = ["hotel", "motel", "coffee", "tea", "piano", "violin"]
MOST = 7


def _draw(vectors: WordVectors, figure: Figure, text: str) -> None:
    words = list(dict.fromkeys(typed_word(word, vectors) for word in text.replace(",", " ").split()))
    if not 2 <= len(words) <= MOST:
        raise ValueError(f"Type 2 to {MOST} different words with spaces between them, then press Enter.")
    dense = [[vectors.similarity(a, b) for b in words] for a in words]
    maps = {
        f"One-hot, {len(vectors):,} dimensions": np.eye(len(words)),
        f"Dense, {vectors.matrix.shape[1]:,} dimensions": np.array(dense),
    }
    names = [shown(word, 12) for word in words]
    figure.set_layout_engine("none")
    for left, (title, cosines) in zip((0.14, 0.64), maps.items(), strict=True):
        plots.heatmap(cosines, names, title=title, top=1, ax=figure.add_axes((left, 0.25, 0.35, 0.66)))


def similarity_maps(vectors: WordVectors | None = None) -> Demo:
    """Compare one-hot cosines with those of `vectors` (the course's skip-gram if none are given)."""
    vectors = vectors_or_default(vectors, "skipgram")
    opening = OPENING if all(word in vectors for word in OPENING) else vectors.words[: len(OPENING)]
    hint = f"Type up to {MOST} words and press Enter. Can you make the left map change?"
    return Demo(hint, partial(_draw, vectors), {"text": text_box("words", " ".join(opening), width=560)})
