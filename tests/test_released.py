"""Files as a release stored them. They are never regenerated: a new format version adds a folder."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.homework import Checks
from lecturetools.cli import main
from lecturetools.data import pack

FIRST = Path(__file__).parent / "released" / "version-1"
MATRIX = np.array([[1, 2], [3, -4], [0.5, 0.25]])


@pytest.mark.parametrize("suffix", ["npz", "txt", "bin"])
def test_words_and_numbers(suffix):
    vectors = ll.WordVectors.load(FIRST / f"vectors.{suffix}")
    assert vectors.words == ["cat", "café", "词"] and np.array_equal(vectors.matrix, MATRIX)


def test_the_optional_parts_and_an_unseen_word():
    vectors = ll.WordVectors.load(FIRST / "vectors.npz")
    assert np.array_equal(vectors.context, MATRIX + 1) and np.array_equal(vectors.biases, MATRIX + 2)
    assert vectors.subwords.ravel().tolist() == list(range(14))
    assert vectors.info == {"method": "fasttext", "loss": [2.5, 1.5]}
    assert vectors["cats"].tolist() == [60.0, 70.0]


def test_the_lengths_of_ngrams_and_the_senses_of_the_second_release():
    vectors, split = (
        ll.WordVectors.load(FIRST.with_name("version-2") / name) for name in ("vectors.npz", "senses.npz")
    )
    assert vectors.ngram_lengths == (1, 2) and vectors["cats"].tolist() == [44.0, 53.0]
    assert split.senses("café").tolist() == [[1, 0], [0, 2]]
    assert split.sense_scores(["cat", "café"], 1) == pytest.approx(np.array([1, 2]) / 5**0.5)


def test_a_data_pack(tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path))
    assert pack.import_pack(FIRST / "pack.zip") == 1
    assert np.array_equal(ll.WordVectors.load(tmp_path / "models" / "tiny.npz").matrix, MATRIX)


def test_a_check_file_names_a_mistake_and_passes_right_answers(monkeypatch, capsys):
    monkeypatch.chdir(FIRST)
    check = Checks("hw_lengths")

    def unit(v):
        return v / (v @ v) ** power

    def centred(M, names):
        return M - M.mean(axis=0), {name: M[:, j].mean() for j, name in enumerate(names)}

    power = 1
    check(unit)
    assert "You divide by the squared length." in capsys.readouterr().out
    power = 0.5
    check(unit)
    check(centred, through=lambda f, M: f(M, ("x", "y")))
    assert check.all_passed()


def test_a_master_builds_and_grades(tmp_path):
    master, folder = FIRST / "hw_lengths.ipynb", tmp_path / "class"
    assert main(["homework", "build", str(master), "--out", str(folder)]) == 0
    shutil.copy(master, folder / "solved.ipynb")
    assert main(["homework", "grade", str(master), str(folder), "--out", str(tmp_path / "marks")]) == 0
    with (tmp_path / "marks" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        scores = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == {"hw_lengths": 0, "solved": 3.5}
