"""A notebook's cells as HTML. The browser typesets the maths and cuts the slides: see `static`."""

import ast
import re
from collections.abc import Container
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_SHORT_CELL = 4  # lines
_CLAIM = re.compile(r"<!--([=?].*?|quoted|setting|pencil)-->")  # for the tests: see docs/contributing.md


class _Prose(IPythonRenderer):
    """Marks each formula, so that no other dollar sign is taken for one, and turns links between lessons."""

    lessons: Container[str]
    slides: bool

    def block_html(self, html: str) -> str:
        return html  # nbconvert would close a <details> before the answer that belongs inside it

    inline_html = block_html

    def inline_math(self, body: str) -> str:
        return f'<span class="math">{escape(body)}</span>'

    def block_math(self, body: str) -> str:
        return f'<span class="math display">{escape(body)}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        target = urlsplit(url)
        if not target.scheme and target.path:
            name = target.path.removeprefix("./").removesuffix(".ipynb")
            if unquote(name) not in self.lessons:
                return text  # a file that the export does not hold
            url = f"{name}.slides.html" if self.slides else f"{name}.html"
            if target.fragment:
                url = f"{name}.html#{target.fragment}"
        return super().link(text, url, title)


def _output(output: NotebookNode, demo: bool) -> str:
    data = output.get("data", {})
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            note = "<small>A still picture of a demo. Run the notebook to try it.</small>" if demo else ""
            return f'<figure><img alt="" src="data:{kind};base64,{escape(data[kind])}">{note}</figure>'
    if html := data.get("text/html") or data.get("image/svg+xml"):
        return html
    text = output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", []))
    return f'<pre class="printed">\n{escape(strip_ansi(text).rstrip())}</pre>' if text.strip() else ""


def _code_for_a_hall(cell: NotebookNode) -> str:
    """The part of a cell that is worth a room's time: ideas, not set-up, plotting or the making of tables."""
    try:
        statements = ast.parse(cell.source).body
    except SyntaxError:  # IPython's magics
        return cell.source
    sets_up = any(isinstance(each, ast.Import | ast.ImportFrom) for each in statements)
    draws = any("image/png" in output.get("data", {}) for output in cell.outputs)
    if not sets_up and not draws and (not cell.outputs or len(cell.source.splitlines()) <= _SHORT_CELL):
        return cell.source
    functions = [each for each in statements if isinstance(each, ast.FunctionDef | ast.ClassDef)]
    return "\n\n".join(ast.get_source_segment(cell.source, each) or "" for each in functions)


def lesson_html(notebook: NotebookNode, folder: Path, lessons: Container[str], *, slides: bool) -> str:
    """One <div> for each cell. `folder` holds the pictures that the prose names."""
    parts = []
    for cell in notebook.cells:
        slide_type = cell.metadata.get("slideshow", {}).get("slide_type") or ""
        if cell.cell_type == "raw" or (slides and slide_type in ("skip", "notes")):
            continue
        if cell.cell_type == "markdown":
            prose = _Prose(
                escape=False, embed_images=True, path=str(folder), attachments=cell.get("attachments")
            )
            prose.lessons, prose.slides = lessons, slides
            html = MarkdownWithMath(renderer=prose).render(_CLAIM.sub("", cell.source))
        else:
            code = _code_for_a_hall(cell) if slides and not slide_type else cell.source
            html = highlight(code, PythonLexer(), HtmlFormatter()) if code.strip() else ""
            if cell.metadata.get("jupyter", {}).get("source_hidden"):
                html = "" if slides else f"<details><summary>Code</summary>{html}</details>"
            html += "".join(_output(output, demo="demos." in cell.source) for output in cell.outputs)
        parts.append(f'<div class="cell {cell.cell_type}" data-slide="{escape(slide_type)}">{html}</div>')
    return "\n".join(parts)
