"""Choosing among the senses that HSMN has learnt for a word. `models/hsmn.py` learns them."""

import numpy as np

SENSE_WINDOW = 5  # the words on each side that choose a sense


def prototypes(weights: dict[str, np.ndarray], matrix: np.ndarray, word: int) -> np.ndarray:
    """A row for each sense of the word with this id. A word that was not split has its one vector."""
    i = _place_among_split(weights, word)
    return matrix[word][None] if i is None else weights["prototypes"][i]


def sense_scores(
    weights: dict[str, np.ndarray], matrix: np.ndarray, word: int, before: list[int], after: list[int]
) -> np.ndarray:
    """The cosine of each sense's centroid with the idf-weighted sum of the nearest words on each side."""
    i = _place_among_split(weights, word)
    if i is None:
        return np.ones(1, np.float32)
    neighbours = before[-SENSE_WINDOW:] + after[:SENSE_WINDOW]
    context = weights["idf"][neighbours] @ matrix[neighbours]
    length = np.linalg.norm(context)
    return weights["centroids"][i] @ (context / length if length > 0 else context)


def _place_among_split(weights: dict[str, np.ndarray], word: int) -> int | None:
    places = np.flatnonzero(weights.get("split", np.empty(0)) == word)
    return int(places[0]) if len(places) else None
