"""Word vectors for a course: corpora, trainers and scores behind one `WordVectors` class."""

from importlib import import_module
from typing import Any

# Each name loads on first use, so that importing the package does not wait for numba, scipy or nltk.
_HOMES = {
    "Corpus": "corpus",
    "WordVectors": "vectors",
    "check_gradient": "gradcheck",
    "document_counts": "models.counts",
    "evaluate": "datasets.benchmarks",
    "load_articles": "datasets.news",
    "load_benchmark": "datasets.benchmarks",
    "load_corpus": "datasets.corpora",
    "load_model": "datasets.trained",
    "load_ner": "datasets.entities",
    "load_published": "datasets.optional",
    "load_wordnet": "datasets.wordnet",
    "tokenize": "support.text",
    "train_cbow": "models.word2vec",
    "train_fasttext": "models.fasttext",
    "train_glove": "models.glove",
    "train_skipgram": "models.word2vec",
    "train_svd": "models.svd",
    "train_tagger": "evaluation.tagger",
    "weat": "datasets.benchmarks",
    "window_counts": "models.counts",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lecturelib' has no attribute {name!r}")
    return getattr(import_module(f"lecturelib.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
