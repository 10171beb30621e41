"""The one result that every method returns."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecturelib import senses
from lecturelib._support import formats
from lecturelib._support.files import PathLike
from lecturelib._support.settings import require_whole
from lecturelib._support.vocabulary import UnknownWordError, Words
from lecturelib.corpus import Corpus, require_corpus
from lecturelib.subwords import LENGTHS, buckets_of, require_lengths


class NotFiniteError(ValueError):
    """A matrix holds NaN or infinity."""


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1. A zero row stays zero, so its cosine with anything is 0."""
    lengths = np.sqrt(np.einsum("...i,...i", matrix, matrix, dtype=np.float64))[..., None]
    return np.divide(matrix, lengths, out=np.zeros(matrix.shape, np.float32), where=lengths > 0)


def _frozen_rows(name: str, values: ArrayLike, words: list[str] | None, width: int = 0) -> np.ndarray:
    """Read-only float32, with a row for each of the `words` and `width` columns, where given."""
    # A read-only view of an array that its owner can still change is copied too.
    views = [values, getattr(values, "base", None)]
    frozen = isinstance(values, np.ndarray) and not any(
        isinstance(a, np.ndarray) and a.flags.writeable for a in views
    )
    with np.errstate(over="ignore"):
        matrix = np.array(values, dtype=np.float32, order="C", copy=None if frozen else True)
    if matrix.ndim != 2 or matrix.size == 0 or (words is not None and len(matrix) != len(words)):
        rows = (
            "rows of numbers" if words is None else f"one row of numbers for each of the {len(words)} words"
        )
        raise ValueError(f"{name} needs {rows}, but its shape is {matrix.shape}.")
    if width and matrix.shape[1] != width:
        raise ValueError(f"{name} needs {width} columns, but its shape is {matrix.shape}.")
    finite = np.isfinite(matrix).all(axis=1)
    if not finite.all():
        row = f"of {words[finite.argmin()]!r}" if words else finite.argmin()
        raise NotFiniteError(f"The {name} row {row} holds NaN or infinity.")
    matrix.flags.writeable = False
    return matrix


def _listed(given: Any) -> list[Any]:
    """Nothing, one word, one vector or a list of those, as a list."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [] if given is None else [given]
    items = list(given)
    return [items] if items and isinstance(items[0], Real) else items


class WordVectors(Words):
    """Row i of `matrix` (|𝒱| x d, float32, read-only) is the vector of `words[i]`.

    The other parts are None where a method has none. `context` (|𝒱| x d): the output vectors U.
    `biases` (|𝒱| x 2): GloVe's b and c. `subwords` (buckets x d): fastText's n-gram vectors, from which
    `vectors[word]` builds a word that is not `in` the vocabulary, with `ngram_lengths` as (shortest,
    longest). `weights`: by name, whatever else CW or HSMN learnt, and otherwise empty. `info`: settings,
    losses and seconds.
    """

    def __init__(
        self,
        words: Iterable[str],
        matrix: ArrayLike,
        *,
        context: ArrayLike | None = None,
        biases: ArrayLike | None = None,
        subwords: ArrayLike | None = None,
        ngram_lengths: tuple[int, int] = LENGTHS,
        weights: Mapping[str, ArrayLike] | None = None,
        info: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(words)
        self.matrix = matrix
        dim = self.matrix.shape[1]
        self.context = None if context is None else _frozen_rows("context", context, self.words, dim)
        self.biases = None if biases is None else _frozen_rows("biases", biases, self.words, 2)
        self.subwords = None if subwords is None else _frozen_rows("subwords", subwords, None, dim)
        require_lengths(*ngram_lengths)
        self.ngram_lengths = int(ngram_lengths[0]), int(ngram_lengths[1])
        self.weights = {
            name: _frozen_rows(name, np.reshape(part, (1, -1)), None).reshape(np.shape(part))
            for name, part in (weights or {}).items()
        }
        self.info = dict(info or {})

    @property
    def matrix(self) -> np.ndarray:
        return self._matrix

    @matrix.setter
    def matrix(self, values: ArrayLike) -> None:
        self._matrix = _frozen_rows("matrix", values, self.words)
        self._unit: np.ndarray | None = None

    @classmethod
    def load(cls, path: PathLike, *, format: str | None = None, limit: int | None = None) -> "WordVectors":
        """Read word2vec or GloVe text (.txt, .vec), word2vec binary (.bin), a .gz of those, or .npz.

        limit: keep only this many words from the top, where the frequent ones are.
        """
        if limit is not None:
            require_whole("limit", limit)
        parts = formats.read(path, format, limit)
        try:
            return cls(**parts)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{path}: {error}") from None

    def save(self, path: PathLike, *, format: str | None = None) -> None:
        """Write by suffix, or as `format` "text", "binary" or "npz". Only npz keeps the optional parts."""
        names = "context", "biases", "subwords", "ngram_lengths", "weights"
        optional = {name: getattr(self, name) for name in names}
        formats.write(path, format, self.words, self.matrix, optional, self.info)

    def save_for_projector(self, folder: PathLike, *, limit: int = 10_000) -> None:
        """Write the first words as vectors.tsv and metadata.tsv, for TensorFlow's Embedding Projector."""
        require_whole("limit", limit)
        formats.write_for_projector(folder, self.words[:limit], self.matrix[:limit])

    def similarity(self, a: str, b: str) -> float:
        """The cosine between two words' vectors."""
        return float(np.clip(unit_rows(self[a]) @ unit_rows(self[b]), -1, 1))

    def most_similar(
        self, word: Any = None, *, positive: Any = None, negative: Any = None, k: int = 5
    ) -> list[tuple[str, float]]:
        """The k other words of highest cosine with a word or a vector, as (word, cosine).

        As in gensim, a list of those stands for their sum, with each word's vector first scaled to length 1.
        `positive` is another name for the first argument, and whatever is in `negative` is subtracted.
        """
        added = _listed(word) + _listed(positive)
        given = added + _listed(negative)
        if len(given) == 1 and not isinstance(given[0], Iterable):
            self.index(given[0])  # it raises the error that says what a word must be
        if not given:
            raise ValueError("The list is empty. Give a word, a vector, or a list of them.")
        rows = [unit_rows(self[each]) if isinstance(each, str) else self._vector(each) for each in given]
        target = np.sum(rows[: len(added)], axis=0) - np.sum(rows[len(added) :], axis=0)
        return self._nearest(target, [each for each in given if isinstance(each, str)], k)

    def embed(self, texts: Iterable[Any], *, weight_by: Corpus | None = None) -> np.ndarray:
        """A row for each text or list of tokens: the mean vector of its known words, or zeros if it has none.

        weight_by: a word with the share p of this corpus gets the weight 0.001 / (0.001 + p).
        """
        from lecturelib._support.text import tokenize  # the vectors themselves need only NumPy

        if isinstance(texts, str):
            raise TypeError('Give a list of texts, as in embed(["one text"]).')
        p = np.zeros(len(self))
        if weight_by is not None:
            require_corpus(weight_by)
            counts = dict(zip(weight_by.vocabulary.words, weight_by.vocabulary.counts, strict=True))
            p = np.array([counts.get(word, 0) for word in self.words]) / len(weight_by)
        weights = 0.001 / (0.001 + p)
        means = []
        for text in texts:
            tokens = tokenize(text) if isinstance(text, str) else text
            rows = [self.index(token) for token in tokens if token in self]
            means.append(weights[rows] @ self.matrix[rows] / (weights[rows].sum() or 1))
        return np.array(means, np.float32).reshape(-1, self.matrix.shape[1])

    def _vector(self, values: ArrayLike) -> np.ndarray:
        vector, dim = np.asarray(values), self.matrix.shape[1]
        if vector.shape != (dim,) or vector.dtype.kind not in "fiu" or not np.isfinite(vector).all():
            raise ValueError(f"Give words, or vectors of {dim} finite numbers, not {values!r:.60}.")
        return vector

    def analogy(self, a: str, b: str, c: str, *, k: int = 5) -> list[tuple[str, float]]:
        """a is to b as c is to what? The k words nearest b - a + c (unit vectors), these three left out."""
        return self._nearest(unit_rows(self[b]) - unit_rows(self[a]) + unit_rows(self[c]), [a, b, c], k)

    def senses(self, word: str) -> np.ndarray:
        """A row for each of the word's prototypes, if HSMN split it. Otherwise its one vector, as a row."""
        return senses.prototypes(self.weights, self.matrix, self.index(word))

    def sense_scores(self, tokens: Sequence[str], position: int) -> np.ndarray:
        """How well each of the `senses` of tokens[position] fits there. The highest score chooses the sense.

        A score is the cosine of the sense's centroid with the idf-weighted mean of the five known words on
        each side. With no known word there, all are 0. A word that was not split scores 1.
        """
        if isinstance(tokens, str) or len(tokens) == 0:
            raise ValueError("Give a list of one or more tokens, as tokenize(text) makes.")
        require_whole("position", position, 0, len(tokens) - 1)
        before = [self.index(word) for word in tokens[:position] if word in self]
        after = [self.index(word) for word in tokens[position + 1 :] if word in self]
        return senses.sense_scores(self.weights, self.matrix, self.index(tokens[position]), before, after)

    def _nearest(self, target: np.ndarray, asked: list[str], k: int) -> list[tuple[str, float]]:
        require_whole("k", k)
        if not target.any():
            whose = f" for {', '.join(map(repr, asked))}" if asked else ""
            raise ValueError(f"The vector{whose} is zero, so nothing is near it. Try another.")
        if self._unit is None or self.matrix.flags.writeable:  # if it was unlocked, it may have changed
            self._unit = unit_rows(self.matrix)
        cosines = np.clip(self._unit @ unit_rows(target), -1, 1)
        best = np.argsort(-cosines, kind="stable")[: k + len(asked)]
        return [(self.words[i], float(cosines[i])) for i in best if self.words[i] not in asked][:k]

    def __getitem__(self, word: str | list[str] | tuple[str, ...]) -> np.ndarray:
        """A word's vector, or for a list of words a row for each."""
        if isinstance(word, list | tuple | np.ndarray):
            return np.array([self[each] for each in word], np.float32).reshape(-1, self.matrix.shape[1])
        if self.subwords is None or not isinstance(word, str) or word in self:
            return self.matrix[self.index(word)]
        if not word:
            raise UnknownWordError("An empty string has no n-grams, and so no vector. Give a word.")
        return self.subwords[buckets_of(word, len(self.subwords), *self.ngram_lengths)].sum(axis=0)

    def __repr__(self) -> str:
        return f"WordVectors({len(self):,} words, {self.matrix.shape[1]} dimensions)"
