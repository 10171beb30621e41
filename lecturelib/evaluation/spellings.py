"""Finding a benchmark's words among the vectors' words, whatever their letter case."""

from functools import lru_cache

from lecturelib._support.text import normalize
from lecturelib.vectors import WordVectors


def fold(word: str) -> str:
    """Not `casefold`, which would make German "Maße" and "Masse" one word."""
    return word.lower() if word.isascii() else normalize(word).replace("ς", "σ")


def folded_rows(vectors: WordVectors) -> dict[str, int]:
    """Each word's row, whatever its case. The earliest, and so most frequent, spelling wins."""
    return spellings_of(tuple(vectors.words))[0]


@lru_cache(maxsize=4)  # a scoreboard's models share one vocabulary
def spellings_of(words: tuple[str, ...]) -> tuple[dict[str, int], dict[str, list[int]]]:
    """For each folded word, its first row. For those few that are spelt in several ways, all their rows."""
    first: dict[str, int] = {}
    several: dict[str, list[int]] = {}
    for row, word in enumerate(map(fold, words)):
        if first.setdefault(word, row) != row:
            several.setdefault(word, [first[word]]).append(row)
    return first, several
