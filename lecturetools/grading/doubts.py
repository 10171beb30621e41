"""Signs in a notebook that a lost mark may be the grader's fault and not the student's."""

import difflib
import re
from collections.abc import Iterator

from lecturetools.classroom.checks.verdict import PASSED
from lecturetools.grading.sheet import Sheet
from lecturetools.grading.source import Cell, Statement, defines
from lecturetools.grading.trial import Trial

_LACKS_SOMETHING = re.compile(r"\b(NameError|ImportError|ModuleNotFoundError|FileNotFoundError)\b")
_DEFINING_MAGIC = re.compile(r"(?m)^\s*(%(run|pylab|store|load)|%%(cython|writefile))\b")


def wrong_sheet(sheet: Sheet, code: list[Statement]) -> str:
    """The name of the sheet that this is a copy of, if it is another."""
    names = [name for x in code for name in re.findall(r"^check = Checks\('(.{1,80})'\)", x.source)]
    return names[0] if names and sheet.name not in names else ""


def about(name: str, trial: Trial, cells: list[Cell], code: list[Statement]) -> Iterator[str]:
    """Reasons to look at a question that earned nothing."""
    result = trial.results.get(name)
    if result and result.verdict.status == PASSED:
        return
    homes = {n: cell["cell_type"] for n, cell in enumerate(cells, 1) if defines(name, cell["source"])}
    if in_text := [
        n for n, kind in homes.items() if kind != "code" and cells[n - 1]["source"] not in trial.sheet.prose
    ]:
        yield f"{name} is in cell {in_text[0]}, which is Markdown or raw text"
    elif not result and homes:
        yield f"{name} is in cell {min(homes)}, but running that cell does not define it"
    elif not result:
        others = {bound for x in code if x.source.startswith("def ") for bound in x.binds}
        for similar in difflib.get_close_matches(name, others - trial.sheet.questions.keys(), 1, 0.8):
            yield f"{name} is missing, but there is a {similar}"
    if result and (lack := _LACKS_SOMETHING.search(result.verdict.detail)):
        outside = lack[1] != "NameError" or any(_DEFINING_MAGIC.search(cell["source"]) for cell in cells)
        if outside or any(isinstance(error, ImportError | OSError) for error in trial.errors.values()):
            yield f"{name} may need a module or file that the grader does not have"
    if result and "MemoryError" in result.verdict.detail:
        yield f"{name} ran out of memory"
    if (not result or result.fails_seen) and _last_check(name, cells) == PASSED:
        yield f"{name} passed its check when the student last ran it, but does not now"


def _last_check(name: str, cells: list[Cell]) -> str:
    """The status in the notebook's stored output."""
    printed = "\n".join(
        "".join(output.get("text", "")) for cell in cells for output in cell.get("outputs") or []
    )
    return ["", *re.findall(rf"(?m)^{name} \([\d.]+ points?\): (.*)", printed)][-1]
