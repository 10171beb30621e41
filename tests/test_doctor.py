import json
import sys

import pytest

from lecturetools import doctor
from lecturetools.cli import main
from lecturetools.data import fetch, trained


@pytest.mark.slow
def test_a_sound_set_up_passes(monkeypatch, capsys):
    monkeypatch.setattr(trained, "MAIN_MODELS", [{"method": "skipgram"}])
    assert main(["data", "--models"]) == 0
    capsys.readouterr()
    assert main(["doctor"]) == 0
    assert [line.split()[:2] for line in capsys.readouterr().out.splitlines()] == [
        ["ok", f"{name}:"] for name in "python packages kernel widgets data minilm models".split()
    ]


def test_each_fault_gets_its_command_and_nothing_is_changed(tmp_path, monkeypatch, capsys):
    spec = tmp_path / "kernels/python3/kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": [str(tmp_path / "gone")], "display_name": "x"}), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(
        doctor.metadata, "requires", lambda _: ["numpy<1", "not-installed", "x; extra == 'test'"]
    )
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda *_: [])
    monkeypatch.setattr(fetch, "_fetch", lambda *_: pytest.fail("fetched"))
    assert main(["doctor"]) == 1
    said = capsys.readouterr().out
    assert said.count("FAULT") == 6
    for command in [
        'install "numpy<1" "not-installed"\n',
        "ipykernel install",
        "jupyterlab_widgets",
        "--from",
        "--get minilm",
        "--models",
    ]:
        assert command in said
    assert not (tmp_path / "cache").exists()


def test_a_package_that_does_not_import_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.setattr(doctor, "CHECKS", [doctor._packages])
    [(_, found, mend)] = doctor.findings()
    assert "numba does not import" in found and mend.endswith("--force-reinstall numba")
