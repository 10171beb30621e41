"""One window classifier that tags names, in which only the vectors change."""

import re
import warnings
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import sklearn
from packaging.version import Version
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from lecturelib._support.settings import require_whole
from lecturelib._support.text import normalize
from lecturelib.evaluation.entities import TOKEN, Article, Sentence, tagged
from lecturelib.evaluation.spellings import fold, folded_rows
from lecturelib.vectors import WordVectors, unit_rows
from lecturetools.scoring.arguments import require_vectors
from lecturetools.scoring.entity_scores import EntityScore

# Chosen on the news set's dev articles: see docs/ner.md.
FIT = 0.03  # the SVM's C
VECTOR_LENGTH = 2.0
SLACK = 0.5  # the solver's tolerance, in units of the margin
_FIT_WHOLE = 3_000_000  # with no more nonzero features than this, every token is fitted at once
EDGE = ""  # the word beyond each end of a sentence


def discrete_features(word: str) -> dict[str, str | bool]:
    lower = word.lower()
    shape = "".join("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in word)
    return {
        "word": lower,
        "capital": word[:1].isupper(),
        "shape": re.sub(r"(.)\1+", r"\1\1", shape),
        **{f"first {n}": lower[:n] for n in (2, 3)},
        **{f"last {n}": lower[-n:] for n in (2, 3, 4)},
    }


# A comparison trains many taggers on the same words, and tests them on the same others.
@lru_cache(maxsize=4)
def _encoder(words: tuple[str, ...]) -> DictVectorizer:
    return DictVectorizer().fit(map(discrete_features, words))


@lru_cache(maxsize=8)
def _encoded(encoder: DictVectorizer, words: tuple[str, ...]) -> sparse.csr_matrix:
    return encoder.transform(map(discrete_features, words))


def windows(sentences: Sequence[Sequence[str]]) -> tuple[list[str], np.ndarray]:
    """The distinct words, and for each token the places in that list of (previous, own, next) word."""
    places = {EDGE: 0}
    padded = [[0, *(places.setdefault(word, len(places)) for word in tokens), 0] for tokens in sentences]
    triples = [triple for ids in padded for triple in zip(ids, ids[1:], ids[2:], strict=False)]
    return list(places), np.array(triples, dtype=np.intp).reshape(-1, 3)


def _threes_side_by_side(rows: sparse.csr_matrix) -> sparse.csr_matrix:
    """Each three rows as one. SciPy's reshape would give the same, but copies the matrix several times."""
    count, width = rows.shape
    rows.indices += np.repeat(np.arange(count, dtype=np.int32) % 3 * width, np.diff(rows.indptr))
    return sparse.csr_matrix((rows.data, rows.indices, rows.indptr[::3].copy()), (count // 3, 3 * width))


def best_paths(scores: np.ndarray, lengths: np.ndarray, tags: Sequence[str]) -> np.ndarray:
    """Viterbi's algorithm, on all sentences at once: the best tags in which I-X follows only B-X or I-X."""
    barred = np.array([[b[0] == "I" and a[2:] != b[2:] for b in tags] for a in ["O", *tags]])
    opening, step = np.where(barred[0], -np.inf, 0), np.where(barred[1:], -np.inf, 0)
    starts, best = np.cumsum(lengths) - lengths, scores.copy()
    best[starts[lengths > 0]] += opening
    later = [starts[lengths > t] + t for t in range(1, lengths.max(initial=0))]
    for rows in later:
        best[rows] += (best[rows - 1, :, None] + step).max(axis=1)
    path = best.argmax(axis=1)  # final for each sentence's last token
    for rows in reversed(later):
        path[rows - 1] = (best[rows - 1] + step[:, path[rows]].T).argmax(axis=1)
    return path


class Tagger:
    """A linear classifier over a window of three words. `train_tagger` makes one."""

    def __init__(self, sentences: list[Sentence], vectors: WordVectors | None, seed: int) -> None:
        self._vectors, self._rows = vectors, folded_rows(vectors) if vectors else {}
        self._names = {fold(s.name(start, stop)) for s in sentences for start, stop, _ in s.entities()}
        words, places = windows([sentence.tokens for sentence in sentences])
        self._discrete = _encoder(tuple(words))
        described = self._describe(words)
        y = np.array([tag for s in sentences for tag in tagged(s.tokens, s.entities()).tags])

        # A token that meets its margin has no gradient, and nine in ten do. So fit a sample to learn which
        # are hard, then fit those, and again with any others that turn out to be.
        one_of_each = np.unique(y, return_index=True)[1]
        small = np.diff(described.indptr)[places].sum() <= _FIT_WHOLE
        chosen = np.union1d(one_of_each, np.arange(0, len(y), 1 if small else 8))
        self._fit(described, places[chosen], y[chosen], seed)
        if len(chosen) == len(y):
            return
        margins = self._margins(described, places, y)
        chosen, missed = one_of_each, np.flatnonzero(margins <= max(1, np.quantile(margins, 0.25)))
        while len(missed) > 0.01 * len(chosen):
            chosen = np.union1d(chosen, missed)
            self._fit(described, places[chosen], y[chosen], seed)
            missed = np.setdiff1d(np.flatnonzero(self._margins(described, places, y) < 1 - SLACK / 2), chosen)

    def _fit(self, described: sparse.csr_matrix, places: np.ndarray, y: np.ndarray, seed: int) -> None:
        svm = LinearSVC(C=FIT, multi_class="crammer_singer", tol=SLACK, random_state=seed)
        with warnings.catch_warnings():
            # Older ones, such as Colab's, take stray memory for this solver's count of iterations.
            if Version(sklearn.__version__) < Version("1.9.1"):
                warnings.filterwarnings("ignore", "Liblinear failed to converge")
            svm.fit(_threes_side_by_side(described[places.ravel()]), y)
        self.tags: list[str] = svm.classes_.tolist()
        weights = np.column_stack([svm.coef_, svm.intercept_])
        if len(self.tags) == 2:  # scikit-learn then keeps only the second row less the first
            weights = np.vstack([0 * weights, weights])
        self._weights, self._biases = np.split(weights[:, :-1].T, 3), weights[:, -1]

    def _margins(self, described: sparse.csr_matrix, places: np.ndarray, y: np.ndarray) -> np.ndarray:
        """How far each token's own tag is ahead of its strongest rival."""
        scores, own = self._score_windows(described, places), y[:, None] == self.tags
        return scores[own] - np.where(own, -np.inf, scores).max(axis=1)

    def _vector(self, vectors: WordVectors, word: str) -> np.ndarray:
        if word not in vectors and fold(word) in self._rows:
            return vectors.matrix[self._rows[fold(word)]]
        if word in vectors:
            return vectors[word]
        built = vectors.subwords is not None and word[:1].isalnum()
        return vectors[fold(word)] if built else np.zeros(vectors.matrix.shape[1], np.float32)

    def _describe(self, words: list[str]) -> sparse.csr_matrix:
        """One row for each word: its discrete features, then its vector, which is 0 if it has none."""
        parts = [_encoded(self._discrete, tuple(words))]
        if self._vectors is not None:
            rows = unit_rows(np.array([self._vector(self._vectors, word) for word in words]))
            parts.append(sparse.csr_matrix(VECTOR_LENGTH * rows))
        return sparse.hstack(parts, format="csr")

    def _scores(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        words, places = windows(sentences)
        return self._score_windows(self._describe(words), places)

    def _score_windows(self, described: sparse.csr_matrix, places: np.ndarray) -> np.ndarray:
        return self._biases + sum((described @ W)[places[:, j]] for j, W in enumerate(self._weights))

    def _tag_all(self, sentences: Sequence[Sequence[str]]) -> list[Sentence]:
        lengths = np.array([len(tokens) for tokens in sentences], dtype=np.intp)
        tags = iter(best_paths(self._scores(sentences), lengths, self.tags).tolist())
        return [Sentence(list(tokens), [self.tags[next(tags)] for _ in tokens]) for tokens in sentences]

    def scores(self, sentence: str | Sequence[str]) -> np.ndarray:
        """The classifier's score for each token (row) and each of `tags` (column)."""
        return self._scores([_tokens(sentence)])

    def tag(self, sentence: str | Sequence[str]) -> Sentence:
        """Tag one sentence, given as text or as tokens."""
        return self._tag_all([_tokens(sentence)])[0]

    def evaluate(self, articles: Sequence[Article]) -> EntityScore:
        """An entity is right if its start, its end and its type are all right."""
        predictions = iter(self._tag_all([sentence.tokens for sentence in _sentences(articles)]))
        counts = np.zeros((len(articles), 2, 3), dtype=np.int64)
        for tally, article in zip(counts, articles, strict=True):
            for sentence in article:
                predicted, true = set(next(predictions).entities()), set(sentence.entities())
                for column, entities in enumerate([predicted & true, predicted, true]):
                    for start, stop, _ in entities:
                        tally[int(fold(sentence.name(start, stop)) in self._names), column] += 1
        return EntityScore(counts)

    def __repr__(self) -> str:
        return f"Tagger({len(self.tags)} tags, {self._vectors or 'no vectors'})"


def _tokens(sentence: str | Sequence[str]) -> list[str]:
    return (
        TOKEN.findall(normalize(sentence, lowercase=False)) if isinstance(sentence, str) else list(sentence)
    )


def _sentences(articles: Sequence[Article]) -> list[Sentence]:
    sentences = [sentence for article in articles for sentence in article]
    if not sentences or not all(isinstance(sentence, Sentence) for sentence in sentences):
        raise ValueError("Give a list of one or more tagged articles, such as load_ner().train.")
    return sentences


def train_tagger(articles: Sequence[Article], vectors: WordVectors | None = None, *, seed: int = 0) -> Tagger:
    """Learn to tag names from discrete features of each word and its two neighbours, plus their vectors."""
    require_whole("seed", seed, 0, 2**32 - 1)
    if vectors is not None:
        require_vectors(vectors)
    sentences = _sentences(articles)
    if len({tag for sentence in sentences for tag in sentence.tags}) < 2:
        raise ValueError("Every training token has the same tag. A tagger needs names and other words too.")
    return Tagger(sentences, vectors, seed)
