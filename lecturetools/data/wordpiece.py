"""BERT's way from text to pieces, which MiniLM inherits. Lesson 16 writes the second step."""

import unicodedata
from collections.abc import Container

import regex

UNKNOWN, LONGEST_WORD = "[UNK]", 100
_SPECIAL = regex.compile(r"(\[(?:CLS|MASK|PAD|SEP|UNK)\])")
_INVISIBLE = regex.compile(r"(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\ufffd]")
# Each mark of punctuation, and each Chinese character, is a word by itself.
_ALONE = (
    r"\p{P}!-/:-@\[-`{-~\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
    r"\U00020000-\U0002a6df\U0002a700-\U0002ceaf\U0002f800-\U0002fa1f"
)
_WORD = regex.compile(rf"[{_ALONE}]|[^\s{_ALONE}]+")


def split_words(text: str) -> list[str]:
    """Words and marks, in lower case and without accents. A special token such as [MASK] stays as it is."""
    parts = _SPECIAL.split(text)
    return [word for part in parts for word in ([part] if _SPECIAL.match(part) else _plain_words(part))]


def _plain_words(text: str) -> list[str]:
    text = regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", _INVISIBLE.sub("", text)))
    return _WORD.findall(text.replace("Σ", "σ").lower())  # Python would give a word's last sigma its own form


def cut(word: str, known: Container[str]) -> list[str]:
    """The longest known piece at each step. All but the first are marked ##. With a gap, just [UNK]."""
    if len(word) > LONGEST_WORD:
        return [UNKNOWN]
    pieces, start = [], 0
    while start < len(word):
        mark = "##" if start else ""
        stop = next((n for n in range(len(word), start, -1) if mark + word[start:n] in known), None)
        if stop is None:
            return [UNKNOWN]
        pieces.append(mark + word[start:stop])
        start = stop
    return pieces
