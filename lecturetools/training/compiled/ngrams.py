"""`subwords.buckets_of` for a whole vocabulary at once, and an order of the rows that suits the cache."""

import numpy as np

from lecturelib.subwords import LONGEST, SHORTEST, fnv1a
from lecturetools.training.compiled.rows import compiled, inlined

_fnv1a = inlined(fnv1a)


@compiled
def _hash_ngrams(
    text: np.ndarray, characters: np.ndarray, words: np.ndarray, buckets: int, shortest: int, longest: int
) -> tuple[np.ndarray, np.ndarray]:
    """`characters` has the byte at which each character starts, and `words` the character for each word."""
    offsets = np.zeros(len(words), np.int64)
    parts = np.empty((longest - shortest + 1) * len(characters), np.int32)
    for w in range(len(words) - 1):
        parts[offsets[w]], end = buckets + w, offsets[w] + 1
        for n in range(shortest, longest + 1):
            mark = int(n == 1)  # a mark alone is no n-gram
            for first in range(words[w] + mark, words[w + 1] - n + 1 - mark):
                parts[end] = _fnv1a(text[characters[first] : characters[first + n]]) % buckets
                end += 1
        offsets[w + 1] = end
    return offsets, parts[: offsets[-1]]


def parts_of(
    words: list[str], buckets: int, shortest: int = SHORTEST, longest: int = LONGEST
) -> tuple[np.ndarray, np.ndarray]:
    """Word w is made of the rows parts[offsets[w]:offsets[w + 1]]: its own, then `subwords.buckets_of`."""
    marked = [f"<{word}>" for word in words]
    text = np.frombuffer("".join(marked).encode("utf-8"), np.int8)
    characters = np.append(np.flatnonzero(text >= -64), len(text))  # a lower byte continues a character
    return _hash_ngrams(text, characters, np.cumsum([0, *map(len, marked)]), buckets, shortest, longest)


def places_by_first_use(parts: np.ndarray, rows: int) -> np.ndarray:
    """Where to keep each row while training. Hashing scatters a word's rows over the whole table.

    In this order the frequent words' rows lie together, and so do the rows that a rare word is first to use.
    """
    first_use = np.full(rows, len(parts))
    np.minimum.at(first_use, parts, np.arange(len(parts)))
    return np.argsort(np.argsort(first_use)).astype(np.int32)
