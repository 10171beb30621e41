"""What a demo works on: the caller's own corpus or vectors, or else the course's."""

from lecturelib.corpus import Corpus, require_corpus
from lecturelib.vectors import WordVectors
from lecturetools.data.corpora import load_corpus
from lecturetools.data.trained import load_model
from lecturetools.scoring.arguments import require_vectors

TOY_SENTENCES = [line.split() for line in ["I like deep learning .", "I like NLP .", "I enjoy flying ."]]


def corpus_or_default(corpus: Corpus | None) -> Corpus:
    corpus = load_corpus() if corpus is None else corpus
    require_corpus(corpus)
    return corpus


def vectors_or_default(vectors: WordVectors | None, method: str) -> WordVectors:
    vectors = load_model(method) if vectors is None else vectors
    require_vectors(vectors)
    return vectors
