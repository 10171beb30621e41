import errno
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lecturelib as ll
from lecturetools.cli import main
from lecturetools.data import cache, corpora, trained

TEXT = ["The cat sat on the mat. The dog sat on the log."] * 400

# Builds one entry. It says when it is building, and goes on once it is given a line.
BUILDER = """
import sys
from lecturetools.data.cache import cached
from lecturelib._support.files import replacing

def read(path):
    print("reading", flush=True)
    return path.read_text()

def build(path):
    with replacing(path) as scratch:
        scratch.write_text("half")
        print("building", flush=True)
        input()
        scratch.write_text(sys.argv[1])

print(cached("entry.txt", read, build))
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path / "我的 cache"))
    monkeypatch.setitem(corpora._TEXTS, "default", (lambda: TEXT,))
    return cache.home()


def builder(name):
    command = [sys.executable, "-c", BUILDER, name]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def wait_for(process, word):
    assert f"{word}\n" in iter(process.stdout.readline, "")


def small_model(**settings):
    return ll.load_model("svd", dim=2, **settings)


def flip_a_bit(content, position):
    return content[:position] + bytes([content[position] ^ 1]) + content[position + 1 :]


DAMAGES = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "a number changed": lambda content: flip_a_bit(content, content.rindex(b"\x93NUMPY") + 130),
    "a shape changed": lambda content: flip_a_bit(content, content.rindex(b"'shape': (") + 10),
    "its index changed": lambda content: flip_a_bit(content, content.rindex(b"PK\x01\x02") + 10),
}


def test_the_default_home_is_outside_the_checkout(monkeypatch):
    monkeypatch.delenv("LECTURELIB_HOME")
    assert "lecturelib" in cache.home().parts
    assert not cache.home().is_relative_to(Path(__file__).parents[1])


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_corpus_is_rebuilt(home, damage):
    sentences = list(ll.load_corpus().sentences())
    [path] = home.glob("corpora/*.npz")
    path.write_bytes(DAMAGES[damage](path.read_bytes()))
    assert list(ll.load_corpus().sentences()) == sentences


def test_a_corpus_whose_header_hides_most_of_it_is_rebuilt(home):
    assert len(ll.load_corpus()) == 4800
    [path] = home.glob("corpora/*.npz")
    path.write_bytes(path.read_bytes().replace(b"(4800,)", b"(1800,)"))
    assert len(ll.load_corpus()) == 4800


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_model_is_rebuilt(home, damage):
    model = small_model()
    [path] = home.glob("models/*.npz")
    damaged = DAMAGES[damage](path.read_bytes())
    path.write_bytes(damaged)
    np.testing.assert_allclose(small_model().matrix, model.matrix, atol=1e-5)
    assert path.read_bytes() != damaged


def test_a_model_is_trained_once_for_each_setting_and_then_needs_no_writing(home, monkeypatch):
    narrow, wide = small_model(window=1), small_model(window=3)
    assert not np.allclose(narrow.matrix, wide.matrix)
    monkeypatch.setattr(cache, "writing", None)
    assert np.array_equal(small_model(window=1).matrix, narrow.matrix)


def test_a_cache_that_cannot_be_made(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()  # stops root too, as permissions would not
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path / "file" / "cache"))
    assert main(["data"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "Set LECTURELIB_HOME" in line and str(cache.home()) in line


def test_a_read_only_cache_is_refused_before_any_training(home, monkeypatch):
    def refuse(path):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(PermissionError, match=r"Read-only file system.*Set LECTURELIB_HOME"):
        cache.cached("entry", Path.read_bytes, lambda path: pytest.fail("built"))


def test_a_full_disk_still_gives_the_model_and_leaves_nothing_half_written(home, monkeypatch):
    def fill(file, **_):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="No space left.*not stored"):
        patch.setattr(np, "savez", fill)
        assert small_model().matrix.shape[1] == 2
    assert {path.suffix for path in (home / "corpora").iterdir()} <= {".lock"}
    assert len(ll.load_corpus()) == 4800


def test_training_the_main_models_is_refused_where_they_cannot_be_stored(home, monkeypatch):
    def refuse(path):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(trained, "MAIN_MODELS", [{"method": "svd", "dim": 2}])
    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(PermissionError, match="Set LECTURELIB_HOME"):
        trained.train_main_models()


def test_two_processes_at_once_build_an_entry_once():
    with builder("first") as first:
        wait_for(first, "building")
        with builder("second") as second:
            wait_for(second, "reading")
            assert first.communicate("\n")[0].split()[-1] == "first"
            said = second.communicate("\n")[0].split()
    assert said[-1] == "first" and "building" not in said


def test_a_killed_builder_leaves_neither_its_lock_nor_half_an_entry():
    with builder("first") as first:
        wait_for(first, "building")
        first.kill()
    with builder("second") as second:
        assert second.communicate("\n", timeout=120)[0].split()[-1] == "second"
