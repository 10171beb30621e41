"""The interactive demos. Each is one call, and lives in `_<its name>.py`."""

from lecturelib.support.lazy import from_stub

__all__, __getattr__, __dir__ = from_stub(__name__, __file__)
