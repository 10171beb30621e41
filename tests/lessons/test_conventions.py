"""Every lesson keeps the conventions. Nothing is run here: see standard.py for that."""

from importlib import import_module

import pytest

from tests.lessons import conventions, standard
from tests.lessons.notebook import LESSONS, cells_of, tagged

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


@each_lesson
@pytest.mark.parametrize("faults_in", conventions.ALL)
def test_a_convention(path, faults_in):
    faults = list(faults_in(cells_of(path)))
    assert not faults, "\n".join(faults)


@each_lesson
def test_a_lesson_has_two_turns_and_its_tests_run_it(path):
    turns = sum(tagged(cell, "your-turn") for cell in cells_of(path))
    assert turns >= 2 or path.name.startswith(("00", "13"))
    assert import_module(f"tests.lessons.test_{path.stem}").TestLesson is standard.TestLesson
