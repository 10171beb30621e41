"""The softmax reads every row of U. Negative sampling reads K + 1."""

from lecturetools.classroom.display.diagrams._kit import GREEN, WORDS, Sketch
from lecturetools.classroom.display.theme import GREY, U, V


def draw() -> None:
    sketch, y, cell = Sketch(4.0), 1.85, (0.28, 0.3)
    truths = {WORDS.index(word): truth for word, truth in [("NLP", "yes"), ("flying", "no"), ("enjoy", "no")]}
    questions = {0: 'Softmax: which word is near "like"?', 5: 'Negative sampling: is this word near "like"?'}
    for left, question in questions.items():
        sketch.text(left + 2.5, 3.75, question, size=14)
        v_c = sketch.grid(left + 0.45, y, (3, 1), V, name=r"$v_{\rm like}$")
        sketch.arrow(v_c.right, (left + 1.05, y))
        sketch.grid(left + 2.3, y, (8, 3), U, name="$U$", lit=truths if left else None, rows=WORDS, cell=cell)
    sketch.ax.axvline(4.85, 0.03, 0.97, color=GREY, linewidth=0.8)

    p = sketch.grid(3.95, y, (8, 1), GREEN, name="$p$", cell=cell)
    sketch.arrow((2.72, y), p.left, "softmax")
    sketch.text(2.5, 0.3, "$|\\mathcal{V}|$ dot products, tied together by Z")
    for row, truth in truths.items():
        height = y + (3.5 - row) * cell[1]
        answer = sketch.grid(8.45, height, (1, 1), GREEN, values=["σ"], cell=cell)
        sketch.arrow((7.72, height), answer.left)
        sketch.text(8.7, height, f"{truth}: {'text' if truth == 'yes' else 'noise'}", ha="left")
    sketch.text(7.5, 0.3, "K + 1 dot products, each on its own")
