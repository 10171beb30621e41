"""Run notebooks as an upload to Colab does: each alone in an empty folder, in a kernel of this Python.

python alone.py --install WHEEL NOTEBOOK    after the manual's install cell
python alone.py NOTEBOOK ...                a master stands for its sheet, with the answers filled in
"""

import os
import re
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

MANUAL = Path(__file__).parents[1] / "docs" / "platforms.md"
MOVE_A_CONTROL_OF_EACH_DEMO = """
import ipywidgets
from lecturetools.classroom.demos.base import Demo

shown = [each for each in Out.values() if isinstance(each, Demo)]
assert len(shown) == sum("demos." in cell for cell in In[2:-1])
for demo in shown:
    demo.update()  # past any question that it opens with
    before = demo.image.value
    control = next(iter(demo.controls.values()))
    if isinstance(control, ipywidgets.Text):
        control.value = "money"
    elif hasattr(control, "options"):
        control.index = (control.index + 1) % len(control.options)
    elif hasattr(control, "max"):
        control.value = control.min if control.value == control.max else control.max
    else:
        control.value = not control.value
    assert demo.image.value != before or demo.problem, demo.hint
"""


def sources(path: Path) -> list[str]:
    if path.parent.name == "solutions":
        from lecturetools.grading.master import Master

        cells = [*Master(path).solved_cells, new_code_cell("assert check.all_passed()")]
    else:
        cells = nbformat.read(path, as_version=4).cells
    code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    return code + [MOVE_A_CONTROL_OF_EACH_DEMO] * (path.stem == "demos")


def faults(code: list[str]) -> list[str]:
    """Each error and warning."""
    notebook = new_notebook(cells=[new_code_cell(source) for source in code])
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}})
        client.execute(env=os.environ | {"TQDM_DISABLE": "1"})
    return [
        f"cell {number}: " + ("\n".join(output.get("traceback", [])) or output.text)
        for number, cell in enumerate(notebook.cells, 1)
        for output in cell.outputs
        if output.output_type == "error" or output.get("name") == "stderr"
    ]


def main(arguments: list[str]) -> bool:
    first, failed = [], False
    if arguments[0] == "--install":
        [cell] = re.findall(r"```\w*\n(%pip .*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
        first, arguments = [cell.replace("SOURCE", str(Path(arguments[1]).resolve()))], arguments[2:]
    for path in map(Path, arguments):
        started = time.monotonic()
        found = faults(first + sources(path))
        print("FAILED" if found else "ok", path.name, f"{time.monotonic() - started:.0f} s", flush=True)
        for fault in found[:3]:
            print(fault, flush=True)
        failed |= bool(found)
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
