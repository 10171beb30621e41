"""Saving a lesson so that it reads well without a kernel."""

from typing import Any

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def strip_live_state(notebook: dict[str, Any]) -> None:
    """Remove what only means something to a running kernel. A demo keeps the picture of its first frame."""
    notebook.get("metadata", {}).pop("widgets", None)
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(_WIDGET_VIEW, None)


def before_save(model: dict[str, Any], **_: Any) -> None:
    """JupyterLab's pre-save hook: a reopened lesson shows pictures in place of "model not found"."""
    if model.get("type") == "notebook" and model.get("content"):
        strip_live_state(model["content"])
