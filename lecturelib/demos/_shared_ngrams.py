"""The character n-grams that two words share, and each word's neighbours."""

from functools import partial

from matplotlib.figure import Figure

from lecturelib.demos.base import Demo, text_box, typed_word
from lecturelib.demos.inputs import vectors_or_default
from lecturelib.display.words import label
from lecturelib.subwords import ngrams
from lecturelib.vectors import WordVectors

TILES_IN_A_ROW = 9
LONGEST_WORD = 60
SHARED, UNSHARED = "#8FE0C6", "#EEEEEE"


def _spelling(text: str, vectors: WordVectors, alphabet: set[str]) -> str:
    word = typed_word(text, vectors)
    if len(word) > LONGEST_WORD:
        raise ValueError(f"Type a word of at most {LONGEST_WORD} characters.")
    # Such a word would still get a vector, but only from the other n-grams in its buckets.
    if foreign := [character for character in word if character not in alphabet]:
        raise ValueError(f"No word in the vocabulary has the character {foreign[0]!r}. Try another word.")
    return word


def _draw_tiles(figure: Figure, top: float, grams: list[str], shared: set[str]) -> None:
    for line, n in enumerate(range(3, 7), 1):
        row, y = [gram for gram in grams if len(gram) == n], top - 0.082 * line
        if len(row) > TILES_IN_A_ROW:
            figure.text(0.02 + 0.08 * (TILES_IN_A_ROW - 1), y, f"+{len(row) - TILES_IN_A_ROW + 1} more")
            row = sorted(row, key=lambda gram: gram not in shared)[: TILES_IN_A_ROW - 1]
        for place, gram in enumerate(row):
            colour, edge = (SHARED, "black") if gram in shared else (UNSHARED, "none")
            box = {"facecolor": colour, "edgecolor": edge, "pad": 2.5}
            figure.text(0.02 + 0.08 * place, y, label(gram), family="monospace", size=13, bbox=box)


def _draw(vectors: WordVectors, alphabet: set[str], figure: Figure, first: str, second: str) -> None:
    words = [_spelling(text, vectors, alphabet) for text in (first, second)]
    shared = set(ngrams(words[0])) & set(ngrams(words[1]))
    figure.set_layout_engine("none")
    heading = f"N-grams in common: {len(shared)}.  Cosine: {vectors.similarity(*words):z.2f}"
    figure.text(0.015, 0.94, heading, size=15, weight="bold")
    for top, word in zip((0.84, 0.39), words, strict=True):
        origin = "in the vocabulary" if word in vectors else "not in the vocabulary"
        figure.text(0.015, top, f"{label(word, 30)} ({origin})", size=14)
        _draw_tiles(figure, top, ngrams(word), shared)
        nearest = [f"{cosine:z.2f}  {label(other, 17)}" for other, cosine in vectors.most_similar(word)]
        figure.text(0.76, top, "nearest words", size=14)
        figure.text(0.76, top - 0.04, "\n".join(nearest), va="top", linespacing=1.3)


def shared_ngrams(vectors: WordVectors | None = None) -> Demo:
    """Two typed words as n-gram tiles, with their neighbours in `vectors` (by default, our fastText)."""
    vectors = vectors_or_default(vectors, "fasttext")
    opening = ["motel", "hotel"] if "motel" in vectors and "hotel" in vectors else (vectors.words * 2)[:2]
    return Demo(
        'Change the second word to "model" and press Enter. Then invent a word.',
        partial(_draw, vectors, set("".join(vectors.words))),
        {box: text_box(box, word, width=260) for box, word in zip(("first", "second"), opening, strict=True)},
        height=4.4,
    )
