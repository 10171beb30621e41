"""The command that writes the lessons as web pages and slides."""

import argparse
from pathlib import Path
from typing import Any

from lecturetools import install


def _export(args: argparse.Namespace) -> None:
    from lecturetools.site import export_lessons

    count = export_lessons(install.course_folder() / "notebooks", args.out)
    print(f"Wrote {count} lessons as pages and as slides. Open {args.out / 'index.html'}")


def add_commands(commands: Any) -> None:
    export = commands.add_parser("export", help="write the lessons as pages and slides that need no network")
    export.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
    export.set_defaults(run=_export)
