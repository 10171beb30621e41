"""The way from a word in the data, or in a text box, to the screen."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import matplotlib
import regex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text

from lecturetools.classroom.display import theme
from lecturetools.classroom.display.word_filter import blotted, masked

_SAME_LINE = 5  # pixels
_listeners: list[list[str]] = []


def shown(text: object, most: int = 200) -> str:
    """The text with offensive words masked, cut to at most `most` characters."""
    text = masked(str(text))
    return text if len(text) <= most else blotted([text[: most - 1]])[0] + "…"  # a cut may leave a slur


def label(text: object, most: int = 48) -> str:
    """`shown`, for matplotlib."""
    return drawn(shown(text, most))


def drawn(text: str) -> str:
    """Unfiltered text for matplotlib, which reads maths between dollar signs and warns of missing glyphs."""
    if advice := font_advice(text):
        (_listeners[-1].append if _listeners else _say_once)(advice)
    return "".join(character if _drawable(character) else "□" for character in text).replace("$", r"\$")


def filter_lines(figure: Figure) -> None:
    """Filter each line of a finished picture as it will be read, though it was drawn in several parts."""
    texts = [*figure.texts, *(text for ax in figure.axes for text in ax.texts)]
    middles = {text: text.get_window_extent().corners().mean(axis=0) for text in texts}
    lines: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: middles[text][1]):
        if not lines or middles[text][1] - middles[lines[-1][-1]][1] > _SAME_LINE:
            lines.append([])
        lines[-1].append(text)
    for line in lines:
        line.sort(key=lambda text: middles[text][0])
        for text, clean in zip(line, blotted([text.get_text() for text in line]), strict=True):
            text.set_text(clean)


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
