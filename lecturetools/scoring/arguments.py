"""A check on what a user passes to a score or a demo."""

from lecturelib.vectors import WordVectors


def require_vectors(vectors: object) -> None:
    if not isinstance(vectors, WordVectors):
        raise TypeError(
            f"Give WordVectors, not a {type(vectors).__name__}. Wrap a matrix as WordVectors(words, matrix)."
        )
