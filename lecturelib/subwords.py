"""A word's character n-grams, and the hash that gives each a row."""

from collections.abc import Iterable

from lecturelib._support.settings import require_whole

__all__ = ["ngram_hash", "ngrams"]

LENGTHS = SHORTEST, LONGEST = 3, 6


def ngrams(word: str, *, shortest: int = SHORTEST, longest: int = LONGEST) -> list[str]:
    """Every run of these lengths in "<word>", shortest first. One that occurs twice is listed twice.

    A mark alone is no n-gram, since every word would have it.
    """
    require_lengths(shortest, longest)
    marked, singles = f"<{word}>", list(word) if shortest == 1 else []
    lengths = range(max(shortest, 2), longest + 1)
    return singles + [marked[t : t + n] for n in lengths for t in range(len(marked) - n + 1)]


def require_lengths(shortest: int, longest: int) -> None:
    require_whole("shortest", shortest, most=20)
    require_whole("longest", longest, shortest, 20)


def fnv1a(signed_bytes: Iterable[int]) -> int:
    value = 2166136261
    for byte in signed_bytes:
        value = (value ^ byte) * 16777619 & 0xFFFFFFFF
    return value


def ngram_hash(ngram: str) -> int:
    """32-bit FNV-1a over UTF-8, as fastText has it: each byte is read as signed."""
    return fnv1a(memoryview(ngram.encode("utf-8")).cast("b"))


def buckets_of(word: str, buckets: int, shortest: int = SHORTEST, longest: int = LONGEST) -> list[int]:
    return [ngram_hash(ngram) % buckets for ngram in ngrams(word, shortest=shortest, longest=longest)]
