"""Merging a student's notebook with the course's new version of it, cell by cell.

The result is the new version with the student's cells in it. A cell is the student's if its text is in
neither the old version nor the new one. So merging a second time changes nothing.
"""

import re
from collections.abc import Callable, Collection
from difflib import SequenceMatcher
from itertools import product

import nbformat
from nbformat import NotebookNode

from lecturetools.released import digest

_ALIKE = 0.6  # the share of words and symbols that two versions of a cell have in common
_NEW_VERSION = (
    "> **The course has changed the cell above.** That cell keeps your version. The new version is below, "
    "and you can copy from it. Delete this cell when you no longer need it.\n\n"
)


def _lasting_id(cell: NotebookNode) -> object:
    """A homework sheet numbers its cells, so one id may be another cell in the next version."""
    return None if re.fullmatch(r"cell-\d+", cell.get("id", "")) else cell.get("id")


def _role(cell: NotebookNode) -> object:
    """The first function that a cell defines, or its label as the place for a written answer."""
    found = re.search(
        r"^def \w+" if cell.cell_type == "code" else r"\A\*\*Answer[^*]*", cell.source, re.MULTILINE
    )
    return found and found[0]


def _similar(mine: dict[int, NotebookNode], new: dict[int, NotebookNode]) -> dict[int, int]:
    """The cells that share most of their text, the closest pair first."""
    candidates = []
    for (n, own), (place, theirs) in product(mine.items(), new.items()):
        a, b = (re.findall(r"\w+|\S", cell.source) for cell in (own, theirs))
        matcher = SequenceMatcher(None, a, b, autojunk=False)
        if own.cell_type == theirs.cell_type and matcher.quick_ratio() > _ALIKE and matcher.ratio() > _ALIKE:
            candidates.append((-matcher.ratio(), n, place))
    pairs: dict[int, int] = {}
    for _, n, place in sorted(candidates):
        if n not in pairs and place not in pairs.values():
            pairs[n] = place
    return pairs


def _counterparts(mine: list[NotebookNode], new: list[NotebookNode]) -> dict[int, int]:
    """For each cell of `mine` that has a new version, that version's place. The surest signs go first."""
    pairs: dict[int, int] = {}
    signs: list[Callable[[NotebookNode], object]] = [
        lambda cell: (cell.get("id"), cell.source),
        lambda cell: _lasting_id(cell) and (_lasting_id(cell), _role(cell)),
        lambda cell: cell.source.strip(),
        lambda cell: _role(cell) and (cell.get("id"), _role(cell)),
        _role,
        _lasting_id,
    ]
    for sign in signs:
        free: dict[object, list[int]] = {}
        for place in sorted(set(range(len(new))) - set(pairs.values())):
            free.setdefault((new[place].cell_type, sign(new[place])), []).append(place)
        for n, cell in enumerate(mine):
            if n not in pairs and sign(cell) and free.get((cell.cell_type, sign(cell))):
                pairs[n] = free[cell.cell_type, sign(cell)].pop(0)
    # Two very short cells can be alike by chance.
    own = {n: cell for n, cell in enumerate(mine) if n not in pairs and len(cell.source) >= 20}
    theirs = {n: cell for n, cell in enumerate(new) if n not in pairs.values() and len(cell.source) >= 20}
    return pairs | _similar(own, theirs)


def _beside(cell: NotebookNode) -> NotebookNode:
    """As Markdown, so that running the notebook does not replace the student's answer with the new blank."""
    text = f"````python\n{cell.source}\n````" if cell.cell_type == "code" else cell.source
    return nbformat.v4.new_markdown_cell(_NEW_VERSION + text)


def merged(mine: NotebookNode, new: NotebookNode, old: Collection[str]) -> tuple[NotebookNode, int, int]:
    """The result, the number of the student's cells in it, and how many of those the course changed too.

    old: the digest of each cell in the version that the student began from.
    """
    ours = {*old, *(digest(cell.source) for cell in new.cells)}
    pairs = _counterparts(mine.cells, new.cells)
    # In each place: the cell, any new version beside it, and then the cells that the student added there.
    places = [[], *([cell] for cell in new.cells)]
    present = {cell.source for cell in mine.cells}
    latest, kept, both = 0, 0, 0
    for n, cell in enumerate(mine.cells):
        latest = pairs[n] + 1 if n in pairs else latest
        if digest(cell.source) in ours or not cell.source.strip():
            continue
        kept += 1
        if n not in pairs:
            places[latest].append(cell)
            continue
        theirs = places[latest][0]
        places[latest][0] = NotebookNode(cell, id=theirs.get("id", ""))
        if digest(theirs.source) not in old and (note := _beside(theirs)).source not in present:
            places[latest].insert(1, note)
            both += 1

    cells, taken = [cell for place in places for cell in place], set()
    for n, cell in enumerate(cells):
        if not cell.get("id") or cell.id in taken:
            cell["id"] = digest(f"{n} {cell.source}")
        taken.add(cell.id)
    return nbformat.v4.new_notebook(cells=cells, metadata=new.metadata), kept, both
