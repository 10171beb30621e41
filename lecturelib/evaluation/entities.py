"""Named entities: sentences that are tagged with names, and the F1 score of a tagger's guesses."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import regex

# Unlike a corpus, a tagger keeps capitals and punctuation. "Mr." and "U.S." are one token, "Ann's" is two.
TOKEN = regex.compile(
    r"(?:\p{L}\.){2,}|(?:\p{Lu}|Mrs?|Ms|Dr|St|Jr|Sen|Rep|Gov|Gen|Lt|Col)\."
    r"|[\p{L}\p{M}\p{N}]+(?:'(?![sS]\b)[\p{L}\p{M}\p{N}]+)*|'[sS]\b|\S"
)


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


def tagged(tokens: Sequence[str], entities: Iterable[tuple[int, int, str]]) -> Sentence:
    """The sentence that has these entities, in IOB2."""
    tags = ["O"] * len(tokens)
    for start, stop, kind in entities:
        tags[start:stop] = [f"B-{kind}"] + [f"I-{kind}"] * (stop - start - 1)
    return Sentence(list(tokens), tags)


def f1(counts: np.ndarray) -> np.ndarray:
    """The harmonic mean of precision and recall, from how many names were (right, predicted, true)."""
    right, predicted, true = counts.T
    return 2 * right / np.maximum(predicted + true, 1)
