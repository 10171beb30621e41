"""Our own format: NumPy arrays in a zip, with the words and settings as JSON. It holds no pickle."""

import base64
import json
import math
import zlib
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from lecturelib._support.files import CUT_SHORT, PathLike

VERSION = 2


def write(file: IO[bytes], words: list[str], parts: dict[str, Any], info: dict[str, Any]) -> None:
    fields = {"version": VERSION, "words": words, "info": info}
    arrays = {name: part for name, part in parts.items() if part is not None}
    fields["ngram_lengths"] = arrays.pop("ngram_lengths")
    if weights := arrays.pop("weights", None):
        fields["weights"] = {name: [part.shape, _as_text(part)] for name, part in weights.items()}
    header = json.dumps(fields, default=_plain_value)
    np.savez(file, header=np.frombuffer(header.encode("ascii"), np.uint8), **arrays)


def _as_text(array: np.ndarray) -> str:
    return base64.b64encode(array.astype("<f4").tobytes()).decode("ascii")


def _plain_value(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"info can hold text, numbers, lists and dicts, but not a {type(value).__name__}.")


def _array(archive: ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as member:
        np.lib.format.read_magic(member)
        shape, _, kind = np.lib.format.read_array_header_1_0(member)
        # NumPy would allocate whatever the header asks for, and stop short of the zip's checksum.
        if member.tell() + math.prod(shape) * kind.itemsize != archive.getinfo(name).file_size:
            raise ValueError(name)
        member.seek(0)
        array = np.lib.format.read_array(member, allow_pickle=False)
    array.flags.writeable = False
    return array


def read(path: PathLike, limit: int | None) -> dict[str, Any]:
    with Path(path).open("rb") as file:
        try:
            with ZipFile(file) as archive:
                header = json.loads(_array(archive, "header.npy").tobytes())
                version, words, info = header["version"], header["words"][:limit], header["info"]
                names = [name for name in archive.namelist() if name != "header.npy" and version <= VERSION]
                parts = {name.removesuffix(".npy"): _array(archive, name) for name in names}
                weights = {
                    name: np.frombuffer(base64.b64decode(text), "<f4").reshape(shape)
                    for name, (shape, text) in header.get("weights", {}).items()
                    if version <= VERSION
                }
        except (BadZipFile, EOFError, OSError, RuntimeError, zlib.error):
            raise ValueError(f"{path} is not a whole .npz file. {CUT_SHORT}") from None
        except MemoryError:
            raise
        except Exception:  # a damaged array header fails in whatever way its text happens to parse
            raise ValueError(f"{path} is damaged, or was not written by WordVectors.save.") from None
    if version > VERSION:
        raise ValueError(f"{path} has format version {version}. Update lecturelib to open it.")
    kept = {name: part if name == "subwords" else part[:limit] for name, part in parts.items()}
    if "ngram_lengths" in header:
        kept["ngram_lengths"] = header["ngram_lengths"]
    return {"words": words, "weights": weights, "info": info, **kept}
