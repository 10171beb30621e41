"""The built-in corpora."""

import hashlib
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from lecturelib._support.files import replacing
from lecturelib._support.progress import progress_bar
from lecturelib._support.settings import require_choice
from lecturelib._support.text import split_sentences, tokenize
from lecturelib.corpus import Corpus
from lecturetools.data.cache import CORPUS_VERSION, remembered
from lecturetools.data.news import load_articles
from lecturetools.data.optional import download
from lecturetools.data.wordnet import gloss_lines

_TEXTS = {
    "default": (load_articles, gloss_lines),
    "news": (load_articles,),
    "glosses": (gloss_lines,),
    "documents": (load_articles, gloss_lines),
}


def require_corpus_name(name: str) -> None:
    require_choice("corpus", name, [*_TEXTS, "text8"])


def load_corpus(name: str = "default") -> Corpus:
    """The "default" corpus (news and WordNet's glosses, shuffled), or its parts "news" and "glosses".

    "documents" is the default's text with each article and each gloss kept whole as one sentence, for LSA.
    "text8" is 17 million tokens of Wikipedia, downloaded when first asked for.
    """
    require_corpus_name(name)
    return remembered(f"corpora/{name}-v{CORPUS_VERSION}.npz", _read, lambda: _build(name), _write)


def _build(name: str) -> Corpus:
    if name == "text8":
        return Corpus.from_file(download(name))
    with progress_bar(f"Preparing the {name} corpus", len(_TEXTS[name]) + 1) as bar:
        texts: list[str] = []
        for source in _TEXTS[name]:
            texts += source()
            bar.update()
        # WordNet joins its phrases with underscores, and the course's corpora hold single words.
        if name == "documents":
            return Corpus.from_sentences((tokenize(text.replace("_", " ")) for text in texts), min_count=5)
        lines = [" ".join(tokens).replace("_", " ") for text in texts for tokens in split_sentences(text)]
        # Shuffled by a hash, which unlike a random generator is the same in every version of Python.
        order = sorted(range(len(lines)), key=lambda n: hashlib.sha256(b"%d" % n).digest())
        return Corpus.from_sentences((lines[n].split(" ") for n in order), min_count=5)


def _write(corpus: Corpus, path: Path) -> None:
    words = np.frombuffer("\n".join(corpus.vocabulary.words).encode("utf-8"), np.uint8)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, words=words, ids=corpus.ids, offsets=corpus.offsets)


def _read(path: Path) -> Corpus:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file) as parts:
        if ZipFile(file).testzip():  # NumPy trusts an array's header, and may stop short of the checksum
            raise ValueError(f"{path} is damaged.")
        return Corpus(parts["words"].tobytes().decode("utf-8").split("\n"), parts["ids"], parts["offsets"])
