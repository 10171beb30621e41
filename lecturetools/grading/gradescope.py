"""An autograder for Gradescope: the zip, and what its run_autograder does."""

import json
import sys
import zipfile
from importlib.metadata import requires
from pathlib import Path
from typing import Any

from lecturelib.support.files import replacing
from lecturetools.grading.grading import find, mark, mark_master
from lecturetools.grading.master import Master

_START = """#!/usr/bin/env bash
set -euo pipefail
cd "${AUTOGRADER_DIR:-/autograder}/source"
"""
_SETUP = """python=python3
if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update
  apt-get install -y python3 python3-venv
  if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    apt-get install -y python3.11 python3.11-venv
    python=python3.11
  fi
fi
"$python" -m venv ../venv
../venv/bin/python -m pip install -r requirements.txt
"""
_RUN = "../venv/bin/python -m lecturetools.grading.gradescope ..\n"


def write_zip(master_path: Path, out: Path) -> None:
    if out.suffix.lower() != ".zip":
        raise ValueError(f"Gradescope takes a zip file, so end --out with .zip, not {out.name}.")
    mark_master(Master(master_path))  # refuse a faulty master now, not at the first submission
    root = Path(__file__).parents[2]
    needed = [line for line in requires("lecturelib") or [] if "extra ==" not in line]
    scripts = {"setup.sh": _START + _SETUP, "run_autograder": _START + _RUN}
    files = {
        name: text.encode() for name, text in (scripts | {"requirements.txt": "\n".join(needed)}).items()
    }
    files["master.ipynb"] = master_path.read_bytes()
    for path in sorted([*root.glob("lecturelib/**/*"), *root.glob("lecturetools/**/*")]):
        if path.is_file() and path.suffix not in (".ipynb", ".pyc", ".nbc", ".nbi"):  # lessons and caches
            files[path.relative_to(root).as_posix()] = path.read_bytes()
    with replacing(out) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts in a zip made on Windows too
            entry.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def results(root: Path) -> dict[str, Any]:
    """The content of results.json. Of several files, the one with the most points counts."""
    master = Master(root / "source" / "master.ipynb")
    submissions = mark(master, find(root / "submission"))
    if not submissions:
        return {"score": 0, "output": f"No notebook was found. Upload your copy of {master.name}."}
    best = max(submissions, key=lambda each: (sum(each.marks(master).values()), each.status == "ok"))
    marks = best.marks(master)
    tests = [
        {
            "name": name,
            "score": marks[name],
            "max_score": master.hidden[name]["points"],
            "output": f"{status}\n{detail}",
            "visibility": "after_published",  # a failure shows an unseen input
        }
        for name, (status, detail) in best.verdicts.items()
    ]
    return {"output": "\n".join([f"{best.student}: {best.status}", *best.notes]), "tests": tests}


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    (folder / "results").mkdir(exist_ok=True)
    (folder / "results" / "results.json").write_text(json.dumps(results(folder)), encoding="utf-8")
