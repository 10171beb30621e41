"""Running a lesson and storing its outputs."""

import os
from pathlib import Path
from typing import Any

from lecturelib._support.files import write_whole
from lecturetools.classroom.saving import strip_live_state

# A notebook's metadata, with nothing in it about the machine that ran it.
ANY_PYTHON = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def read_lesson(path: Path) -> Any:
    import nbformat

    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise ValueError(f"{path} is not a Jupyter notebook.") from None


def refresh(path: Path) -> None:
    """Run a lesson top to bottom in a fresh kernel and store its outputs. A failure leaves the file alone."""
    import nbformat
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    before = path.read_bytes()
    notebook = read_lesson(path)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": path.parent}},
    )
    try:
        client.execute(env=os.environ | {"TQDM_DISABLE": "1"})
    except CellExecutionError as error:
        failed = f"cell [{client.code_cells_executed}] raised {error.ename}: {error.evalue}"
        raise ValueError(f"{path} was left as it was, because {failed}") from None
    except DeadKernelError:
        failed = f"the kernel died in cell [{client.code_cells_executed}]"
        raise ValueError(f"{path} was left as it was, because {failed}. It may be out of memory.") from None
    strip_live_state(notebook)
    notebook.metadata.update(ANY_PYTHON)
    if not path.is_file() or path.read_bytes() != before:
        raise ValueError(f"{path} changed while it ran, so it was left as it is. Refresh it again.")
    write_whole(path, (nbformat.writes(notebook) + "\n").encode("utf-8"))
