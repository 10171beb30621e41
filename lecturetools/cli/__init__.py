"""The `lecturelib` command: it parses arguments and calls the library.

Each module adds its own commands. Heavy imports wait until one runs, so `doctor` works when they are broken.
"""

import argparse
import errno
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from lecturelib import __version__
from lecturetools.cli import course, evaluate, export, homework, train


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def _complain(message: object) -> None:
    print("lecturelib:", *str(message).splitlines(), file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    parser = _Parser(prog="lecturelib", description="Train and score word vectors, and run the course.")
    parser.add_argument("--version", action="version", version=f"lecturelib {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for module in (train, evaluate, course, export, homework):
        module.add_commands(commands)
    args = parser.parse_args(argv)
    # A Chinese path must not stop the command when its output goes to a pipe with a narrow encoding.
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(record=True) as caught:
            status = args.run(args) or 0
        for warning in caught:  # held back until now, so that a mistake is the only line
            _complain(warning.message)
        return status
    except OSError as error:
        if error.errno == errno.ENOSPC:
            _complain("The disk is full. Free some space on it, or in the temporary folder, and try again.")
        else:
            _complain(f"Cannot open {error.filename}: {error.strerror}." if error.filename else error)
    except ValueError as error:
        _complain(error)
    except MemoryError as error:
        _complain(f"Out of memory. Lower --dim or --window, or raise --min-count. {error}".strip())
    except KeyboardInterrupt:
        _complain("Stopped.")
        return 130
    return 1
