"""A word's character n-grams, and the hash that gives each a row."""

from collections.abc import Iterable

__all__ = ["ngram_hash", "ngrams"]

SHORTEST, LONGEST = 3, 6


def ngrams(word: str) -> list[str]:
    """Every run of 3 to 6 characters in "<word>", shortest first. One that occurs twice is listed twice."""
    marked = f"<{word}>"
    return [marked[t : t + n] for n in range(SHORTEST, LONGEST + 1) for t in range(len(marked) - n + 1)]


def fnv1a(signed_bytes: Iterable[int]) -> int:
    value = 2166136261
    for byte in signed_bytes:
        value = (value ^ byte) * 16777619 & 0xFFFFFFFF
    return value


def ngram_hash(ngram: str) -> int:
    """32-bit FNV-1a over UTF-8, as fastText has it: each byte is read as signed."""
    return fnv1a(memoryview(ngram.encode("utf-8")).cast("b"))


def buckets_of(word: str, buckets: int) -> list[int]:
    return [ngram_hash(ngram) % buckets for ngram in ngrams(word)]
