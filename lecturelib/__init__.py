"""Word vectors for a course: corpora, trainers and scores behind one `WordVectors` class."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each public name, and the module that defines it.
_HOMES = {
    "tokenize": "lecturelib._support.text",
    "Corpus": "lecturelib.corpus",
    "check_gradient": "lecturelib.gradcheck",
    "document_counts": "lecturelib.models.counts",
    "window_counts": "lecturelib.models.counts",
    "train_cw": "lecturetools.training.trainers",
    "train_fasttext": "lecturetools.training.trainers",
    "train_glove": "lecturetools.training.trainers",
    "train_hsmn": "lecturetools.training.trainers",
    "train_svd": "lecturetools.training.trainers",
    "train_cbow": "lecturetools.training.trainers",
    "train_skipgram": "lecturetools.training.trainers",
    "WordVectors": "lecturelib.vectors",
    "evaluate": "lecturetools.data.benchmarks",
    "load_benchmark": "lecturetools.data.benchmarks",
    "weat": "lecturetools.data.benchmarks",
    "load_context_pairs": "lecturetools.data.context_pairs",
    "load_corpus": "lecturetools.data.corpora",
    "load_ner": "lecturetools.data.entities",
    "load_headlines": "lecturetools.data.headlines",
    "load_minilm": "lecturetools.data.minilm",
    "load_articles": "lecturetools.data.news",
    "load_published": "lecturetools.data.published",
    "load_model": "lecturetools.data.trained",
    "load_wordnet": "lecturetools.data.wordnet",
    "recipes": "lecturetools.training.methods",
    "train_tagger": "lecturetools.scoring.tagger",
}
__all__ = list(_HOMES)


# Not lazy_loader: this file must import with NumPy alone, and the names lie in two packages.
def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"lecturelib has no {name!r}. It offers {', '.join(sorted(_HOMES))}.")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
