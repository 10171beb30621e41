"""Checking a student's function in their own kernel. Grading is in `lecturetools`."""

from lecturelib.homework.checks import Checks
from lecturelib.homework.turns import your_turn

__all__ = ["Checks", "your_turn"]
