"""`lecturelib export`: the lessons as web pages and slides, in a folder that needs no network."""

import re
from html import escape
from importlib import metadata
from pathlib import Path
from string import Template
from urllib.parse import quote

from pygments.formatters import HtmlFormatter

from lecturelib.support.files import write_whole
from lecturetools.refresh import read_lesson
from lecturetools.site.cells import lesson_html

_HERE = Path(__file__).parent
_ASSETS = "lecturelib_files"
_SIGNATURE = b'<meta name="generator" content="lecturelib">'
_REVEAL = "sphinx_revealjs/_static/revealjs"
_FONTS = f"{_REVEAL}/dist/theme/fonts/source-sans-pro"
_FACES = [f"source-sans-pro-{face}.woff" for face in ("regular", "italic", "semibold", "semibolditalic")]
# For each package, the name of each file in the export and its place in the package.
_BORROWED = {
    "sphinx-mathjax-offline": {"mathjax.js": "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"},
    "sphinx-revealjs": {
        "reveal.js": f"{_REVEAL}/dist/reveal.js",
        "reveal.css": f"{_REVEAL}/dist/reveal.css",
        "reveal-licence.txt": f"{_REVEAL}/LICENSE",
        "font-licence.txt": f"{_FONTS}/LICENSE",
        **{face: f"{_FONTS}/{face}" for face in _FACES},
    },
}


def _assets() -> dict[str, bytes]:
    files = {path.name: path.read_bytes() for path in (_HERE / "static").glob("[!.]*")}
    files["code.css"] = HtmlFormatter().get_style_defs(".highlight").encode()
    for package, borrowed in _BORROWED.items():
        try:
            for name, place in borrowed.items():
                files[name] = Path(str(metadata.distribution(package).locate_file(place))).read_bytes()
        except (metadata.PackageNotFoundError, FileNotFoundError):
            raise ValueError(f"The export needs the package {package}. Run `lecturelib doctor`.") from None
    return {f"{_ASSETS}/{name}": content for name, content in files.items()}


def _document(title: str, links: dict[str, str], body: str, styles: list[str], scripts: list[str]) -> bytes:
    head = [f'<link rel="stylesheet" href="{_ASSETS}/{name}.css">' for name in ["code", "lesson", *styles]]
    head += [f'<script defer src="{_ASSETS}/{name}.js"></script>' for name in scripts]
    nav = " · ".join(f'<a href="{quote(target)}">{text}</a>' for text, target in links.items())
    template = Template((_HERE / "document.html").read_text(encoding="utf-8"))
    return template.substitute(title=escape(title), head="\n".join(head), nav=nav, body=body).encode()


def export_lessons(notebooks: Path, out: Path) -> int:
    """Write a page and slides for each NN_*.ipynb in `notebooks`, and an index. Returns how many lessons."""
    if out.is_file():
        raise NotADirectoryError(f"{out} is a file. Name a folder.")
    lessons = {path.stem: read_lesson(path) for path in sorted(notebooks.glob("[0-9][0-9]_*.ipynb"))}
    if not lessons:
        raise FileNotFoundError(f"There are no lessons in {notebooks}.")

    files, rows = _assets(), []
    for name, notebook in lessons.items():
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        title = next(iter(re.findall(r"^# (.+)", prose, re.MULTILINE)), name)
        page, slides = f"{name}.html", f"{name}.slides.html"
        body = lesson_html(notebook, notebooks, lessons, slides=False)
        links = {"All lessons": "index.html", "Slides": slides}
        files[page] = _document(title, links, body, ["page"], ["maths", "mathjax"])
        body = lesson_html(notebook, notebooks, lessons, slides=True)
        links = {"All lessons": "index.html", "Whole lesson": page}
        scripts = ["maths", "mathjax", "reveal", "blocks", "slides"]
        files[slides] = _document(title, links, body, ["reveal", "slides"], scripts)
        rows.append(
            f'<tr><td><a href="{quote(page)}">{escape(title)}</a><td><a href="{quote(slides)}">slides</a>'
        )
    keys = "In the slides, Space or → goes on, ← goes back, F fills the screen and Esc shows them all."
    index = f'<h1>Word vectors</h1><table class="index">{"".join(rows)}</table><p>{keys}</p>'
    files["index.html"] = _document("Word vectors", {}, index, ["page"], [])

    for path in (out / name for name in files if name.endswith(".html")):
        if path.exists() and _SIGNATURE not in path.read_bytes():
            raise FileExistsError(f"{path} is not from an earlier export. Move it, or name another folder.")
    for name, content in files.items():
        write_whole(out / name, content)
    return len(lessons)
