"""A one-hot vector times a matrix is one row of that matrix."""

import numpy as np

from lecturetools.classroom.display.diagrams._kit import WORDS, Sketch
from lecturetools.classroom.display.theme import GREY, V


def draw() -> None:
    sketch, c = Sketch(3.3), WORDS.index("like")
    one_hot = np.eye(len(WORDS), dtype=int)[c]
    matrix = np.random.default_rng(0).integers(-9, 10, (len(WORDS), 3)) / 10
    entries, cell = [f"{x:.1f}".replace("-", "−") for x in matrix.flat], (0.55, 0.3)
    sketch.grid(
        1.7,
        1.65,
        (1, 8),
        name='one-hot of "like"',
        note="1 × $|\\mathcal{V}|$",
        values=list(one_hot),
        cell=(0.36, 0.3),
    )
    sketch.text(3.6, 1.65, "×", size=22)
    table = sketch.grid(
        5.7,
        1.65,
        (8, 3),
        V,
        name="$V$",
        note="$|\\mathcal{V}|$ × d",
        lit=[c],
        values=entries,
        rows=WORDS,
        cell=cell,
    )
    sketch.text(7.15, 1.65, "=", size=22)
    row = sketch.grid(8.6, 1.65, (1, 3), V, note="1 × d", values=entries[3 * c : 3 * c + 3], cell=cell)
    sketch.text(9.05, 2.05, r"$v_{\rm like}$", V, 15)
    sketch.arrow(
        (table.right[0], table.top[1] - (c + 0.5) * cell[1]), (8.3, row.top[1]), colour=GREY, bend=-0.25
    )
