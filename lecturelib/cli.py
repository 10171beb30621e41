"""The way to `lecturetools`, for `python -m lecturelib` and for the command of an older environment."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path


def main() -> int:
    if find_spec("lecturetools") is None:  # an editable install from before that package maps only this one
        checkout = str(Path(__file__).parents[1])
        sys.path.append(checkout)
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), checkout]))
    from lecturetools import cli

    return cli.main()
