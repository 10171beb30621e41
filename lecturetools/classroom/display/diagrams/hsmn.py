"""HSMN: one network reads the window, another reads the document's mean, and their scores are added."""

from lecturetools.classroom.display.diagrams._kit import GREEN, INK, Sketch
from lecturetools.classroom.display.theme import GREY, U, V

CELL = (0.28, 0.28)


def draw() -> None:
    sketch = Sketch(4.3)
    for x, word in [(2.76, "the"), (3.6, "bank"), (4.44, "was")]:
        token = sketch.box(x, 3.95, 0.76, 0.42, word, INK if word == "bank" else GREY)
        window = sketch.grid(x, 3.15, (1, 3), V, cell=CELL)
        sketch.arrow(token.bottom, window.top, colour=V)
    sketch.text(2.15, 3.15, "the window", ha="right")
    words = ["after", "the", "flood", "river", "muddy"]
    document = sketch.grid(1.2, 1.2, (5, 3), V, rows=words, lit=[2, 3, 4], note="the document", cell=CELL)
    mean = sketch.grid(3.6, 1.2, (1, 3), GREEN, name="$g$", cell=CELL)
    middle = sketch.grid(4.44, 1.2, (1, 3), V, note=r"$v_{\rm bank}$", cell=CELL)
    sketch.arrow(document.right, mean.left, "idf-weighted\nmean")
    sketch.arrow((3.6, 3.0), middle.top, colour=V)
    total = sketch.box(9.25, 2.2, 1.35, 0.6, "$s = s_l + s_g$")
    for start, mark, name, side in [(window, "l", "local", 1), (middle, "g", "global", -1)]:
        hidden = sketch.grid(6.5, start.y, (4, 1), GREEN, name=f"$h_{mark}$", cell=CELL)
        score = sketch.grid(7.9, start.y, (1, 1), GREEN, name=f"$s_{mark}$", note=name, cell=CELL)
        sketch.arrow(start.right, hidden.left, f"$W_{mark}$, $b_{mark}$, tanh")
        sketch.arrow(hidden.right, score.left, f"$u_{mark}$", U)
        sketch.arrow(score.right, (8.9, total.y + 0.3 * side))
