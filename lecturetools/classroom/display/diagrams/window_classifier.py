"""The window classifier: three words' features laid end to end, and a score for each tag."""

from lecturetools.classroom.display.diagrams._kit import GREEN, INK, Sketch
from lecturetools.classroom.display.theme import GREY, V

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "…"]
CELL = 0.24


def draw() -> None:
    sketch, y = Sketch(4.3), 2.55
    for x, word in [(0.5, "lives"), (6.7, ".")]:
        sketch.text(x, 3.85, word, GREY)
    for x, word, place in [(1.65, "in", "t-1"), (3.6, "Palo", "t"), (5.55, "Alto", "t+1")]:
        token = sketch.box(x, 3.85, 1.1, 0.45, word, INK if place == "t" else GREY)
        features = sketch.grid(x - 1.5 * CELL, y, (1, 5), name=f"$f(w_{{{place}}})$", cell=(CELL, 0.3))
        vector = sketch.grid(x + 2.5 * CELL, y, (1, 3), V, name=f"$v_{{w_{{{place}}}}}$", cell=(CELL, 0.3))
        sketch.arrow((x - 0.2, token.bottom[1]), (features.x, y + 0.52))
        sketch.arrow((x + 0.3, token.bottom[1]), (vector.x, y + 0.52), colour=V)
    sketch.ax.plot([0.69, 0.69, 6.51, 6.51], [2.32, 2.22, 2.22, 2.32], color=INK, linewidth=1.2)
    sketch.text(6.65, y, "$x_t$", size=15, ha="left")
    sketch.text(7.3, 3.2, "$f$: discrete features", ha="left")
    sketch.text(7.3, 2.85, "$v$: the word's vector,\nthe part that we swap", V, ha="left", va="top")

    weights = sketch.grid(3.6, 1.1, (6, 24), note="$A$: tags × features", lit=[3], cell=(CELL, 0.22))
    scores = sketch.grid(8.5, 1.1, (6, 1), GREEN, note="scores", lit=[3], rows=TAGS, cell=(0.3, 0.22))
    sketch.arrow((3.6, 2.25), weights.top)
    sketch.text(3.75, 2.0, "dot with each row", size=12, ha="left")
    sketch.arrow(weights.right, (7.65, 1.1))
    sketch.text(scores.right[0] + 0.1, 0.99, "the highest\nwins", GREEN, ha="left")
