"""The entries of WordNet that no demo quotes while the word filter is on."""

from functools import cache
from typing import Any

from lecturelib._support.text import split_sentences, tokenize
from lecturetools.classroom.display.word_filter import is_masking
from lecturetools.data.wordnet import gloss_line, load_wordnet

_LABELS = ["disparagement.n.01", "ethnic_slur.n.01", "obscenity.n.02"]
# These have no such label, but their definitions call them offensive, obscene or disparaging.
_BY_DEFINITION = """
    apparatchik.n.01 arse.n.02 bastard.n.03 bedlam.n.02 colored_person.n.01 cunt.n.02 gringo.n.01
    hillbilly.n.01 hinayana.n.02 marrano.n.01 minge.n.01 placeman.n.01 pommy.n.01 popery.n.01
    priestcraft.n.01 rabble.n.02 runt.n.01 the_shits.n.01
"""


@cache
def offensive_synsets() -> frozenset[Any]:
    wordnet = load_wordnet()
    labelled = [synset for name in _LABELS for synset in wordnet.synset(name).in_usage_domains()]
    return frozenset([*labelled, *map(wordnet.synset, _BY_DEFINITION.split())])


def is_hidden(synset: Any) -> bool:
    return is_masking() and synset in offensive_synsets()


@cache
def _quotations() -> frozenset[tuple[str, ...]]:
    # In a few neutral entries, the label is on one lemma alone. The corpus lists that lemma with the rest.
    labels = [lemma for name in _LABELS for lemma in load_wordnet().synset(name).lemmas()]
    partly = {lemma.synset() for each in labels for lemma in each.in_usage_domains()}
    partly.add(load_wordnet().synset("female_genitalia.n.01"))  # its example is about a vulgar word
    found = []
    for synset in offensive_synsets() | partly:
        line = gloss_line(synset).replace("_", " ")
        found += [*split_sentences(line), *map(tokenize, [line, synset.definition(), *synset.examples()])]
    return frozenset(map(tuple, found))


def hidden_quotations() -> frozenset[tuple[str, ...]]:
    """The tokens of each such entry: whole, as the corpus's sentences, and as its definition and examples."""
    return _quotations() if is_masking() else frozenset()
