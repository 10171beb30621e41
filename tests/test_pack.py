import errno
import hashlib
import json
from pathlib import Path
from zipfile import ZipFile

import pytest

import lecturelib as ll
from lecturetools.cli import main
from lecturetools.data import corpora, fetch, pack


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(".")]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def packed(tmp_path, monkeypatch):
    """A pack of a small cache. The cache in use is then another, which holds one model of its own."""
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path / "office"))
    monkeypatch.setattr(fetch, "SOURCES", {})
    monkeypatch.setitem(corpora._TEXTS, "default", (lambda: ["The cat sat on the mat."] * 9,))
    ll.load_model("svd", dim=2)
    assert main(["data", "--export", str(tmp_path / "课 pack.zip")]) == 0
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path / "hall"))
    (tmp_path / "hall/models").mkdir(parents=True)
    (tmp_path / "hall/models/mine.npz").write_bytes(b"mine")
    return tmp_path / "课 pack.zip"


def rewrite(path, change):
    with ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()}
    change(members)
    with ZipFile(path, "w") as new:
        for name, content in members.items():
            new.writestr(name, content)


def listed(members, version=1, **extra):
    members |= extra
    digests = {
        n: hashlib.sha256(content).hexdigest() for n, content in members.items() if n != pack._MANIFEST
    }
    members[pack._MANIFEST] = json.dumps({"version": version, "sha256": digests})


def test_a_pack_carries_data_and_models_to_another_cache(packed, tmp_path):
    assert main(["data", "--from", str(packed)]) == 0
    assert contents(tmp_path / "hall") == contents(tmp_path / "office") | {"models/mine.npz": b"mine"}
    assert len(contents(tmp_path / "office")) == 2


FAULTS = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-200]),
    "a byte changed": lambda path: path.write_bytes(
        path.read_bytes().replace(b"matrix.npy", b"matrix.npx", 1)
    ),
    "a file replaced": lambda path: rewrite(path, lambda members: members.update({max(members): b"other"})),
    "a file lost": lambda path: rewrite(path, lambda members: members.pop(max(members))),
    "a file added": lambda path: rewrite(path, lambda members: members.update({"models/more.npz": b""})),
    "another zip": lambda path: rewrite(path, lambda members: members.pop(pack._MANIFEST)),
    "a way out": lambda path: rewrite(path, lambda members: listed(members, **{"models/../../x": b""})),
    "newer": lambda path: rewrite(path, lambda members: listed(members, version=2)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_pack_is_refused_and_leaves_the_cache_alone(fault, packed, tmp_path, capsys):
    FAULTS[fault](packed)
    assert main(["data", "--from", str(packed)]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert ("newer lecturelib" if fault == "newer" else "nothing was unpacked") in line
    assert contents(tmp_path / "hall") == {"models/mine.npz": b"mine"}


def test_a_shared_read_only_cache_serves_what_it_has_and_trains_the_rest(packed, tmp_path, monkeypatch):
    def refuse(path):
        raise OSError(errno.EROFS, "Read-only file system")

    pack.import_pack(packed)
    before, stored = contents(tmp_path / "hall"), ll.load_model("svd", dim=2).info
    monkeypatch.setattr(Path, "touch", refuse)  # permissions would not stop root
    assert ll.load_model("svd", dim=2).info == stored
    assert ll.load_model("svd", dim=3).matrix.shape == (5, 3)
    assert contents(tmp_path / "hall") == before


def test_a_damaged_model_is_not_packed(packed, tmp_path, capsys):
    assert main(["data", "--export", str(tmp_path / "second.zip")]) == 1
    assert "mine.npz is damaged" in capsys.readouterr().err and not (tmp_path / "second.zip").exists()


def test_a_pack_replaces_only_a_pack(tmp_path, capsys):
    path = tmp_path / "submissions.zip"
    with ZipFile(path, "w") as archive:
        archive.writestr("ann.ipynb", "{}")
    before = path.read_bytes()
    assert main(["data", "--export", str(path)]) == 1
    assert "is not a data pack" in capsys.readouterr().err and path.read_bytes() == before
    assert pack.is_pack(Path(__file__).with_name("released") / "version-1" / "pack.zip")
