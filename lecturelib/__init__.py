"""Word vectors for a course: corpora, trainers and scores behind one `WordVectors` class."""

from lecturelib.support.lazy import from_stub

__all__, __getattr__, __dir__ = from_stub(__name__, __file__)
