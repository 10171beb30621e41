"""Where the course's files are, in a checkout or an installed wheel, and copying them out for a student."""

import json
from pathlib import Path

from lecturelib._support.files import write_whole

# hatch_build.py reads the same patterns, to put these files in the wheel.
CARRIED = json.loads(Path(__file__).with_name("course.json").read_bytes())


def course_folder() -> Path:
    """The folder that holds `notebooks`."""
    package = Path(__file__).parent
    return package / "course" if (package / "course").is_dir() else package.parent


def copy_course(folder: Path) -> tuple[list[Path], list[Path]]:
    """Write the files that `folder` lacks. Returns those, and the ones left alone that differ from ours."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file. Name a folder.")
    written, kept = [], []
    for source in (path for pattern in CARRIED for path in sorted(course_folder().glob(pattern))):
        target = folder / source.relative_to(course_folder())
        if not target.exists():
            write_whole(target, source.read_bytes())
            written.append(target)
        elif target.read_bytes() != source.read_bytes():
            kept.append(target)
    return written, kept
