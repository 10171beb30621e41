"""Do the vectors help to find the names in a user's file?"""

from dataclasses import dataclass

from lecturelib.evaluation.spellings import fold, folded_rows
from lecturelib.vectors import WordVectors
from lecturetools.data.conll import Split
from lecturetools.scoring.tagger import train_tagger


@dataclass(frozen=True)
class FileScore:
    """What `lecturelib evaluate --ner` reports. `covered` names have every word in the vocabulary."""

    score: float | None
    covered: int
    total: int
    detail: str
    metric = "f1"

    def __str__(self) -> str:
        return f"{self.detail}; the vectors know {self.covered:,} of the file's {self.total:,} names"


def score_entities(vectors: WordVectors, split: Split) -> FileScore:
    """Train a tagger with these vectors and one without, and compare them on the test articles."""
    rows, sentences = folded_rows(vectors), [s for part in split for article in part for s in article]
    names = [s.tokens[start:stop] for s in sentences for start, stop, _ in s.entities()]
    covered = sum(all(fold(word) in rows for word in name) for name in names)
    learnt, asked = ({tag for a in part for s in a for tag in s.tags} for part in (split.train, split.test))
    if len(learnt) < 2 or asked <= {"O"}:
        detail = "entity F1 unknown: too few sentences with names to train on some and test on others"
    elif not any(fold(word) in rows for sentence in sentences for word in sentence.tokens):
        detail = "entity F1 unknown: no word of the file has a vector"
    else:
        score, baseline = (train_tagger(split.train, v).evaluate(split.test) for v in (vectors, None))
        return FileScore(
            score.score, covered, len(names), f"{score}, against {baseline.score:.3f} without vectors"
        )
    return FileScore(None, covered, len(names), detail)
