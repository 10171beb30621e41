"""CW: a window's vectors end to end, a hidden layer and a score, for a real window and a corrupted one."""

from lecturetools.classroom.display.diagrams._kit import GREEN, INK, Sketch
from lecturetools.classroom.display.theme import GREY, U, V

CELL = (0.3, 0.3)


def draw() -> None:
    sketch, scores = Sketch(4.2), []
    loss = sketch.box(9.0, 2.1, 1.85, 0.8, "is $s$ above $s'$\nby at least 1?")
    for y, middle, mark, side, note in [(3.0, "like", "", 1, "real"), (1.2, "flying", "'", -1, "corrupted")]:
        for x, word in [(1.6, "I"), (2.5, middle), (3.4, "NLP")]:
            token = sketch.box(x, y + 0.85 * side, 0.8, 0.42, word, INK if word == middle else GREY)
            vector = sketch.grid(x, y, (1, 3), V, cell=CELL)
            sketch.arrow(*((token.bottom, vector.top) if side > 0 else (token.top, vector.bottom)), colour=V)
        sketch.text(0.05, y + 0.85 * side, note, GREY, ha="left")
        sketch.text(0.9, y, f"$x{mark}$", V, 16)
        hidden = sketch.grid(5.9, y, (4, 1), GREEN, name=f"$h{mark}$", cell=(0.3, 0.27))
        scores.append(sketch.grid(7.3, y, (1, 1), GREEN, name=f"$s{mark}$", cell=CELL))
        sketch.arrow(vector.right, hidden.left, r"$\tanh(Wx" + mark + " + b)$")
        sketch.arrow(hidden.right, scores[-1].left, rf"$u^\top h{mark}$", U)
        sketch.arrow(scores[-1].right, (loss.left[0], 2.1 + 0.25 * side))
    sketch.text(2.5, 2.1, "three rows of $V$, end to end", V)
    sketch.text(4.75, 2.1, "the same\n$W$, $b$ and $u$", GREY, 12)
