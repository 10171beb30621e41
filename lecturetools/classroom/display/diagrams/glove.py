"""GloVe as a factorisation of the table of log counts."""

import numpy as np

from lecturetools.classroom.display.diagrams._kit import GREEN, WORDS, Sketch
from lecturetools.classroom.display.theme import GREY, U, V

_PAIRS = ["I like", "I like", "I enjoy", "like deep", "like NLP", "enjoy flying", "deep learning"]


def draw() -> None:
    sketch, y, i, j, cell = Sketch(3.5), 1.8, WORDS.index("like"), WORDS.index("NLP"), (0.26, 0.26)
    seen = np.zeros((8, 8), bool)
    for a, b in map(str.split, [*_PAIRS, "learning .", "NLP .", "flying ."]):
        seen[WORDS.index(a), WORDS.index(b)] = seen[WORDS.index(b), WORDS.index(a)] = True
    dots = ["•" if filled else "" for filled in seen.flat]
    size = "$|\\mathcal{V}|$"
    table = sketch.grid(
        1.85, y, (8, 8), name=r"$\log X$", note=f"{size} × {size}", lit=[], values=dots, rows=WORDS, cell=cell
    )
    column = (j - 3.5) * cell[0]
    sketch.grid(table.x + column, y - (i - 3.5) * cell[1], (1, 1), GREEN, cell=cell)
    sketch.text(3.2, y, "≈", size=22)
    sketch.grid(3.9, y, (8, 3), V, name="$V$", note=f"{size} × d", lit=[i], cell=cell)
    sketch.text(4.52, y, "×", size=22)
    sketch.grid(5.8, y, (3, 8), U, name=r"$U^\top$", note=f"d × {size}", lit=[], cell=cell)
    sketch.grid(5.8 + column, y, (3, 1), U, cell=cell)
    sketch.text(7.05, y, "+", size=22)
    sketch.grid(7.42, y, (8, 1), V, name="$b$", note="one a row", lit=[i], cell=cell)
    sketch.text(7.77, y, "+", size=22)
    sketch.grid(8.95, y, (1, 8), U, name="$c$", note="one a column", lit=[], cell=(0.23, 0.26))
    sketch.grid(8.95 + (j - 3.5) * 0.23, y, (1, 1), U, cell=(0.23, 0.26))
    sketch.text(5, 0.1, "Only the cells with a dot, whose pair was seen, are fitted.", GREY)
