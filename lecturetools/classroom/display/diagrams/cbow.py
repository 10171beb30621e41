"""CBOW as a network, with the shape of each part."""

from lecturetools.classroom.display.diagrams._kit import GREEN, Sketch
from lecturetools.classroom.display.theme import U, V

SENTENCE = ["the", "man", "loves", "his", "son"]


def draw() -> None:
    sketch, y, size, cell = Sketch(3.3), 1.75, "$|\\mathcal{V}|$", (0.28, 0.34)
    context = [word for word in SENTENCE if word != "loves"]
    table = sketch.grid(1.1, y, (5, 3), V, name="$V$", note=f"{size} × d", lit=[0, 1, 3, 4], rows=SENTENCE)
    clues = sketch.grid(3.3, y, (4, 3), V, name="context", note="n × d", rows=context, cell=cell)
    h = sketch.grid(4.65, y, (3, 1), V, name="$h$", note="d")
    outputs = sketch.grid(5.65, y, (5, 3), U, name="$U$", note=f"{size} × d")
    scores = sketch.grid(7.15, y, (5, 1), GREEN, name="scores", note=size)
    p = sketch.grid(8.35, y, (5, 1), GREEN, name="$p$", note=size)
    truth = sketch.grid(9.45, y, (5, 1), name='"loves"', note=size, lit=[2], values=[0, 0, 1, 0, 0])
    sketch.arrow(table.right, (2.4, y), "look up")
    sketch.arrow(clues.right, h.left, "mean")
    sketch.arrow(h.right, outputs.left)
    sketch.arrow(outputs.right, scores.left, "dot with\neach row")
    sketch.arrow(scores.right, p.left, "softmax")
    sketch.arrow(p.right, truth.left, "loss")
    for x, part in [(2.2, "input layer"), (4.65, "hidden layer"), (7.1, "output layer"), (9.4, "the truth")]:
        sketch.text(x, 0.25, part, style="italic")
