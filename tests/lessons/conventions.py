"""The conventions of docs/contributing.md that can be read off a lesson. Each function yields its faults."""

import ast
import re
from collections import defaultdict

from tests.lessons import prose
from tests.lessons.notebook import folded_code, names_read, names_set, tagged

MATPLOTLIB = re.compile(r"\b(matplotlib|plt|ax|axes)\b")
OPTIONAL = re.compile(r"\*Optional: [^\n]*\]\(#[^\n]*\*")


def code(cells):
    return [(n, cell) for n, cell in enumerate(cells) if cell.cell_type == "code"]


def markdown(cells):
    return [cell.source for cell in cells if cell.cell_type == "markdown"]


def hidden(cell):
    return cell.metadata.get("jupyter", {}).get("source_hidden", False)


def opening(cell):
    return repr(cell.source[:50])


def figures_are_bound(cells):
    for text in markdown(cells):
        yield from prose.misplaced_comments(text)
        yield from prose.unbound_figures(text.partition("## In the papers")[0])


def turns_have_a_hint_and_a_solution(cells):
    for n, cell in code(cells):
        if tagged(cell, "your-turn") != ("@your_turn(" in cell.source):
            yield f"{opening(cell)} needs both the tag your-turn and the decorator"
        elif tagged(cell, "your-turn"):
            below = cells[n + 1].source
            if "raise NotImplementedError" not in cell.source or hidden(cell):
                yield f"{opening(cell)} is not open and blank"
            if not (below.startswith("<details><summary>Hint</summary>") and folded_code(below, "Solution")):
                yield f"{opening(cell)} is not followed by a folded hint, then a folded solution"
            used_by = [
                later
                for _, later in code(cells[n + 1 :])
                if names_set(cell.source) & names_read(later.source)
            ]
            if not used_by:
                yield f"no later cell uses {opening(cell)}"


def half_of_the_exercises_are_experiments(cells):
    start = next((n for n, cell in enumerate(cells) if "## Exercises" in cell.source), len(cells))
    text = "\n".join(markdown(cells[start:])).partition("## Exercises")[2]
    exercises = len(re.findall(r"^\*\*\d+\.", text, re.MULTILINE))
    answers = [cells[start + n + 1] for n, cell in code(cells[start:]) if tagged(cell, "exercise")]
    if 2 * len(answers) < exercises:
        yield f"{len(answers)} of {exercises} exercises have a starting cell, tagged exercise"
    for answer in answers:
        fold = answer.source.partition("</details>")[0]
        if not (folded_code(answer.source, "Answer") and any(prose.claims(fold))):
            yield f"{opening(answer)} needs a folded answer with code and a bound claim"


def a_name_keeps_one_meaning(cells):
    """Only `rng`, `_`, a loop's name or a collapsed cell's may be set again, if no other cell reads it."""
    setters, lasting, borrowed = defaultdict(list), set(), set()
    for _, cell in code(cells):
        loops = [node.target for node in ast.walk(ast.parse(cell.source)) if isinstance(node, ast.For)]
        passing = {node.id for target in loops for node in ast.walk(target) if isinstance(node, ast.Name)}
        own = names_set(cell.source)
        for name in own:
            setters[name].append(opening(cell))
        lasting |= set() if hidden(cell) else own - passing - {"rng", "_"}
        borrowed |= names_read(cell.source) - own
    for text in markdown(cells):
        answer = folded_code(text, "Answer")
        for source in [answer, *(claim.expression for claim in prose.claims(text))]:
            borrowed |= names_read(source) - names_set(answer)
    for name in sorted(lasting | borrowed):
        if len(setters[name]) > 1:
            yield f"{name} is set in {' and in '.join(setters[name])}"


def drawing_is_out_of_the_way(cells):
    lines = []
    for _, cell in code(cells):
        if hidden(cell):
            if not cell.source.startswith("# "):
                yield f"{opening(cell)} is collapsed, so open it with a comment on what it does"
            continue
        lines += filter(str.strip, cell.source.splitlines())
        statements = ast.parse(cell.source).body
        used = names_read(cell.source)
        if "plt" in used or (used & {"plots", "demos"} and len(statements) > 1):
            yield f"{opening(cell)} draws: collapse it, or make it one call"
    drawing = [line for line in lines if MATPLOTLIB.search(line)]
    if len(drawing) > max(1, 0.05 * len(lines)):  # one line imports it
        yield f"{len(drawing)} of {len(lines)} open lines touch matplotlib"


def open_cells_are_short(cells):
    for _, cell in code(cells):
        if not hidden(cell) and len(cell.source.splitlines()) > 30:
            yield f"{opening(cell)} has over 30 lines: split it, and explain each part"


def optional_sections_can_be_skipped(cells):
    skipping, skipped, kept = 0, set(), set()  # the level of the optional heading, and the names set
    for cell in cells:
        if cell.cell_type == "markdown":
            text = prose.without_code(cell.source)
            for level, title, below in re.findall(r"^(#+) (.*)(?=\n*(.*))", text, re.MULTILINE):
                skipping = skipping if len(level) > skipping else 0
                if below.startswith("*Optional") and not OPTIONAL.fullmatch(below):
                    yield f"{below!r} must be one line in italics, with a link to where to go on"
                if below.startswith("*Optional") or title == "Exercises":
                    skipping = skipping or len(level)
        elif cell.cell_type == "code":
            (skipped if skipping else kept).update(names_set(cell.source))
            if not skipping and (needed := names_read(cell.source) & skipped - kept):
                yield f"{opening(cell)} needs {sorted(needed)} from an optional section"


ALL = [
    figures_are_bound,
    turns_have_a_hint_and_a_solution,
    half_of_the_exercises_are_experiments,
    a_name_keeps_one_meaning,
    drawing_is_out_of_the_way,
    open_cells_are_short,
    optional_sections_can_be_skipped,
]
