"""Tagged sentences, and the CoNLL files that hold them."""

import re
from collections.abc import Iterable, Sequence
from itertools import cycle, pairwise
from typing import NamedTuple

import regex

from lecturelib.support.files import PathLike, read_lines
from lecturelib.support.text import normalize

# Unlike a corpus, a tagger keeps capitals and punctuation. "Mr." and "U.S." are one token, "Ann's" is two.
TOKEN = regex.compile(
    r"(?:\p{L}\.){2,}|(?:\p{Lu}|Mrs?|Ms|Dr|St|Jr|Sen|Rep|Gov|Gen|Lt|Col)\."
    r"|[\p{L}\p{M}\p{N}]+(?:'(?![sS]\b)[\p{L}\p{M}\p{N}]+)*|'[sS]\b|\S"
)
_TAG = re.compile(r"O|[BI]-[^\s,;|]+")
_TAG_OF_ANOTHER_SCHEME = re.compile(r"[ESLU]-\S+")


class Sentence(NamedTuple):
    """Tokens, and for each a tag: B-PER begins a person's name, I-PER continues it, O is outside any name."""

    tokens: list[str]
    tags: list[str]

    def entities(self) -> list[tuple[int, int, str]]:
        """Each name as (start, stop, type). As in IOB1, an I- tag that continues nothing begins a name."""
        found: list[tuple[int, int, str]] = []
        for t, tag in enumerate(self.tags):
            if tag.startswith("I-") and found and found[-1][1:] == (t, tag[2:]):
                found[-1] = (found[-1][0], t + 1, tag[2:])
            elif tag != "O":
                found.append((t, t + 1, tag[2:]))
        return found

    def name(self, start: int, stop: int) -> str:
        return " ".join(self.tokens[start:stop])


Article = list[Sentence]


class Split(NamedTuple):
    """Articles to learn from, to choose settings on, and to be scored on."""

    train: list[Article]
    dev: list[Article]
    test: list[Article]


def split_articles(articles: list[Article]) -> Split:
    """Deal whole articles in turn: of each ten, five to train, two to dev and three to test.

    Fewer than ten articles are first cut into twenty runs of consecutive sentences, which stand in for them.
    """
    if len(articles) < 10:
        sentences = [sentence for article in articles for sentence in article]
        cuts = sorted({len(sentences) * n // 20 for n in range(21)})
        articles = [sentences[a:b] for a, b in pairwise(cuts)]
    train, dev, test = split = Split([], [], [])
    for article, part in zip(articles, cycle([train, test, train, dev] * 2 + [train, test])):
        part.append(article)
    return split


def tagged(tokens: Sequence[str], entities: Iterable[tuple[int, int, str]]) -> Sentence:
    """The sentence that has these entities, in IOB2."""
    tags = ["O"] * len(tokens)
    for start, stop, kind in entities:
        tags[start:stop] = [f"B-{kind}"] + [f"I-{kind}"] * (stop - start - 1)
    return Sentence(list(tokens), tags)


def read_conll(path: PathLike) -> list[Article]:
    """A token first and its IOB1 or IOB2 tag last on each line, between spaces or tabs.

    An empty line ends a sentence, and -DOCSTART- begins an article.
    """
    articles: list[Article] = [[Sentence([], [])]]
    columns = 0
    for number, line in enumerate(read_lines(path), 1):
        cells = re.findall(r"[^ \t]+", normalize(line, lowercase=False))
        if not line.strip():
            articles[-1].append(Sentence([], []))
        elif cells[0].upper() == "-DOCSTART-":
            articles.append([Sentence([], [])])
        elif len(cells) >= 2 and _TAG.fullmatch(cells[-1].upper()) and columns in (0, len(cells)):
            columns = len(cells)
            articles[-1][-1].tokens.append(cells[0])
            articles[-1][-1].tags.append(cells[-1].upper())
        elif not cells[0].startswith("#") or (len(cells) == columns and articles[-1][-1].tokens):
            raise ValueError(f"{path}, line {number}: {_fault(cells, columns)}, but found {line[:60]!r}.")
    articles = [[tagged(s.tokens, s.entities()) for s in article if s.tokens] for article in articles]
    if not any(sentence.entities() for article in articles for sentence in article):
        raise ValueError(f"{path} holds no names. Each line needs a token and its tag: Paris B-LOC")
    return [article for article in articles if article]


def _fault(cells: list[str], columns: int) -> str:
    if len(cells) >= 2 and _TAG.fullmatch(cells[-1].upper()):
        return f"expected {columns} columns, as on the lines above"
    if _TAG_OF_ANOTHER_SCHEME.fullmatch(cells[-1]):
        return "expected IOB1 or IOB2 tags (write S- and U- as B-, and E- and L- as I-)"
    return "expected a token, a space or tab, and last a tag such as O, B-PER or I-PER"
