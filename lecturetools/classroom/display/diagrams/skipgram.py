"""Skip-gram as a network, with the shape of each part."""

import numpy as np

from lecturetools.classroom.display.diagrams._kit import GREEN, WORDS, Sketch
from lecturetools.classroom.display.theme import U, V


def draw() -> None:
    sketch, y = Sketch(3.7), 1.95
    c, o = WORDS.index("like"), WORDS.index("NLP")
    one_hot = np.eye(len(WORDS), dtype=int)
    centre = sketch.grid(
        1.0, y, (8, 1), name="centre", note="$|\\mathcal{V}|$", lit=[c], values=list(one_hot[c]), rows=WORDS
    )
    inputs = sketch.grid(2.05, y, (8, 3), V, name="$V$", note="$|\\mathcal{V}|$ × d", lit=[c])
    v_c = sketch.grid(3.55, y, (3, 1), V, name="$v_c$", note="d")
    outputs = sketch.grid(4.6, y, (8, 3), U, name="$U$", note="$|\\mathcal{V}|$ × d")
    scores = sketch.grid(6.2, y, (8, 1), GREEN, name="scores", note="$|\\mathcal{V}|$")
    p = sketch.grid(7.5, y, (8, 1), GREEN, name="$p$", note="$|\\mathcal{V}|$")
    sketch.grid(
        9.35, y, (8, 1), name="context", note="$|\\mathcal{V}|$", lit=[o], values=list(one_hot[o]), rows=WORDS
    )
    sketch.arrow(centre.right, inputs.left)
    sketch.arrow(inputs.right, v_c.left, "look up")
    sketch.arrow(v_c.right, outputs.left)
    sketch.arrow(outputs.right, scores.left, "dot with\neach row")
    sketch.arrow(scores.right, p.left, "softmax")
    sketch.arrow(p.right, (8.45, y), "loss")
    for x, layer in [
        (1.0, "input layer"),
        (3.55, "hidden layer"),
        (6.85, "output layer"),
        (9.2, "the truth"),
    ]:
        sketch.text(x, 0.2, layer, style="italic")
