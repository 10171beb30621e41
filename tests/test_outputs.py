"""The rule that keeps commands from replacing users' files."""

import errno
import json
import os
import tempfile
from pathlib import Path
from zipfile import is_zipfile

import pytest

from lecturetools.outputs import Folder, check_file

RECORD = ".record.json"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_folder_replaces_what_an_earlier_run_wrote(tmp_path):
    out = tmp_path / "new" / "out"
    Folder(out, RECORD).check(["a.csv", "pages/b.html"])
    assert not list(tmp_path.iterdir())
    for content in (b"1", b"2", b"3"):
        Folder(out, RECORD).write("pages/b.html", content)
    assert contents(out) == {"pages/b.html": b"3"}


@pytest.mark.parametrize(("name", "reason"), [("ours.csv", "has been changed"), ("mine.csv", "no record")])
def test_a_folder_keeps_the_users_work(tmp_path, name, reason):
    Folder(tmp_path, RECORD).write("ours.csv", b"blank")
    (tmp_path / name).write_bytes(b"my work")
    out = Folder(tmp_path, RECORD)
    assert not out.is_free(name)
    with pytest.raises(FileExistsError, match=f"{name} .*{reason}"):
        out.check([name])
    with pytest.raises(FileExistsError, match=reason):
        out.write(name, b"blank")
    out.remove(name)
    assert (tmp_path / name).read_bytes() == b"my work"


def test_an_equal_file_is_adopted(tmp_path):
    (tmp_path / "a").write_bytes(b"1")
    Folder(tmp_path, RECORD).write("a", b"1")
    Folder(tmp_path, RECORD).write("a", b"2")
    assert contents(tmp_path) == {"a": b"2"}


def test_removing_takes_empty_folders_and_nothing_outside(tmp_path):
    out = Folder(tmp_path / "out", RECORD)
    out.write("a/b/c", b"1")
    (tmp_path / "outside").write_bytes(b"1")
    record = json.loads((out.path / RECORD).read_bytes())
    (out.path / RECORD).write_text(json.dumps(record | {"../outside": record["a/b/c"]}), encoding="utf-8")
    out = Folder(out.path, RECORD)
    for name in out.written:
        out.remove(name)
    assert contents(tmp_path) == {"outside": b"1"} and not (out.path / "a").exists()


def test_a_run_that_fails_leaves_no_scratch_file_and_can_be_repeated(tmp_path, monkeypatch):
    Folder(tmp_path, RECORD).write("a", b"old")
    write_bytes = Path.write_bytes

    def fill_the_disk(path, content):
        write_bytes(path, content)
        if content == b"new":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(OSError, match="Cannot write .*a: No space left"):
        patch.setattr(Path, "write_bytes", fill_the_disk)
        Folder(tmp_path, RECORD).write("a", b"new")
    assert contents(tmp_path) == {"a": b"old"}
    Folder(tmp_path, RECORD).write("a", b"new")
    assert contents(tmp_path) == {"a": b"new"}


def test_a_place_that_cannot_be_written_is_found_first(tmp_path, monkeypatch):
    out = Folder(tmp_path, RECORD)
    out.write("a", b"1")
    (tmp_path / "a").chmod(0o444)
    with pytest.raises(PermissionError, match="a is read-only"):
        out.check(["a"])
    with pytest.raises(NotADirectoryError, match="a is a file"):
        Folder(tmp_path / "a" / "out", RECORD)
    (tmp_path / RECORD).write_bytes(b"[1")
    with pytest.raises(ValueError, match="damaged"):
        Folder(tmp_path, RECORD)

    def refuse(**_):  # the tests may run as an administrator, who can write in any folder
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    with pytest.raises(PermissionError, match="Cannot write in .*: Permission denied"):
        Folder(tmp_path / "out", RECORD)
    with pytest.raises(PermissionError, match="Cannot write in"):
        check_file(tmp_path / "a.zip", "a zip file", is_zipfile)


def test_a_named_file_is_replaced_only_if_it_is_of_the_right_kind(tmp_path):
    def is_a_list(path):
        return isinstance(json.loads(path.read_bytes()), list)

    path = tmp_path / "a.json"
    check_file(path, "a list", is_a_list)
    for content in (b"", b"[1]"):
        path.write_bytes(content)
        check_file(path, "a list", is_a_list)
    for content in (b"{}", b"my essay"):
        path.write_bytes(content)
        with pytest.raises(FileExistsError, match="a.json is not a list"):
            check_file(path, "a list", is_a_list)
