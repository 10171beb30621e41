"""What the lessons show: one theme, a few plots, tables, and the word filter in front of them all."""

from lecturetools.classroom.display import plots
from lecturetools.classroom.display.tables import neighbours, table
from lecturetools.classroom.display.theme import use_theme
from lecturetools.classroom.display.word_filter import use_word_filter

__all__ = ["neighbours", "plots", "table", "use_theme", "use_word_filter"]
