"""The checks of a homework sheet, and of a lesson's "Your turn" cells."""

from lecturetools.classroom.checks.checks import Checks
from lecturetools.classroom.checks.turns import your_turn

__all__ = ["Checks", "your_turn"]
