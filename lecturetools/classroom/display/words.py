"""The way from a word in the data, or in a text box, to the screen."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import matplotlib
import regex
from matplotlib.font_manager import FontProperties, findfont, get_font

from lecturetools.classroom.display import theme
from lecturetools.classroom.display.word_filter import masked

_listeners: list[list[str]] = []


def shown(text: object, most: int = 200) -> str:
    """The text with offensive words masked, cut to at most `most` characters."""
    text = masked(str(text))
    return text if len(text) <= most else text[: most - 1] + "…"


def label(text: object, most: int = 48) -> str:
    """`shown`, for matplotlib."""
    return drawn(shown(text, most))


def drawn(text: str) -> str:
    """Unfiltered text for matplotlib, which reads maths between dollar signs and warns of missing glyphs."""
    if advice := font_advice(text):
        (_listeners[-1].append if _listeners else _say_once)(advice)
    return "".join(character if _drawable(character) else "□" for character in text).replace("$", r"\$")


@contextmanager
def hearing_font_advice() -> Iterator[list[str]]:
    """Gather the advice on fonts in a list, so that a demo can show it in its own line."""
    _listeners.append([])
    try:
        yield _listeners[-1]
    finally:
        _listeners.pop()


def font_advice(text: str) -> str:
    """What to do if plots cannot draw the text's letters; nothing if they can."""
    missing = [letter for letter in regex.findall(r"\p{L}", text) if not _drawable(letter)]
    if not missing:
        return ""
    if not regex.search(r"[\u4e00-\u9fa5]", "".join(missing)):  # those that any Chinese font has
        script = unicodedata.name(missing[0], "these").split()[0].title()
        return f'To draw {script} letters, add a font that has them to matplotlib.rcParams["font.family"].'
    if theme.CHINESE_FONT:
        return "To draw Chinese, first call lecturelib.display.use_theme()."
    return (
        "To draw Chinese, install the font Noto Sans CJK (on Linux, fonts-noto-cjk), "
        "delete the fontlist files in matplotlib.get_cachedir(), and restart the kernel."
    )


def columns(text: str) -> int:
    """The text's width in Latin letters, of which a Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _drawable(character: str) -> bool:
    if " " <= character <= "~" or character == "\n":
        return True
    families = matplotlib.rcParams["font.family"]
    fonts = (get_font(findfont(FontProperties(family=[family]))) for family in families)
    return any(font.get_char_index(ord(character)) for font in fonts)


@cache
def _say_once(message: str) -> None:
    print(message, file=sys.stderr)
