"""`lecturelib export`: the lessons as a web site and as slides, in a folder that needs no network."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from lecturetools.outputs import Folder
from lecturetools.site import pages, slides
from lecturetools.site.course import Course

RECORD = f"{slides.ASSETS}/exported.json"


def publish(files: dict[str, bytes], out: Folder) -> None:
    """Write these files, and remove those of earlier exports that this one lacks."""
    out.check(files)
    # Before writing: where letter case is ignored, an old name and a new one may be one file.
    for name in out.written:
        if name not in files:
            out.remove(name)
    for name, content in files.items():
        out.write(name, content)


def export_lessons(notebooks: Path, out: Path, warn: Callable[[str], object] = print) -> int:
    """Write the site for the lessons in `notebooks`. Returns how many there are."""
    folder = Folder(out, RECORD)
    course = Course(notebooks, warn)
    files = slides.assets() | course.downloads()
    folder.check(files)
    folder.check(["index.html", "search.html", *course.pages, *course.decks.values()])
    for name, place in course.decks.items():
        files[place] = slides.document(course, name, warn).encode()
    with tempfile.TemporaryDirectory() as scratch:
        files |= pages.build(course, Path(scratch))
    publish(files, folder)
    return len(course.lessons)
