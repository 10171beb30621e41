"""The file through which the process that runs a student's code reports to the grader."""

import hashlib
import json
from pathlib import Path
from typing import Any

# The kinds of step, which have different limits.
ANSWER, SETUP, OTHER = "answer", "setup", "other"


def key(*parts: str) -> str:
    """A name for a step that is the same in the next process, and in another student's copy."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


class Log:
    """One JSON object a line. Whatever is written survives a crash."""

    def __init__(self, path: Path) -> None:
        self._path, self._read = path, 0

    def write(self, **event: Any) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(event) + "\n")

    def news(self) -> list[dict[str, Any]]:
        """The whole lines that were added since the last call."""
        with self._path.open("rb") as file:
            file.seek(self._read)
            added = file.read(2**24)
        whole = added[: added.rfind(b"\n") + 1]
        self._read += len(whole)
        return [json.loads(line) for line in whole.splitlines()]
