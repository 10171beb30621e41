"""The cache as one zip file, for a machine with no network. docs/formats.md describes it."""

import hashlib
import json
import re
import shutil
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from pooch import file_hash

from lecturelib._support.files import replacing
from lecturetools.data.cache import home, writing

VERSION = 1
_MANIFEST = "lecturelib-pack.json"
# No part starts with a dot, which leaves out locks, half-written files and any way out of the cache.
_ENTRY = re.compile(r"(nltk_data|data|corpora|models|downloads)(/\w[\w.-]*)+", re.ASCII)


def _digest(pack: ZipFile, name: str) -> str:
    with pack.open(name) as member:
        return hashlib.file_digest(member, "sha256").hexdigest()  # type: ignore[call-overload]


def _is_whole(path: Path) -> bool:
    """An .npz file is a zip, which has checksums of its own."""
    try:
        with ZipFile(path) as archive:
            return archive.testzip() is None
    except (BadZipFile, EOFError, RuntimeError, ValueError, zlib.error):
        return False


def is_pack(path: Path) -> bool:
    with ZipFile(path) as archive:
        return _MANIFEST in archive.namelist()


def export_pack(path: Path) -> int:
    """Pack all the data and models that the cache holds. Returns the number of files."""
    names = sorted(file.relative_to(home()).as_posix() for file in home().rglob("*") if file.is_file())
    digests = {name: file_hash(str(home() / name)) for name in names if _ENTRY.fullmatch(name)}
    for name in digests:
        if name.endswith(".npz") and not _is_whole(home() / name):
            raise ValueError(
                f"{home() / name} is damaged, so nothing was packed. Delete it, and add --models."
            )
    with replacing(path) as scratch, ZipFile(scratch, "w", strict_timestamps=False) as pack:
        pack.writestr(_MANIFEST, json.dumps({"version": VERSION, "sha256": digests}, indent=1))
        for name in digests:
            pack.write(home() / name, name)
    return len(digests)


def _verified_names(pack: ZipFile) -> list[str] | None:
    """The pack's files, or None if its format is newer than ours."""
    manifest = json.loads(pack.read(_MANIFEST))
    if manifest["version"] > VERSION:
        return None
    names = [name for name in pack.namelist() if name != _MANIFEST]
    if not all(map(_ENTRY.fullmatch, names)) or manifest["sha256"] != {n: _digest(pack, n) for n in names}:
        raise BadZipFile
    return names


def import_pack(path: Path) -> int:
    """Check every file of a pack, and only then add them to the cache. Returns their number."""
    with path.open("rb") as file:
        try:
            pack = ZipFile(file)
            names = _verified_names(pack)
        except (BadZipFile, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError, zlib.error):
            raise ValueError(
                f"{path} is cut short, altered or not a data pack, so nothing was unpacked. "
                "Copy it again, or make a new one with `lecturelib data --export`."
            ) from None
        if names is None:
            raise ValueError(f"{path} was made by a newer lecturelib. Update this one to open it.")
        for name in names:
            with writing(home() / name), replacing(home() / name) as scratch, scratch.open("wb") as target:
                shutil.copyfileobj(pack.open(name), target)
    return len(names)
