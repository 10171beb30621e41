"""Without an optional part, a lesson says so, reaches its end, and shows the outputs that it stored."""

import nbformat
import pytest
from nbclient import NotebookClient

import lecturelib as ll
from lecturetools.classroom import missing
from lecturetools.data import optional
from tests.lessons.notebook import LESSONS

NOTHING_IS_HERE = """
from lecturetools.classroom import missing
missing.PARTS.update({name: part._replace(is_here=lambda: False) for name, part in missing.PARTS.items()})
"""


def shown(cell):
    return [output.get("text") or output.data for output in cell.outputs]


@pytest.mark.slow
def test_lesson_18_without_pytorch_or_its_model():
    [path] = [path for path in LESSONS if path.name.startswith("18")]
    stored, notebook = (nbformat.read(path, 4) for _ in range(2))
    notebook.cells.insert(0, nbformat.v4.new_code_cell(NOTHING_IS_HERE))
    notebook.cells.append(nbformat.v4.new_code_cell("import sys; assert 'torch' not in sys.modules"))
    NotebookClient(notebook, kernel_name="python3", coalesce_streams=True).execute()

    pairs = [pair for pair in zip(stored.cells, notebook.cells[1:-1], strict=True) if "outputs" in pair[0]]
    notice = pairs[0][1].outputs[0].text
    for part in ("PyTorch", "distilgpt2"):
        assert f"{part} is missing" in notice and missing.PARTS[part].command in notice
        assert missing.PARTS[part].command in stored.cells[0].source
    skipped = [pair for pair in pairs if any("needs-" in tag for tag in pair[0].metadata.get("tags", []))]
    assert len(skipped) > 10
    for before, after in skipped:
        note, *rest = shown(after)
        assert "was not run" in note["text/plain"] and rest == shown(before)


def test_a_part_that_arrives_is_no_longer_skipped(monkeypatch, capsys):
    for is_here in (False, True):
        monkeypatch.setitem(missing.PARTS, "MiniLM", missing.Part(lambda is_here=is_here: is_here, "get it"))
        ll.skip_if_missing("MiniLM")
        assert (missing._skip(["demos.search(typed)\n"]) == ["demos.search(typed)\n"]) == is_here
        assert ("MiniLM is missing" in capsys.readouterr().out) != is_here
    with pytest.raises(ValueError, match="PyTorch"):
        ll.skip_if_missing("torch")


def test_a_missing_or_damaged_distilgpt2_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("LECTURELIB_HOME", str(tmp_path))
    optional.DISTILGPT2.folder.mkdir(parents=True)
    for name in optional.DISTILGPT2.files:
        with pytest.raises(FileNotFoundError, match="--get distilgpt2"):
            ll.load_distilgpt2()
        (optional.DISTILGPT2.folder / name).write_bytes(b"cut short")
    assert not missing.PARTS["distilgpt2"].is_here()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ConnectionError, match="Could not download distilgpt2.*HF_ENDPOINT"):
        optional.download("distilgpt2")
