"""From text to tokens and sentences."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate, chain, groupby, pairwise
from operator import itemgetter

import regex

# Beside the apostrophe and a phrase's underscore: the joiners of Persian and the Indic scripts, Catalan's
# dot, and Hebrew's two marks.
_INSIDE_A_WORD = r"(?:['_\u200c\u200d\u05f3\u05f4]|(?<=[lL])·)"
# Unicode counts three invisible parts of emoji as marks, like accents. They are no part of a word.
_LETTER = r"[\p{L}\p{M}\p{N}--\ufe0e\ufe0f\u20e3]"
_TOKEN = regex.compile(rf"[\p{{L}}\p{{N}}]{_LETTER}*(?:{_INSIDE_A_WORD}{_LETTER}+)*", regex.VERSION1)
# A full stop closes nothing inside "3.8", nor at the end of "U.S.".
_SENTENCE_END = regex.compile(r"[\n\p{Sentence_Terminal}](?<!\.(?=\w))(?<!\.\p{L}\.)")
_CHINESE = regex.compile(r"\p{Han}+")
_SPACED_CHINESE = regex.compile(r"\p{Han}[\p{Zs}\t]+(?=\p{Han})")
_JAPANESE = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_THAI_AND_ITS_LIKE = regex.compile(r"\p{Line_Break=Complex_Context}+")  # such as Lao, Khmer and Burmese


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
    # Thai and Burmese have spaces between phrases, which are longer than words.
    phrases, spaces = _THAI_AND_ITS_LIKE.findall(text), sum(map(text.count, " \n"))
    is_japanese = len(_JAPANESE.findall(text)) > max(len(text) / 5, 3 * spaces)
    if is_japanese or sum(map(len, phrases)) > max(len(text) / 5, 8 * len(phrases)):
        raise ValueError(
            "This looks like Japanese, Thai, Burmese or another script with no spaces between words. "
            "Add the spaces first, or pass Corpus.from_file a tokenizer= for the language."
        )
    runs = _CHINESE.findall(text)
    characters = "".join(runs)
    is_chinese = 10 * len(characters) > len(text) and max(map(len, runs)) >= 3
    if not is_chinese or 6 * len(_SPACED_CHINESE.findall(text)) >= len(characters):
        return text
    # The old national standard for simplified Chinese lacks the traditional characters.
    is_traditional = characters.encode("gb2312", "replace").count(b"?") > len(characters) / 20
    try:
        from rjieba import cut

        simplified = _simplifier() if is_traditional else str
    except ImportError:
        raise ValueError(
            f"Chinese text{' in traditional characters' * is_traditional} must be cut into words first. "
            "Install the extra lecturelib[chinese]: run `%pip install rjieba opencc` in a notebook cell, "
            "then try again."
        ) from None

    def spaced(run: regex.Match[str]) -> str:
        """The segmenter knows only simplified words. It says where to cut the original characters."""
        ends = accumulate(map(len, cut(simplified(run[0]))), initial=0)
        return f" {' '.join(run[0][start:stop] for start, stop in pairwise(ends))} "

    return _CHINESE.sub(spaced, text)


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert  # one character for one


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
