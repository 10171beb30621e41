"""Puts the lessons, the student sheets and the data's credits in the wheel. Never the solutions."""

import json
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Course(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # that install reads them from the checkout
            return
        for pattern in json.loads(Path(self.root, "lecturetools/course.json").read_bytes()):
            for path in Path(self.root).glob(pattern):
                build_data["force_include"][str(path)] = (
                    f"lecturetools/course/{path.relative_to(self.root).as_posix()}"
                )
