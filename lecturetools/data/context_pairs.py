"""Pairs of words in their contexts: SCWS, and a stand-in made from WordNet. See data/README.md."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from lecturelib._support.files import read_lines, write_whole
from lecturelib._support.text import tokenize
from lecturetools.data import optional
from lecturetools.data.cache import CORPUS_VERSION, remembered
from lecturetools.data.wordnet import load_wordnet
from lecturetools.scoring.pairs import ContextPair, Occurrence

_STAND_IN_SENSES = 400  # each gives three pairs
_SHORTEST_EXAMPLE = 5  # tokens

Row = tuple[str, str, float]  # two texts, each with its word in <b> and </b>, and a rating


def load_context_pairs() -> dict[str, list[ContextPair]]:
    """By name, tests of similarity in context: rows of (a, b, rating from 0 to 10), for `evaluate`.

    "SCWS" was rated by people. It is here only after `lecturelib data --get scws`: this downloads nothing.
    "WordNet" is always here. No person rated it: its ratings are 10 x the Wu-Palmer similarity of two senses.
    a and b each have `word`, the text `before` and `after` it, `tokens`, and its `position` among them.
    """
    tests = {}
    if optional.is_downloaded("scws"):
        fields = (line.split("\t") for line in read_lines(optional.download("scws")))
        tests["SCWS"] = [(row[5], row[6], float(row[7])) for row in fields]
    tests["WordNet"] = remembered(f"corpora/examples-v{CORPUS_VERSION}.json", _read, _stand_in, _write)
    return {
        name: [ContextPair(_occurrence(a), _occurrence(b), rating) for a, b, rating in rows]
        for name, rows in tests.items()
    }


def _occurrence(text: str) -> Occurrence:
    before, word, after = re.split("</?b>", text)
    return Occurrence(before.strip(), word.strip().lower(), after.strip())


def _stand_in() -> list[Row]:
    """An example of a noun's sense, beside: that sense again; the noun in another sense; some other noun."""
    by_sense, by_word = defaultdict(list), defaultdict(list)
    for sense in load_wordnet().all_synsets("n"):
        nouns = "|".join(name for name in sense.lemma_names() if name.isalpha() and name.islower())
        for example in sense.examples() if nouns else []:
            found = re.search(rf"(?<![\w'-])({nouns})(?![\w'-])", example)
            if found and len(tokenize(example)) >= _SHORTEST_EXAMPLE:
                text = f"{example[: found.start()]}<b>{found[0]}</b>{example[found.end() :]}"
                by_sense[sense].append((found[0], text))
                by_word[found[0]].append((sense, text))
    groups = []
    for sense, uses in by_sense.items():
        (word, text), (_, again) = uses[0], uses[-1]
        if text != again and (others := [use for use in by_word[word] if use[0] != sense]):
            groups.append((sense, text, again, others[0]))
    # WordNet is in order of topic, so take an even spread, and find an unrelated noun half the list away.
    groups = [groups[n * len(groups) // _STAND_IN_SENSES] for n in range(_STAND_IN_SENSES)]
    rows = []
    for n, (sense, text, again, other_sense) in enumerate(groups):
        rows.append((text, again, 10.0))
        for other, its_text in (other_sense, groups[n - len(groups) // 2][:2]):
            rows.append((text, its_text, round(10 * sense.wup_similarity(other), 1)))
    return rows


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _write(rows: list[Row], path: Path) -> None:
    write_whole(path, json.dumps(rows).encode("ascii"))
