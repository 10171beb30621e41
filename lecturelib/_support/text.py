"""From text to tokens and sentences."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter

import regex

# Beside the apostrophe and a phrase's underscore: the joiners of Persian and the Indic scripts, Catalan's
# dot, and Hebrew's two marks.
_INSIDE_A_WORD = r"(?:['_\u200c\u200d\u05f3\u05f4]|(?<=[lL])·)"
_TOKEN = regex.compile(rf"[\p{{L}}\p{{M}}\p{{N}}]+(?:{_INSIDE_A_WORD}[\p{{L}}\p{{M}}\p{{N}}]+)*")
# A full stop closes nothing inside "3.8", nor at the end of "U.S.".
_SENTENCE_END = regex.compile(r"[\n\p{Sentence_Terminal}](?<!\.(?=\w))(?<!\.\p{L}\.)")
_CHINESE = regex.compile(r"\p{Han}+")
_SPACED_CHINESE = regex.compile(r"\p{Han}[\p{Zs}\t]+(?=\p{Han})")
_OTHER_UNSPACED = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}]")


def normalize(text: str, *, lowercase: bool = True) -> str:
    """One spelling for what looks the same: composed accents, a straight apostrophe and no soft hyphen."""
    if lowercase:
        text = text.lower().replace("i\u0307", "i")  # Python lowers Turkish İ to an i with a second dot
    text = unicodedata.normalize("NFC", text)
    return text.replace("\u2019", "'").replace("\u00ad", "")


def _with_spaces(text: str) -> str:
    """Put spaces between Chinese words, unless the text has them already or only quotes a little."""
    if text.isascii():
        return text
    if len(_OTHER_UNSPACED.findall(text)) > max(len(text) / 5, 3 * sum(map(text.count, " \n"))):
        raise ValueError(
            "This looks like Japanese, Thai or another script with no spaces between words. "
            "Add the spaces first, or pass Corpus.from_file a tokenizer= for the language."
        )
    runs = [len(run) for run in _CHINESE.findall(text)]
    is_chinese = 10 * sum(runs) > len(text) and max(runs) >= 3
    if not is_chinese or 6 * len(_SPACED_CHINESE.findall(text)) >= sum(runs):
        return text
    try:
        import rjieba
    except ImportError:
        raise ValueError(
            "Chinese text must be cut into words first. Install the extra lecturelib[chinese]: "
            "run `%pip install rjieba` in a notebook cell, then try again."
        ) from None
    return _CHINESE.sub(lambda run: f" {' '.join(rjieba.cut(run[0]))} ", text)


def tokenize(text: str, *, lowercase: bool = True) -> list[str]:
    """The words of a text: runs of letters, marks and digits, with inner apostrophes and underscores."""
    return _TOKEN.findall(_with_spaces(normalize(text, lowercase=lowercase)))


def stream_sentences(blocks: Iterable[str], *, lowercase: bool = True) -> Iterator[Iterator[str]]:
    """Each sentence's tokens, lazily, from pieces of one text. A sentence may run across pieces."""

    def numbered_parts() -> Iterator[tuple[int, list[str]]]:
        number = 0
        for block in blocks:
            parts = _SENTENCE_END.split(_with_spaces(normalize(block, lowercase=lowercase)))
            yield from enumerate(map(_TOKEN.findall, parts), number)
            number += len(parts) - 1

    for _, parts in groupby(numbered_parts(), itemgetter(0)):
        yield chain.from_iterable(map(itemgetter(1), parts))


def split_sentences(text: str, *, lowercase: bool = True) -> Iterator[list[str]]:
    """The tokens of each sentence that has any."""
    return filter(None, map(list, stream_sentences([text], lowercase=lowercase)))
