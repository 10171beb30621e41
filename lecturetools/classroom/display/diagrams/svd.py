"""The SVD as blocks: what rank k keeps, and where a word's short vector is."""

from lecturetools.classroom.display.diagrams._kit import GREEN, WORDS, Sketch
from lecturetools.classroom.display.theme import GREY


def draw() -> None:
    sketch, y, cell = Sketch(3.6), 2.0, 0.28
    n, k, size, like = len(WORDS), 2, "$|\\mathcal{V}|$", [WORDS.index("like")]
    sketch.grid(2.0, y, (n, n), name="$X$", note=f"{size} × {size}", lit=like, rows=WORDS)
    sketch.text(3.6, y, "≈", size=22)
    sketch.grid(4.4, y, (n, k), GREEN, name="$U_k$", note=f"{size} × k", lit=like)
    diagonal = ["$\\sigma_1$", "0", "0", "$\\sigma_2$"]
    sketch.grid(5.9, y, (k, k), GREEN, name="$\\Sigma_k$", note="k × k", values=diagonal, cell=(0.4, 0.4))
    sketch.grid(8.3, y, (k, n), GREEN, name="$V_k^\\top$", note=f"k × {size}", cell=(cell, 0.4))
    for x in (5.1, 6.75):
        sketch.text(x, y, "×", GREY, 20)
    for x, role in [
        (2.0, "a long row for each word"),
        (4.4, "a short row for each word"),
        (8.3, "k patterns of contexts"),
    ]:
        sketch.text(x, 0.25, role, style="italic", size=12)
    sketch.text(5.9, 1.05, "their strengths", style="italic", size=12)
