"""A batch of queries and their articles, each made into a vector, and every cosine between them."""

import numpy as np

from lecturetools.classroom.display.diagrams._kit import GREEN, Sketch
from lecturetools.classroom.display.theme import U, V


def draw() -> None:
    sketch, cell = Sketch(3.7), (0.4, 0.36)
    S = sketch.grid(6.55, 1.8, (3, 3), GREEN, name="scores $S$", note="B × B", cell=cell)
    for y, colour, name, kind in [(2.7, V, "$Q$", "headline"), (0.85, U, "$U$", "opening")]:
        texts = sketch.box(0.8, y, 1.35, 0.9, "\n".join(f"{kind} {n}" for n in (1, 2, 3)), colour)
        encoder = sketch.box(2.75, y, 1.6, 0.9, "weighted mean\nof rows of $V$,\nat length 1")
        vectors = sketch.grid(4.5, y, (3, 3), colour, name=name, note="B × d")
        sketch.arrow(texts.right, encoder.left, colour=colour)
        sketch.arrow(encoder.right, vectors.left, colour=colour)
        sketch.arrow(vectors.right, (S.left[0], S.y + (y - S.y) / 3), colour=colour)
    sketch.text(2.75, 1.78, "the same table", size=12, style="italic")
    sketch.text(5.4, 1.8, "dot", size=12)
    right = np.eye(3, dtype=int).ravel().tolist()
    truth = sketch.grid(9.1, 1.8, (3, 3), name="the truth $Y$", note="own opening", values=right, cell=cell)
    sketch.arrow(S.right, truth.left, "softmax of\neach row")
