"""What nbval does not check in a stored lesson, and the tools that store one."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lecturelib import lessons
from lecturetools.cli import main
from tests.lessons.prose import COMMENT

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
MACHINE_PATH = re.compile(r"(?<![\w.])/(home|root|Users|tmp|var|work|opt|usr)/|\b[A-Z]:\\\w|site-packages")
CAPTION = re.compile(r"\*[^*\s].{15,}\*", re.DOTALL)  # a paragraph in italics


def faults(notebook, captions=True):
    if "widgets" in notebook.metadata:
        yield "widget state"
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if [cell.execution_count for cell in code] != list(range(1, len(code) + 1)):
        yield "not run top to bottom"
    for cell, following in zip(notebook.cells, [*notebook.cells, new_code_cell()][1:], strict=True):
        caption = following.source.split("\n\n")[0].strip() if following.cell_type == "markdown" else ""
        caption = COMMENT.sub("", caption)
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            text = " ".join([output.get("text", ""), data.get("text/plain", ""), data.get("text/html", "")])
            checks = {
                "error": output.output_type == "error",
                "stderr": output.get("name") == "stderr",
                "machine path": MACHINE_PATH.search(text),
                "progress bar": re.search(r"\d% ?\|", text),
                "live widget": WIDGET_VIEW in data,
                "no caption": captions and "image/png" in data and not CAPTION.fullmatch(caption),
            }
            yield from (f"{fault} at [{cell.execution_count}]" for fault, found in checks.items() if found)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_stored_lesson_is_clean(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert list(faults(notebook, captions=path.stem != "demos")) == []  # the podium has no prose


def showing(output):
    return new_notebook(
        cells=[new_code_cell("", execution_count=1, outputs=[output]), new_markdown_cell("So.")]
    )


@pytest.mark.parametrize(
    ("fault", "notebook"),
    [
        ("widget state", new_notebook(metadata={"widgets": {}})),
        ("not run top to bottom", new_notebook(cells=[new_code_cell("1")])),
        ("error at [1]", showing(new_output("error", ename="E", evalue="", traceback=[]))),
        ("stderr at [1]", showing(new_output("stream", name="stderr", text="careful"))),
        ("machine path at [1]", showing(new_output("stream", text="saved\n/home/ada/a.txt"))),
        ("machine path at [1]", showing(new_output("display_data", {"text/plain": r"C:\Users\ada"}))),
        ("progress bar at [1]", showing(new_output("stream", text="Training:  40% |####"))),
        ("live widget at [1]", showing(new_output("display_data", {WIDGET_VIEW: {}}))),
        ("no caption at [1]", showing(new_output("display_data", {"image/png": "AAAA"}))),
    ],
)
def test_each_fault_is_noticed(fault, notebook):
    assert list(faults(notebook)) == [fault]


def test_saving_drops_live_widgets_and_keeps_the_rest():
    kept = {"image/png": "AAAA", "text/plain": "Move the slider."}
    notebook = showing(new_output("display_data", kept | {WIDGET_VIEW: {"model_id": "1"}}))
    notebook.metadata.update(widgets={"state": {}}, title="Mine")
    model = {"type": "notebook", "content": json.loads(json.dumps(notebook))}
    lessons.before_save(model=model, path="a.ipynb", contents_manager=None)
    assert model["content"]["cells"][0]["outputs"][0]["data"] == kept
    assert model["content"]["cells"][1] == notebook.cells[1]
    assert model["content"]["metadata"] == {"title": "Mine"}


@pytest.mark.parametrize("model", [{"type": "file", "content": "widgets"}, {"type": "directory"}])
def test_saving_leaves_other_files_alone(model):
    before = dict(model)
    lessons.before_save(model=model)
    assert model == before


def write_notebook(folder, *sources):
    path = folder / "第一 lesson.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def test_refresh_runs_a_lesson_in_its_folder_and_stores_it_clean(tmp_path, monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE")
    (tmp_path / "beside.txt").write_text("词", encoding="utf-8")
    path = write_notebook(
        tmp_path,
        "from lecturelib._support.progress import progress_bar\nprogress_bar('Training', 1).close()",
        "print(open('beside.txt', encoding='utf-8').read(), flush=True)\nprint(6 * 7)",
        "import ipywidgets\nipywidgets.IntSlider(3)",
    )
    assert main(["refresh", str(path)]) == 0
    notebook = nbformat.read(path, as_version=4)
    assert list(faults(notebook)) == []
    bar, printed, slider = (cell.outputs for cell in notebook.cells)
    assert bar == []
    assert [output.text for output in printed] == ["词\n42\n"]
    assert slider[0].data == {"text/plain": "IntSlider(value=3)"}
    assert not any(cell.metadata for cell in notebook.cells)  # times would change at every refresh


@pytest.mark.parametrize(
    ("source", "said"),
    [("1 / 0", "cell [2] raised ZeroDivisionError"), ("import os; os._exit(1)", "died in cell [2]")],
)
def test_a_failed_refresh_names_the_cell_and_leaves_the_file(tmp_path, capsys, source, said):
    path = write_notebook(tmp_path, "1", source)
    before = path.read_bytes()
    assert main(["refresh", str(path)]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert said in line
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("content", [b"", b"print(1)", b"[]", b"{}", b'{"nbformat": 4}', b"\xff\xfe"])
def test_refresh_refuses_what_is_not_a_notebook(tmp_path, capsys, content):
    path = tmp_path / "a.ipynb"
    path.write_bytes(content)
    assert main(["refresh", str(path)]) == 1
    assert capsys.readouterr().err == f"lecturelib: {path} is not a Jupyter notebook.\n"


def test_refresh_keeps_an_edit_that_is_saved_while_it_runs(tmp_path, capsys):
    path = tmp_path / "lesson.ipynb"
    edit = nbformat.v4.new_code_cell("open('lesson.ipynb', 'a').write('  ')")
    nbformat.write(nbformat.v4.new_notebook(cells=[edit]), path)
    edited = path.read_bytes() + b"  "
    assert main(["refresh", str(path)]) == 1
    assert "changed while it ran" in capsys.readouterr().err and path.read_bytes() == edited
    path.chmod(0o444)
    assert main(["refresh", str(path)]) == 1
    assert "is read-only" in capsys.readouterr().err and path.read_bytes() == edited
