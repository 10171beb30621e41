"""MiniLM: a table, positions, and six layers of attention and a small network."""

from lecturetools.classroom.display.diagrams._kit import GREEN, Sketch
from lecturetools.classroom.display.theme import GREY, V


def draw() -> None:
    sketch, y = Sketch(3.3), 1.3
    table = sketch.box(0.75, y, 1.3, 1.1, "table $V$\n+ positions,\nnormalise", V)
    attention = sketch.box(2.8, y, 1.3, 0.8, "attention,\n12 heads", GREEN)
    first = sketch.box(4.4, y, 1.15, 0.8, "add,\nnormalise")
    network = sketch.box(6.25, y, 1.3, 0.8, "one hidden\nlayer", GREEN)
    second = sketch.box(7.85, y, 1.15, 0.8, "add,\nnormalise")
    out = sketch.grid(9.4, y, (4, 3), GREEN, name="$X$", note="T × d", cell=(0.25, 0.25))
    steps = [table, attention, first, network, second, out]
    for before, after in zip(steps, steps[1:], strict=False):
        sketch.arrow(before.right, after.left)
    for start, adder in [(1.85, first), (5.25, second)]:
        sketch.ax.plot([start, start, adder.x], [y, 2.3, 2.3], color=GREY, linewidth=1.6)
        sketch.arrow((adder.x, 2.36), adder.top, colour=GREY)
        sketch.text((start + adder.x) / 2, 2.48, "a copy goes round", GREY, 12)
    for box, job in [(table, "T pieces in"), (attention, "mixes the rows"), (network, "each row alone")]:
        sketch.text(box.x, 0.55, job, size=12, style="italic")
    sketch.ax.plot([1.6, 1.6, 8.65, 8.65, 1.6], [0.25, 2.8, 2.8, 0.25, 0.25], "--", color=GREY, linewidth=1.2)
    sketch.text(5.1, 3.02, "one layer: there are six, each with its own weights")
