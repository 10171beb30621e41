"""Words and their row numbers."""

import difflib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np


class UnknownWordError(KeyError):
    """A word that is not in the vocabulary."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the whole sentence in quotes


class WordList(list[str]):
    """A model's words, lent out. It is an ordinary list, and once it is changed the model lends another."""

    changed = False


def _noting_the_change(method: Callable) -> Callable:
    def change(words: WordList, *args: Any, **options: Any) -> Any:
        words.changed = True
        return method(words, *args, **options)

    return change


_CHANGES = "append clear extend insert pop remove reverse sort __delitem__ __iadd__ __imul__ __setitem__"
for _name in _CHANGES.split():
    setattr(WordList, _name, _noting_the_change(getattr(list, _name)))


class Words:
    """Distinct words in a fixed order. A word's id, or row, is its place in `words`."""

    def __init__(self, words: Iterable[str]) -> None:
        given = list(words)
        if isinstance(words, str) or not all(isinstance(word, str) for word in given):
            raise TypeError("words must be a list of strings, such as ['cat', 'dog'].")
        rows = {str(word): row for row, word in enumerate(given)}
        if len(rows) < len(given):
            repeated = Counter(given).most_common(1)[0][0]
            raise ValueError(f"{repeated!r} is in words more than once. Give each word one row.")
        self._rows, self._lent = rows, WordList(rows)

    @property
    def words(self) -> list[str]:
        if self._lent.changed:  # a fresh copy each time would make `words[i]` in a loop very slow
            self._lent = WordList(self._rows)
        return self._lent

    def index(self, word: str) -> int:
        """The word's place in `words`."""
        return row_of(word, self._rows)

    def __contains__(self, word: object) -> bool:
        return word in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


def row_of(word: str, rows: Mapping[str, int]) -> int:
    """The word's row, or an error that suggests near spellings."""
    if not isinstance(word, str):
        raise TypeError(f"A word must be a string such as 'king', not {type(word).__name__}.")
    if word in rows:
        return rows[word]
    raise UnknownWordError(f"{word[:40]!r} is not in the vocabulary. {_advice(word, rows)}")


def _advice(word: str, rows: Mapping[str, int]) -> str:
    plain = word.strip().lower()
    if plain in rows:
        return f"Did you mean {plain!r}?"
    if len(plain.split()) != 1:
        return "Give exactly one word."
    near = difflib.get_close_matches(plain, rows, n=20, cutoff=0.7)
    # Two swapped letters are the commonest slip, and difflib ranks them low.
    near.sort(key=lambda other: sorted(other) != sorted(plain))
    return f"Did you mean {' or '.join(map(repr, near[:3]))}?" if near else "Try a more common word."


class Vocabulary(Words):
    """`words`, most frequent first, and their `counts`."""

    def __init__(self, words: Iterable[str], counts: np.ndarray) -> None:
        super().__init__(words)
        self.counts = counts

    def __repr__(self) -> str:
        return f"Vocabulary({len(self):,} words)"
