"""Where the hub cannot be reached, `load_published()` is empty. Each lesson must still run to its end."""

import pytest

import lecturelib as ll
from tests.lessons.notebook import LESSONS, Run, cells_of, like_a_kernel

USERS = [path for path in LESSONS if any("load_published(" in cell.source for cell in cells_of(path))]


@pytest.mark.slow
@pytest.mark.parametrize("path", USERS, ids=lambda path: path.stem)
def test_a_lesson_runs_and_says_what_is_missing(path, monkeypatch):
    monkeypatch.setattr(ll, "load_published", dict)
    with like_a_kernel():
        run = Run(path, seed=0)
    assert any("MiniLM" in result["its printing"] for result in run.results.values())
