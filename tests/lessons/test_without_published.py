"""Where the hub cannot be reached, MiniLM is missing. `TestLesson` runs the lessons that way."""

import pytest

from lecturelib import demos
from lecturetools.data import published


@pytest.mark.parametrize("name", ["word_in_context", "search"])
def test_a_demo_opens_and_says_what_is_missing(name, monkeypatch, tmp_path):
    monkeypatch.setattr(published, "minilm_folder", lambda: tmp_path)
    assert "MiniLM is missing" in getattr(demos, name)().hint
