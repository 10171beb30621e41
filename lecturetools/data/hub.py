"""Published models, from Hugging Face's hub or from a folder. Each file is pinned by its checksum."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from pooch import file_hash

from lecturelib._support.files import replacing
from lecturelib._support.progress import progress_bar
from lecturetools.data.cache import home, writing

_TRIES, _SECONDS_OF_SILENCE = 3, 10


class Model(NamedTuple):
    name: str
    repository: str
    revision: str
    files: dict[str, str]  # each one's SHA-256

    @property
    def folder(self) -> Path:
        return home() / "downloads" / self.name.lower()

    @property
    def unfinished(self) -> Path:
        """Where a stopped download keeps what it has, so that the next one can go on from there."""
        return self.folder.with_name(f".{self.folder.name}.download")

    def faulty_files(self, folder: Path) -> list[str]:
        """Those that the folder lacks, or holds with another checksum."""
        return [
            name
            for name, right in self.files.items()
            if not (folder / name).is_file() or file_hash(str(folder / name)) != right
        ]

    def copy_from(self, source: Path) -> None:
        if faulty := self.faulty_files(source):
            raise ValueError(
                f"{source} lacks {self.name}'s {' and '.join(faulty)}, or holds another version. "
                f"The files are those of {self.repository} at revision {self.revision[:7]}."
            )
        for name in self.files:
            with writing(self.folder / name), replacing(self.folder / name) as scratch:
                shutil.copyfile(source / name, scratch)

    def download(self) -> Path:
        if not self.faulty_files(self.folder):  # without the lock, since a shared cache is read-only
            return self.folder
        with writing(self.folder):
            if self.faulty_files(self.folder):
                self.unfinished.mkdir(exist_ok=True)
                for name in self.faulty_files(self.unfinished):
                    self._download_file(name)
                try:
                    if self.faulty_files(self.unfinished):
                        raise OSError("the download has the wrong checksum and was thrown away")
                    self.copy_from(self.unfinished)
                finally:
                    shutil.rmtree(self.unfinished, ignore_errors=True)
        return self.folder

    def _download_file(self, name: str) -> None:
        """Not huggingface_hub, which deletes what a failed download had received.

        No token is sent: an expired one is refused even for a public model, and a valid one must not reach
        a mirror.
        """
        import requests

        if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "yes", "true"):
            raise ConnectionError("HF_HUB_OFFLINE is set")
        hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
        url = f"{hub.rstrip('/')}/{self.repository}/resolve/{self.revision}/{name}"
        timeout = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or _SECONDS_OF_SILENCE)
        for tries_left in reversed(range(_TRIES)):
            try:
                _resume(url, self.unfinished / name, timeout)
                break
            except requests.RequestException as error:
                if not tries_left:
                    raise ConnectionError(f"the hub could not be reached: {type(error).__name__}") from None


def _resume(url: str, path: Path, timeout: float) -> None:
    import requests

    with path.open("ab") as file:
        headers = {"Accept-Encoding": "identity"}
        if file.tell():
            headers["Range"] = f"bytes={file.tell()}-"
        with requests.get(url, headers=headers, stream=True, timeout=timeout) as response:
            if response.status_code == 416:  # nothing is left to send, and the checksum will judge the file
                return
            if not response.ok:
                raise ConnectionError(f"the hub answered HTTP {response.status_code}")
            if response.status_code != 206:  # the server sends the whole file
                file.truncate(0)
            size = int(response.headers.get("Content-Length", 1))
            with progress_bar(f"Downloading {path.name}", size) as bar:
                for chunk in response.iter_content(2**16):
                    bar.update(file.write(chunk))
