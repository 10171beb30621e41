"""Checking a student's function in their own kernel. Grading is in `lecturetools`."""

from lecturelib.homework.checks import Checks

__all__ = ["Checks"]
