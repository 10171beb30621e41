"""Princeton's WordNet 3.0, through nltk."""

from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from lecturetools.data.fetch import data_folder


def load_wordnet() -> Any:
    """Return `nltk.corpus.wordnet`, after telling nltk where the course keeps its files."""
    import nltk
    from nltk.corpus import wordnet
    from nltk.corpus.reader import WordNetCorpusReader

    root = str(data_folder("wordnet").parents[1])
    if root not in nltk.data.path:
        nltk.data.path.insert(0, root)
    # nltk would spend most of the loading time on mapping WordNet 3.0 to this version, which is 3.0.
    with patch.object(WordNetCorpusReader, "map_wn", return_value=None, create=True):
        wordnet.ensure_loaded()
    return wordnet


def gloss_line(synset: Any) -> str:
    """A synset's lemmas, its definition and its examples."""
    return "; ".join([*synset.lemma_names(), synset.definition(), *synset.examples()])


def gloss_lines() -> Iterator[str]:
    return map(gloss_line, load_wordnet().all_synsets())
