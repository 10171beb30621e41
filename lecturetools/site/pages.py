"""The site's pages: the lessons and the manual, set out for Sphinx and built by it."""

import copy
import io
import re
from html import escape
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode

from lecturetools.refresh import ANY_PYTHON
from lecturetools.site.course import PODIUM, Course, title_of
from lecturetools.site.text import alt_text, plain, prose

_GLOSSARY = "docs/glossary"
_LOOK_UP = [_GLOSSARY, "docs/formulas", "docs/reading"]


def _anchor(place: str, text: str) -> str:
    return f'<a href="{quote(place)}"{" download" * place.startswith("downloads/")}>{escape(text)}</a>'


def _formulas_apart(markdown: str) -> str:
    """As in Jupyter, a displayed formula need not have a paragraph to itself."""
    return re.sub(r"^(\$\$(?:[^$]|\$[^$])+\$\$)[ \t]*$", r"\n\1\n", markdown, flags=re.M)


def _for_sphinx(notebook: NotebookNode, name: str) -> NotebookNode:
    original = [cell for cell in notebook.cells if cell.cell_type != "raw"]
    cells = copy.deepcopy(original)
    for n, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            cell.source = _formulas_apart(prose(cell))
            continue
        for data in (output.data for output in cell.outputs if "text/markdown" in output.get("data", {})):
            data["text/markdown"] = _formulas_apart(data["text/markdown"])
        cell.metadata.setdefault("mystnb", {}).setdefault("image", {})["alt"] = alt_text(original, n)
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "hide-input"})
        if demo := re.search(r"\bdemos\.\w+", cell.source):
            note = f"<small>A still picture of <code>{demo[0]}</code>. Run the notebook to try it.</small>"
            cell.outputs += [nbformat.v4.new_output("display_data", {"text/html": note})] * bool(cell.outputs)

    title = title_of(notebook, name)
    links = [_anchor(f"{name}.slides.html", "Slides"), _anchor(f"downloads/{name}.ipynb", "Notebook")]
    for cell in (cell for cell in cells if cell.cell_type == "markdown"):
        cell.source = re.sub(rf"^# +{re.escape(title)} *$", "", cell.source, count=1, flags=re.M)
    opening = nbformat.v4.new_markdown_cell(f'# {title}\n\n<p class="forms">{" · ".join(links)}</p>')
    return nbformat.v4.new_notebook(cells=[opening, *cells], metadata=ANY_PYTHON)


def _table(heading: str, rows: list[list[str]]) -> str:
    lines = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'## {heading}\n\n<table class="listing">{lines}</table>\n' if rows else ""


def _index(course: Course) -> str:
    def download(name: str, text: str) -> str:
        return _anchor(f"downloads/{name}", text) if f"notebooks/{name}" in course.places else ""

    lessons = [
        [
            _anchor(f"{name}.html", plain(title_of(notebook, name))),
            _anchor(course.decks[name], "slides"),
            download(f"{name}.ipynb", "notebook"),
        ]
        for name, notebook in course.lessons.items()
    ]
    if course.podium:
        lessons.append(["Every demo, for the podium", "", download(f"{PODIUM}.ipynb", "notebook")])
    sheets = [
        [
            escape(plain(title_of(notebook, name))),
            download(f"homework/{name}.ipynb", "sheet"),
            download(f"homework/{name}.checks.json", "checks"),
        ]
        for name, notebook in course.sheets.items()
    ]
    builds = [
        [
            escape(plain(title_of(notebook, name))),
            download(f"build/{name}.ipynb", "notebook"),
            download(f"build/build_{name}.checks.json", "checks"),
        ]
        for name, notebook in course.builds.items()
    ]
    projects = [
        [escape(plain(title_of(notebook, name))), download(f"projects/{name}.ipynb", "notebook")]
        for name, notebook in course.projects.items()
    ]
    manual = [page for name in course.manual if (page := name.removesuffix(".md")) not in _LOOK_UP]
    trees = {"Lessons": list(course.lessons), "Look up": _LOOK_UP, "Manual": manual}
    return "\n".join(
        [
            "# Word vectors\n",
            "Read a lesson here, or download its notebook to run it and move its demos. "
            "The [glossary](../docs/glossary.md) has the terms in English and Chinese.\n",
            "In the slides, Space goes on, ← goes back, F fills the screen and S opens the notes.\n",
            _table("Lessons", lessons),
            _table("Builds", builds),
            _table("Homework", sheets),
            _table("Projects", projects),
            *(
                "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", "", *pages, "```"])
                for caption, pages in trees.items()
            ),
        ]
    )


def build(course: Course, scratch: Path) -> dict[str, bytes]:
    """Every file that Sphinx writes, by its place in the site."""
    try:
        from sphinx.application import Sphinx
        from sphinx.util.docutils import docutils_namespace

        from lecturetools.site import sphinx_setup
    except ImportError as error:
        raise ValueError(f"The export needs the package {error.name}. Run `lecturelib doctor`.") from None

    source, built = scratch / "source", scratch / "built"
    texts = {"index.md": _index(course)}
    texts |= {name: path.read_text(encoding="utf-8") for name, path in course.manual.items()}
    for name, notebook in course.lessons.items():
        texts[f"{name}.ipynb"] = nbformat.writes(_for_sphinx(notebook, name))
    for name, text in texts.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text, encoding="utf-8")

    with docutils_namespace():
        # Its warnings are about style, such as a skipped level of heading, and name scratch files.
        app = Sphinx(
            source, None, built, scratch / "trees", "html", sphinx_setup.SETTINGS, None, io.StringIO()
        )
        sphinx_setup.connect(app, course)
        app.build()
    files = (path for path in built.rglob("*") if path.is_file() and path.name != ".buildinfo")
    return {path.relative_to(built).as_posix(): path.read_bytes() for path in files}
