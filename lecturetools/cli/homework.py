"""`lecturelib homework`. The imports wait until a command runs, so that other commands start quickly."""

import argparse
from pathlib import Path
from typing import Any


def _build(args: argparse.Namespace) -> None:
    from lecturetools.grading.master import build

    for path in build(args.masters, args.out):
        print(f"Wrote {path}")


def _grade(args: argparse.Namespace) -> None:
    from lecturetools.grading.grading import TIMEOUT, grade

    timeout = TIMEOUT if args.timeout is None else args.timeout
    submissions = grade(args.master, args.submissions, args.out, timeout=timeout)
    flagged = [each for each in submissions if each.status != "ok"]
    for each in flagged:
        print(f"{each.student}: {each.status}")
    print(f"Graded {len(submissions)}, with {len(flagged)} to review. See {args.out / 'grades.csv'}")


def _gradescope(args: argparse.Namespace) -> None:
    from lecturetools.grading.gradescope import write_zip

    write_zip(args.master, args.out)
    print(f"Wrote {args.out}. It holds the solutions: upload it, and do not hand it out.")


def add_commands(commands: Any) -> None:
    homework = commands.add_parser("homework", help="hand out and grade homework")
    actions = homework.add_subparsers(dest="action", required=True)

    build = actions.add_parser("build", help="write student copies and their check files")
    build.add_argument("masters", type=Path, nargs="+", metavar="MASTER")
    build.add_argument("--out", type=Path, required=True, metavar="DIR")
    build.set_defaults(run=_build)

    about = "grade a folder of submissions; this runs students' code, and is no sandbox"
    grade = actions.add_parser("grade", help=about, description=about)
    grade.add_argument("master", type=Path, metavar="MASTER")
    grade.add_argument("submissions", type=Path, metavar="SUBMISSIONS_DIR")
    grade.add_argument("--out", type=Path, required=True, metavar="DIR")
    grade.add_argument("--timeout", type=float, metavar="SECONDS", help="for each question (default: 20)")
    grade.set_defaults(run=_grade)

    gradescope = actions.add_parser("gradescope", help="write an autograder for Gradescope")
    gradescope.add_argument("master", type=Path, metavar="MASTER")
    gradescope.add_argument("--out", type=Path, required=True, metavar="ZIP")
    gradescope.set_defaults(run=_gradescope)
