"""One head of attention, for one word of a sentence."""

from lecturetools.classroom.display.diagrams._kit import GREEN, Sketch
from lecturetools.classroom.display.theme import U, V

WORDS = ["the", "river", "bank"]


def draw() -> None:
    sketch, y = Sketch(4.5), 2.35
    X = sketch.grid(1.1, y, (3, 4), name="$X$", note="T × d", rows=WORDS)
    Q = sketch.grid(3.9, 3.65, (3, 2), V, name="queries $Q$", lit=[2])
    K = sketch.grid(3.9, y - 0.1, (3, 2), U, name="keys $K$")
    Z = sketch.grid(3.9, 0.8, (3, 2), GREEN, name="values $Z$", note="T × $d_h$")
    scores = sketch.grid(5.7, y - 0.1, (3, 1), GREEN, name="scores")
    a = sketch.grid(7.6, y - 0.1, (3, 1), GREEN, name="weights", values=[0.1, 0.6, 0.3], cell=(0.45, 0.28))
    mean = sketch.box(7.6, 0.8, 1.5, 0.45, "weighted sum", GREEN)
    h = sketch.grid(9.3, 0.8, (1, 2), GREEN, name="$h$", note='for "bank"')
    sketch.arrow((X.right[0], y + 0.3), (Q.left[0], Q.y - 0.1), "$W_Q$   ", V)
    sketch.arrow((X.right[0], K.y), K.left, "$W_K$", U)
    sketch.arrow((X.right[0], y - 0.4), Z.left, "   $W_Z$", GREEN)
    sketch.arrow((Q.right[0], Q.y - 0.28), (scores.left[0] - 0.1, scores.y + 0.35), colour=V)
    sketch.text(4.5, 3.55, 'the query of "bank"', V, 12, ha="left")
    sketch.arrow(K.right, scores.left, "dot")
    sketch.arrow(scores.right, a.left, "softmax")
    sketch.arrow(a.bottom, mean.top)
    sketch.arrow(Z.right, mean.left)
    sketch.arrow(mean.right, h.left)
