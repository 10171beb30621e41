"""Putting a site in a folder that may hold an earlier export, and its owner's own files."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from lecturelib._support.files import write_whole
from lecturetools.site.slides import ASSETS

_RECORD = f"{ASSETS}/exported.json"
# How to know an export from before there was a record.
_SIGNATURE = b'<meta name="generator" content="lecturelib">'
_OLD_ASSETS = ["blocks.js", "lesson.css", "maths.js", "page.css"]


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _recorded(out: Path) -> dict[str, list[str]]:
    """The files that earlier exports wrote, each with the digests that it may have."""
    if not (out / _RECORD).exists():
        pages = [*out.glob("index.html"), *out.glob("[0-9][0-9]_*.html")]
        pages = [path for path in pages if _SIGNATURE in path.read_bytes()]
        names = [path.name for path in pages] + [f"{ASSETS}/{name}" for name in _OLD_ASSETS if pages]
        return {name: [] for name in names}
    try:
        record = dict(json.loads((out / _RECORD).read_bytes()))
    except (ValueError, TypeError):
        raise ValueError(f"{out / _RECORD} is damaged. Export to a new folder.") from None
    return {name: record[name] for name in record if (out / name).resolve().is_relative_to(out.resolve())}


def publish(files: dict[str, bytes], out: Path) -> None:
    earlier = _recorded(out)

    def ours(name: str) -> bool:
        """A downloaded notebook that someone has worked in has become theirs."""
        worked_in = name.endswith(".ipynb") and _digest((out / name).read_bytes()) not in earlier.get(
            name, []
        )
        return name in earlier and not worked_in

    changed = [
        name for name in files if not (out / name).is_file() or (out / name).read_bytes() != files[name]
    ]
    for name in changed:
        if (out / name).exists() and not name.startswith(f"{ASSETS}/") and not ours(name):
            raise FileExistsError(
                f"{out / name} is not from an earlier export. Move it, or name another folder."
            )

    # Both lists first, so that an export which is cut short leaves nothing unrecorded.
    now = {name: [_digest(content)] for name, content in files.items()}
    both = {name: earlier.get(name, []) + now.get(name, []) for name in earlier | now}
    write_whole(out / _RECORD, json.dumps(both).encode())
    # Before writing: where letter case is ignored, an old name and a new one may be one file.
    for name in earlier.keys() - files.keys():
        if (out / name).is_file() and ours(name):
            (out / name).unlink()
            with suppress(OSError):
                (out / name).parent.rmdir()
    for name in files:
        if name in changed or not (out / name).exists():
            write_whole(out / name, files[name])
    write_whole(out / _RECORD, json.dumps(now, indent=0).encode())
