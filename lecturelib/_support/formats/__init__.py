"""Vector files, read and written. docs/formats.md describes each."""

from pathlib import Path
from typing import Any

import numpy as np

from lecturelib._support.files import PACKERS, PathLike, opened, opener, replacing
from lecturelib._support.formats import npz, word2vec
from lecturelib._support.settings import require_choice

_SUFFIXES = {".txt": "text", ".vec": "text", ".bin": "binary", ".npz": "npz"}
_PICKLE = "a pickle, such as a gensim model, which can run code. Export it with wv.save_word2vec_format"
# What people take for a vector file, by its first bytes.
_LOOKALIKES = {
    b"PK\x03\x04": "a zip archive. Unpack it and load a file from inside, or if it is ours, name it .npz",
    b"\x1f\x8b": "gzipped. Add .gz to its name",
    b"BZh91AY": "compressed. Add .bz2 to its name",
    b"\xfd7zXZ": "compressed. Add .xz to its name",
    b"\xba\x16\x4f\x2f": "a whole fastText model. Load the .vec file that is published beside it",
    b"\x93NUMPY": "a NumPy array, which has no words. Use WordVectors(words, numpy.load(path))",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the real file with `git lfs pull`",
    **dict.fromkeys([b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"], _PICKLE),
    **dict.fromkeys(
        [b"<!DOCTYPE ", b"<!doctype ", b"<html>"], "a web page. Download the file that it links to"
    ),
}


def format_of(path: PathLike, format: str | None = None) -> str:
    name = Path(Path(path).name.lower())
    is_packed = name.suffix in PACKERS
    if format is None:
        # Published files named only .gz or .bz2 are text.
        format = _SUFFIXES.get(Path(name.stem).suffix, "text") if is_packed else _SUFFIXES.get(name.suffix)
        if not format:
            raise ValueError(f"Cannot tell the format of {path}. End its name in {', '.join(_SUFFIXES)}.")
    require_choice("format", format, ("text", "binary", "npz"))
    if format == "npz" and is_packed:
        raise ValueError(f"{path}: an .npz file cannot be gzipped or otherwise compressed. Use it unpacked.")
    return format


def read(path: PathLike, format: str | None, limit: int | None) -> dict[str, Any]:
    """The arguments of `WordVectors` that the file holds."""
    with opened(path) as file:
        start = file.read(64)
    if start.startswith(b"PK") and (format == "npz" or str(path).lower().endswith(".npz")):
        return npz.read(path, limit)
    for signature, verdict in _LOOKALIKES.items():
        if start.lstrip().startswith(signature):
            raise ValueError(f"{path} seems to be {verdict}.")
    format = format_of(path, format)
    return npz.read(path, limit) if format == "npz" else word2vec.read(path, format == "binary", limit)


def write(
    path: PathLike,
    format: str | None,
    words: list[str],
    matrix: np.ndarray,
    optional: dict[str, Any],
    info: dict[str, Any],
) -> None:
    format = format_of(path, format)
    with replacing(path) as scratch, opener(path)(scratch, "wb") as file:
        if format == "npz":
            npz.write(file, words, {"matrix": matrix, **optional}, info)
        else:
            word2vec.write(file, words, matrix, format == "binary")


def write_for_projector(folder: PathLike, words: list[str], matrix: np.ndarray) -> None:
    for word in words:
        if not word.strip() or {"\t", "\n", "\r"} & set(word):
            raise ValueError(f"The Embedding Projector cannot hold the word {word!r}. Rename or remove it.")
    Path(folder).mkdir(parents=True, exist_ok=True)
    with replacing(Path(folder, "vectors.tsv")) as numbers, replacing(Path(folder, "metadata.tsv")) as labels:
        np.savetxt(numbers, matrix, fmt="%.9g", delimiter="\t")
        # A single column of labels must have no header.
        labels.write_text("".join(f"{word}\n" for word in words), encoding="utf-8", newline="\n")
