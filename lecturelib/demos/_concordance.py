"""A word's occurrences in real text, lined up one under another."""

import re
from collections.abc import Iterable
from functools import partial

import ipywidgets as widgets
import regex
from matplotlib.figure import Figure

from lecturelib.datasets.news import load_articles
from lecturelib.demos.base import Demo, slider, text_box, typed_word
from lecturelib.display.words import label, shown
from lecturelib.support.text import normalize, tokenize

LINES = 9
SIDE = 38  # characters of context on each side


def occurrences(texts: list[str], folded: list[str], word: str) -> list[tuple[str, str, str]]:
    """(left, word, right) for the first use in each text, so that one story cannot fill the page."""
    whole = regex.compile(rf"(?<!\w'?){regex.escape(word)}(?!'?\w)", regex.IGNORECASE)
    matches = (whole.search(text) for text, lower in zip(texts, folded, strict=True) if word in lower)
    return [
        (m.string[max(m.start() - SIDE - 1, 0) : m.start()], m[0], m.string[m.end() : m.end() + SIDE + 1])
        for m in matches
        if m
    ]


def _draw(texts: list[str], folded: list[str], figure: Figure, text: str, page: int, hide: bool) -> None:
    word = typed_word(text)
    found = occurrences(texts, folded, word)
    if not found:
        raise ValueError(f"{word[:40]!r} is in none of the texts. Try a more common word.")
    first = LINES * min(page - 1, (len(found) - 1) // LINES)
    lines = found[first : first + LINES]
    figure.set_layout_engine("none")
    title = f"Lines {first + 1} to {first + len(lines)} of {len(found):,}, one from each text with the word"
    figure.text(0.5, 0.93, title, ha="center", size=14)
    gap = 0.009 + 0.0062 * (6 if hide else len(shown(word, 16)))
    for row, (left, middle, right) in enumerate(lines):
        # Cut at a space, as half a word can look like another word.
        left = re.sub(r"^\S*\s", "", left) if len(left) > SIDE else left
        right = re.sub(r"\s\S*$", "", right) if len(right) > SIDE else right
        left, right = shown(left.strip()), shown(right.strip())  # a mask may be longer than its word
        if hide:
            left, right = (re.sub(rf"(?i)\b{re.escape(word)}\b", "____", side) for side in (left, right))
        write = partial(figure.text, y=0.82 - 0.095 * row, size=13)
        write(0.5 - gap, s=label(left[-48:]), ha="right")
        write(0.5, s="______" if hide else label(middle, 16), ha="center", weight="bold", color="C0")
        write(0.5 + gap, s=label(right))


def concordance(texts: Iterable[str] | None = None) -> Demo:
    """Look a word up in `texts`, one string for each document (the news articles if none are given)."""
    given = load_articles() if texts is None else list(texts) if isinstance(texts, Iterable) else []
    if isinstance(texts, str) or not given or not all(isinstance(text, str) for text in given):
        raise TypeError("Give a list of texts, such as ['The first article.', 'The second.'].")
    clean = [" ".join(normalize(text, lowercase=False).split()) for text in given]
    folded = [text.lower() for text in clean]
    has_banking = occurrences(clean, folded, "banking")
    opening = "banking" if has_banking else next((word for text in clean for word in tokenize(text)), "")
    controls = {
        "text": text_box("word", opening),
        "page": slider("page", 1, 1, 10),
        "hide": widgets.Checkbox(description="hide the word", indent=False, layout={"width": "auto"}),
    }
    hint = "Type a word and press Enter. Could a friend guess it from the picture, with the word hidden?"
    return Demo(hint, partial(_draw, clean, folded), controls, height=3.6)
