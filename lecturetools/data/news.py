"""The news articles: repaired, without repeats, and with 200 held out of every corpus.

Any change here changes the corpus and moves the character offsets of the held-out articles.
"""

import csv
import gzip
import hashlib
import io
import json
import re
import zipfile
from collections import Counter
from pathlib import Path

from lecturelib._support.files import write_whole
from lecturetools.data.cache import CORPUS_VERSION, remembered
from lecturetools.data.fetch import data_folder

HELD_OUT = 200

# The source lost its curly quotes and most accented letters. These are the words that it hurt most often.
_LOST = "\ufffd\ufffd"
_ACCENTED = ["Féin", "Fáil", "Dáil", "Síochána", "ardaí", "Tánaiste", "Iarnród", "Nóirín", "Seán", "café"]
_REPAIRS = [
    (r"Send Facebook Twitter Google\+ .{0,80}?Permalink", " "),
    (r"(https?://|pic\.twitter\.com/)\S+", " "),
    *[(re.sub("[áéíó]", _LOST, word), word) for word in _ACCENTED],
    (r'(?<=\w)"\ufffd?(?=(?i:t|s|d|m|ll|re|ve)\b)', "'"),
    (r'(?<=\bO)("\ufffd?|\ufffd+)(?=[A-Z])', "'"),
    (r'(?<=[a-z]s)"\?', "' "),
    (r'"\?', '" '),
    (r'(?<=\w)"\ufffd', ' "'),
    (r"\ufffd+\??|\u200b|(?<=[a-z])\?(?=[a-z])", ""),
    (r"\s+", " "),
]


def repair(text: str) -> str:
    for damage, mended in _REPAIRS:
        text = re.sub(damage, mended, text)
    return text.strip()


def _distinct_articles() -> dict[int, str]:
    with zipfile.ZipFile(data_folder("news") / "NewsArticles.zip") as archive:
        table = archive.read("NewsArticles.csv").decode("utf-8")
    first_with: dict[str, tuple[int, str]] = {}
    for row in csv.DictReader(io.StringIO(table, newline="")):
        text = repair(row["text"])
        if letters := re.sub(r"\W+", "", text.lower()):
            first_with.setdefault(letters, (int(row["article_id"]), text))
    return dict(first_with.values())


def _held_out_ids(articles: dict[int, str]) -> set[int]:
    """Articles that share no long sentence with another, so that none leaks into training, picked by hash."""
    sentences = {key: {s for s in text.split(". ") if len(s) > 60} for key, text in articles.items()}
    uses = Counter(sentence for group in sentences.values() for sentence in group)
    original = [
        key for key, group in sentences.items() if len(group) >= 3 and all(uses[s] == 1 for s in group)
    ]
    return set(sorted(original, key=lambda key: hashlib.sha256(b"%d" % key).digest())[:HELD_OUT])


def _write(articles: dict[int, str], path: Path) -> None:
    write_whole(path, gzip.compress(json.dumps(list(articles.items())).encode("ascii"), 1))


def _read(path: Path) -> dict[int, str]:
    return dict(json.loads(gzip.decompress(path.read_bytes())))  # gzip's checksum shows up damage


def articles_by_id(*, held_out: bool) -> dict[int, str]:
    articles = remembered(f"corpora/articles-v{CORPUS_VERSION}.json.gz", _read, _distinct_articles, _write)
    reserved = _held_out_ids(articles)
    return {key: text for key, text in articles.items() if (key in reserved) == held_out}


def load_articles() -> list[str]:
    """The text of each news article in the default corpus, with its capitals and punctuation."""
    return list(articles_by_id(held_out=False).values())
