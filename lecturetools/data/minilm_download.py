"""Getting MiniLM from its hub or from a folder. The course runs without it, so set-up never hangs on it."""

import shutil
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from lecturelib._support.files import replacing
from lecturetools.data.cache import writing
from lecturetools.data.published import MINILM_FILES, faulty_files, minilm_folder

REPOSITORY, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
# Seconds for the hub to answer. They pass while the other data is checked, so a later start hardly waits.
FIRST_PATIENCE, LATER_PATIENCE = 5, 1
_WAYS = (
    "To get it, run `lecturelib data --get minilm` with a network (set HF_ENDPOINT to use a mirror), or "
    f"`lecturelib data --from PATH` with a data pack or a folder that holds {' and '.join(MINILM_FILES)}."
)


def copy_from(source: Path) -> None:
    if faulty := faulty_files(source):
        raise ValueError(
            f"{source} lacks MiniLM's {' and '.join(faulty)}, or holds another version. "
            f"The files are those of {REPOSITORY} at revision {REVISION[:7]}."
        )
    for name in MINILM_FILES:
        with writing(minilm_folder() / name), replacing(minilm_folder() / name) as scratch:
            shutil.copyfile(source / name, scratch)


def _download() -> None:
    from huggingface_hub import hf_hub_download, logging

    logging.set_verbosity_error()  # it would narrate each retry
    scratch = minilm_folder().with_name(".minilm.download")  # what a stopped download left is used again
    with writing(minilm_folder()):
        if not faulty_files(minilm_folder()):
            return
        for name in MINILM_FILES:
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=scratch)
        try:
            if faulty_files(scratch):
                raise OSError("the download has the wrong checksum and was thrown away")
            copy_from(scratch)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


class Fetch:
    """Starts asking whether the hub answers, if MiniLM is lacking. `finish` then downloads it."""

    def __init__(self) -> None:
        self._lacking = bool(faulty_files(minilm_folder()))
        self._problem: Exception | None = TimeoutError("the hub did not answer")
        # A daemon thread, because a name lookup obeys no timeout.
        self._asking = threading.Thread(target=self._ask, daemon=True)
        if self._lacking:
            with suppress(ImportError):  # before the clock starts; `_ask` reports it if it fails
                import_module("huggingface_hub.file_download")
            self._started = time.monotonic()
            self._asking.start()

    def _ask(self) -> None:
        try:
            from huggingface_hub import get_hf_file_metadata, hf_hub_url

            get_hf_file_metadata(hf_hub_url(REPOSITORY, "vocab.txt", revision=REVISION), timeout=60)
            self._problem = None
        except Exception as error:  # the hub's HTTP library, and so its errors, change between versions
            self._problem = error

    def finish(self, *, patient: bool = False) -> str:
        """One line on why MiniLM is still lacking and how to get it, or "" if it is there."""
        if not self._lacking:
            return ""
        failed_before = minilm_folder().with_name(".minilm.unreached")
        patience = LATER_PATIENCE if failed_before.exists() else FIRST_PATIENCE
        self._asking.join(None if patient else max(0, self._started + patience - time.monotonic()))
        if not (problem := self._problem):
            try:
                _download()
                return ""
            except Exception as error:
                problem = error
        with suppress(OSError), writing(failed_before):
            failed_before.touch()
        reason = (str(problem).strip() or type(problem).__name__).splitlines()[0][:120].rstrip(".")
        return f"MiniLM was not fetched ({reason}), so the lessons will skip what needs it. {_WAYS}"
