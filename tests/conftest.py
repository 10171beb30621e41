import numpy as np
import pytest

import lecturelib as ll
from lecturetools.data import browser_runtime
from lecturetools.data import minilm_download as minilm

collect_ignore = ["released"]  # nbval would run the master in it

ANIMALS = ["cat", "dog", "horse", "sheep", "goat", "mouse"]
FRUITS = ["apple", "pear", "plum", "grape", "melon", "lemon"]


@pytest.fixture(scope="session")
def two_topics():
    """A corpus in which each sentence is all animals or all fruit."""
    rng = np.random.default_rng(0)
    return ll.Corpus.from_sentences(rng.choice(topic, 6).tolist() for topic in [ANIMALS, FRUITS] * 150)


@pytest.fixture(autouse=True)
def no_hub(monkeypatch):
    """A test's empty cache is not filled from the real hub. test_minilm.py has a hub of its own."""
    monkeypatch.setattr(minilm.Fetch, "_start", lambda self: self._said.close())
    monkeypatch.setattr(browser_runtime, "CDN", "no-such-scheme:")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
