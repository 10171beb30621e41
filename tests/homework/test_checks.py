"""What a check tells a student."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from lecturelib.homework import Checks
from lecturetools.classroom.checks.values import decode, difference, encode
from lecturetools.grading.master import Master, build


@pytest.fixture
def check(tiny, tmp_path, monkeypatch):
    build([Master(tiny)], tmp_path)
    monkeypatch.chdir(tmp_path)
    return Checks("tiny")


def centre_with(body):
    namespace = {"np": np}
    exec(f"def centre(x):\n    {body}", namespace)
    return namespace["centre"]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return (x - x.mean())[:, None]", "has shape (3, 1), and should have shape (3,)"),
        ("return x * np.nan", "NaN"),
        ("x - x.mean()", "`return` missing"),
        ("return 'x'", "should be an array of real numbers"),
        ("return [[1], [1, 2]]", "should be an array of real numbers"),
        ("return x[9]", "raised IndexError"),
        ("raise SystemExit", "raised SystemExit"),
        ("return x - np.median(x)", "Likely cause: That is the median."),
    ],
)
def test_a_failure_is_explained_with_a_small_input(check, capsys, body, said):
    check(centre_with(body))
    report = capsys.readouterr().out
    assert report.startswith("centre (1 point): failed")
    assert said in report and "x = [1. 2. 6.]" in report and "expected = [-2. -1.  3.]" in report


def test_a_changed_argument_is_shown_before_and_after(check, capsys):
    check(centre_with("x -= x.mean(); return x"))
    report = capsys.readouterr().out
    assert "changed its argument x" in report and "expected" not in report
    assert "x before = [1. 2. 6.]" in report and "x after = [-2. -1.  3.]" in report
    check(centre_with("x[1] += 1e-7; return x - x.mean()"))
    assert "x[1] was 2.0 before, and 2.0000001 after" in capsys.readouterr().out


def test_a_raise_left_above_the_answer_is_pointed_out(check, capsys):
    def centre(x):
        raise NotImplementedError
        return x - x.mean()

    def spread(x):
        raise NotImplementedError

    check(centre)
    assert "above its `return`. Delete that line." in capsys.readouterr().out
    check(spread)
    assert capsys.readouterr().out == "spread (2.5 points): not attempted\n"


def test_an_unknown_mistake_gets_values_and_no_guess(check, capsys):
    check(centre_with("return x + 1"))
    report = capsys.readouterr().out
    assert "yours = [2. 3. 7.]" in report and "Likely" not in report


def test_all_passed_follows_the_last_checks(check, capsys):
    centre = centre_with("raise NotImplementedError")

    def spread(x):
        return max(abs(centre(x)))

    check(spread)
    assert not check.all_passed()
    report = capsys.readouterr().out
    assert "not attempted\nIt calls centre" in report and "Still to pass: centre, spread." in report
    centre = centre_with("return x - sum(x) / len(x)")
    check(centre)
    check(spread)
    assert check.all_passed()


def test_a_misused_check_says_what_to_do(check):
    with pytest.raises(ValueError, match="centre, spread"):
        check(lambda x: x)
    path = Path("tiny.checks.json")
    for content, said in [('{"format": 2}', "Update lecturelib"), ("[", "damaged"), ("[]", "damaged")]:
        path.write_text(content, encoding="utf-8")
        with pytest.raises(ValueError, match=said):
            check.all_passed()
    path.unlink()
    with pytest.raises(FileNotFoundError, match="sheet's folder"):
        check.all_passed()


def test_check_format_1_still_opens(tmp_path, monkeypatch, capsys):
    """Written out in full, so that a change to the writer cannot carry this test along."""
    (tmp_path / "old.checks.json").write_text(
        """{"format": 1, "questions": [{"name": "look_up", "points": 2, "parameters": ["table", "x"],
        "through": null, "inputs": ["table", "x"], "returns": ["pair", "scaled"],
        "cases": [{"arguments": [{"dict": [["a", 2]]}, {"array": [1, 2], "shape": [2, 1], "dtype": "int64"}],
                   "expected": [{"tuple": ["a", true]},
                                {"array": [2, 4], "shape": [2, 1], "dtype": "float64"}]}],
        "mistakes": [{"hint": "Zero.", "gives": [[0, 1, {"array": [NaN, Infinity], "shape": [2, 1],
                                                         "dtype": "float64"}]]}]}]}""",
        encoding="utf-8",
    )
    monkeypatch.chdir(tmp_path)
    for factor, said in [(2, "passed"), (np.array([[np.nan], [np.inf]]), "Likely cause: Zero.")]:

        def look_up(table, x, factor=factor):
            return ("a", table["a"] == 2), x * factor

        Checks("old")(look_up)
        assert said in capsys.readouterr().out


LEAVES = st.none() | st.booleans() | st.integers(-99, 99) | st.floats(width=32) | st.text(max_size=3)
ARRAYS = st.lists(st.floats(width=32), max_size=3).map(np.array)


@given(
    st.recursive(
        LEAVES | ARRAYS,
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.tuples(inner, inner)
            | st.dictionaries(st.text(), inner, max_size=2)
        ),
        max_leaves=6,
    )
)
def test_a_value_survives_the_check_file(value):
    restored = decode(json.loads(json.dumps(encode(value))))
    assert type(restored) is type(value) and not difference(value, restored, 1e-8)


def test_any_container_of_the_right_numbers_is_right():
    assert not difference(np.eye(2), sparse.eye_array(2))
    assert not difference(["a", "b"], np.array(["a", "b"]))
    assert not difference(1, np.float32(1))
    assert difference(np.eye(2), np.eye(2) * 1.001) == "is wrong, first at [0, 0]"
    assert difference({"a": 1}, {"a": 2}) and difference({"a": 1}, {"b": 1}) and difference(["ab"], "a")
