"""The checks of a homework sheet, of a build, and of a lesson's "Your turn" cells."""

from lecturetools.classroom.checks.builds.build import Build
from lecturetools.classroom.checks.checks import Checks
from lecturetools.classroom.checks.turns import your_turn

__all__ = ["Build", "Checks", "your_turn"]
