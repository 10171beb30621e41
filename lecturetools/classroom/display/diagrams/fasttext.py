"""fastText as a network, with the shape of each part."""

from lecturelib.subwords import ngrams
from lecturetools.classroom.display.diagrams._kit import GREEN, Sketch
from lecturetools.classroom.display.theme import U, V


def draw() -> None:
    sketch, y, parts = Sketch(3.7), 2.0, [*ngrams("dog"), "its own row"]
    word = sketch.box(0.55, y, 0.8, 0.5, "dog")
    rows = sketch.grid(3.3, y, (len(parts), 3), V, name="$Z_c$", note="parts × d", rows=parts)
    v_c = sketch.grid(4.75, y, (3, 1), V, name="$v_c$", note="d")
    asked = sketch.grid(
        6.6, y, (3, 3), U, name="rows of $U$", note="(K + 1) × d", rows=["barks", "tax", "of"]
    )
    answers = sketch.grid(8.25, y, (3, 1), GREEN, note="K + 1", values=["σ"] * 3)
    sketch.arrow(word.right, (2.1, y), "cut, and\nlook up")
    sketch.arrow(rows.right, v_c.left, "sum")
    sketch.arrow(v_c.right, (5.7, y))
    sketch.arrow(asked.right, answers.left, "dot with\neach row")
    for row, truth in enumerate(["yes: text", "no: noise", "no: noise"]):
        sketch.text(8.5, y + 0.28 * (1 - row), truth, size=12, ha="left")
    for x, half in [(2.5, "new: the input vector is computed"), (7.4, "as in negative sampling")]:
        sketch.text(x, 0.25, half, style="italic")
