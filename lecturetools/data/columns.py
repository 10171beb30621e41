"""Which columns of a table to read: the user's choice, else the header's names, else an unambiguous shape."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lecturelib._support.files import PathLike

# Numbers that stand beside a rating, or a token, without being one. The last is SimLex-999's flag.
_NO_RATING = r"n|num|number|count|raters|sd|std\w*|dev\w*|var\w*|spread|id|index|simassoc333"
_BOOKKEEPING = rf"|(.*[\W_])?({_NO_RATING})([\W_].*)?"


class Choice(NamedTuple):
    """Columns by name or by number from 1, if the user chose any; and whom to tell which were used."""

    columns: Sequence[str] = ()
    tell: Callable[[str], object] = str


NO_CHOICE = Choice()


def named(header: Sequence[str], pattern: str) -> list[int]:
    """The columns whose names match, less those that count, number or measure a spread."""
    found = [j for j, name in enumerate(header) if re.fullmatch(pattern, name, re.IGNORECASE)]
    return [j for j in found if not re.fullmatch(_BOOKKEEPING, header[j], re.IGNORECASE)]


def settle(path: PathLike, header: Sequence[str], roles: dict[str, list[int]], choice: Choice) -> list[int]:
    """A column for each role, from those that could play it. `header` has "" for a column with no name."""

    def titles(columns: Sequence[int]) -> str:
        return ", ".join(f"{j + 1} ({header[j]})" if header[j] else str(j + 1) for j in columns)

    names = {name.lower(): j for j, name in enumerate(header)} | {str(j + 1): j for j in range(len(header))}
    if choice.columns:
        chosen = [names.get(column.strip().lower(), -1) for column in choice.columns]
        if len(set(chosen)) != len(roles) or len(chosen) != len(roles) or -1 in chosen:
            raise ValueError(
                f"For {path}, --columns needs {', '.join(roles)}, out of {titles(range(len(header)))}."
            )
    else:
        for role, columns in roles.items():
            if len(columns) != 1:
                could_be = titles(columns or range(len(header)))
                raise ValueError(
                    f"{path}: the {role} could be any of the columns {could_be}. "
                    f"Choose with --columns, which takes names or numbers for {', '.join(roles)}."
                )
        chosen = [columns[0] for columns in roles.values()]
    if len(header) > len(roles):
        choice.tell(f"{path}: read the columns {titles(chosen)} as {', '.join(roles)}.")
    return chosen
