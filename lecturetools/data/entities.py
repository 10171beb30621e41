"""Text with its names tagged: the model-labelled news, WikiGold, or a user's CoNLL file."""

import hashlib
from bisect import bisect_left, bisect_right
from importlib.resources import files
from itertools import pairwise

import regex

from lecturelib._support.files import PathLike
from lecturelib.evaluation.entities import TOKEN, Article, Sentence, tagged
from lecturetools.data.conll import Split, read_conll, split_articles
from lecturetools.data.news import articles_by_id
from lecturetools.data.optional import download

LABEL_FILE = "entities.tsv"

_NEXT_SENTENCE = regex.compile(r"""(?<=[.!?]["')]? )["'(]?\p{Lu}""")


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8")).hexdigest()[:16]


def align(text: str, spans: list[tuple[int, int, str]]) -> Article:
    """Cut a text into tagged sentences. A span of characters takes every token that it touches."""
    matches = list(TOKEN.finditer(text))
    starts, ends = [match.start() for match in matches], [match.end() for match in matches]
    entities = [(bisect_right(ends, start), bisect_left(starts, end), kind) for start, end, kind in spans]
    tokens, tags = tagged([match[0] for match in matches], entities)
    openings = {bisect_left(starts, match.start()) for match in _NEXT_SENTENCE.finditer(text)}
    # The stop of "Mr." or "U.S." is part of its token, and ends nothing.
    cuts = [0, *sorted(t for t in openings if len(tokens[t - 1]) == 1), len(tokens)]
    return [tagged(tokens[a:b], Sentence(tokens[a:b], tags[a:b]).entities()) for a, b in pairwise(cuts)]


def labelled_news() -> dict[int, Article]:
    """The held-out articles by id, with the labels that data/label_entities.py wrote."""
    texts, articles = articles_by_id(held_out=True), {}
    for line in (files(__package__) / LABEL_FILE).read_text(encoding="utf-8").splitlines()[1:]:
        key, digest, entities = line.split("\t")
        text = texts.get(int(key), "")
        if fingerprint(text) != digest:
            raise ValueError(
                f"News article {key} is not the text that was labelled, so its labels would point to the "
                "wrong words. Run `lecturelib doctor` to check the data."
            )
        spans = [entity.split(":") for entity in entities.split()]
        articles[int(key)] = align(text, [(int(start), int(end), kind) for start, end, kind in spans])
    return articles


def load_ner(source: PathLike = "news") -> Split:
    """Tagged articles, as (train, dev, test): "news" (model-labelled), "wikigold", or a CoNLL file.

    An article is a list of sentences, and a sentence has `tokens`, `tags` and `entities()`.
    """
    if source == "news":
        return split_articles(list(labelled_news().values()))
    if source == "wikigold":
        source = download("wikigold")
    return split_articles(read_conll(source))
