"""From a word's uses to its prototypes: describe each context, cluster, relabel, train again."""

from lecturetools.classroom.display.diagrams._kit import GREEN, Sketch
from lecturetools.classroom.display.theme import GREY, V

USES = ["the river bank flooded", "a bank loan at 4%", "on the bank of a lake", "the bank raised rates"]


def draw() -> None:
    sketch, ys = Sketch(3.1), [2.15, 1.6, 1.05, 0.5]
    for x, step in [
        (1.2, "each use"),
        (3.6, "its context\nas a vector"),
        (5.6, "cluster"),
        (7.2, "relabel"),
        (9.1, "train again"),
    ]:
        sketch.text(x, 2.75, step, GREY)
    centroids = [sketch.grid(5.6, y, (1, 3), GREEN, note=rf"$\mu_{j}$") for j, y in [(1, 1.9), (2, 0.75)]]
    for n, (y, use) in enumerate(zip(ys, USES, strict=True)):
        sketch.text(2.4, y, use, ha="right")
        context = sketch.grid(3.6, y, (1, 3), GREEN)
        sketch.arrow((2.45, y), context.left)
        sketch.arrow(context.right, centroids[n % 2].left)
    for j, centroid in enumerate(centroids, 1):
        word = sketch.box(7.2, centroid.y, 1.0, 0.45, f"bank$_{j}$")
        prototype = sketch.grid(9.1, centroid.y, (1, 3), V, note=f"prototype {j}")
        sketch.arrow(centroid.right, word.left)
        sketch.arrow(word.right, prototype.left, colour=V)
