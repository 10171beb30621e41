# `trainers.py` makes these at run time. A test holds the two together.
from collections.abc import Callable

from lecturelib.corpus import Corpus
from lecturelib.vectors import WordVectors

def trainer(method: str) -> Callable[..., WordVectors]: ...
def train_svd(
    corpus: Corpus,
    *,
    weighting: str = ...,
    dim: int = ...,
    window: int = ...,
    ramp: bool = ...,
    power: float = ...,
    seed: int = ...,
    engine: str | None = ...,
) -> WordVectors: ...
def train_skipgram(
    corpus: Corpus,
    *,
    dim: int = ...,
    window: int = ...,
    loss: str = ...,
    negatives: int = ...,
    noise_exponent: float = ...,
    subsample: float = ...,
    learning_rate: float = ...,
    epochs: int = ...,
    seed: int = ...,
    threads: int = ...,
    engine: str | None = ...,
) -> WordVectors: ...
def train_cbow(
    corpus: Corpus,
    *,
    dim: int = ...,
    window: int = ...,
    loss: str = ...,
    negatives: int = ...,
    noise_exponent: float = ...,
    subsample: float = ...,
    learning_rate: float = ...,
    epochs: int = ...,
    seed: int = ...,
    threads: int = ...,
    engine: str | None = ...,
) -> WordVectors: ...
def train_fasttext(
    corpus: Corpus,
    *,
    dim: int = ...,
    window: int = ...,
    buckets: int = ...,
    shortest: int = ...,
    longest: int = ...,
    negatives: int = ...,
    noise_exponent: float = ...,
    subsample: float = ...,
    learning_rate: float = ...,
    epochs: int = ...,
    seed: int = ...,
    threads: int = ...,
    engine: str | None = ...,
) -> WordVectors: ...
def train_glove(
    corpus: Corpus,
    *,
    dim: int = ...,
    window: int = ...,
    x_max: float = ...,
    alpha: float = ...,
    learning_rate: float = ...,
    epochs: int = ...,
    seed: int = ...,
    threads: int = ...,
    engine: str | None = ...,
) -> WordVectors: ...
def train_cw(
    corpus: Corpus,
    *,
    dim: int = ...,
    window: int = ...,
    hidden: int = ...,
    negatives: int = ...,
    subsample: float = ...,
    learning_rate: float = ...,
    epochs: int = ...,
    seed: int = ...,
    threads: int = ...,
    engine: str | None = ...,
) -> WordVectors: ...
def train_hsmn(
    corpus: Corpus,
    *,
    dim: int = ...,
    window: int = ...,
    hidden: int = ...,
    senses: int = ...,
    negatives: int = ...,
    subsample: float = ...,
    learning_rate: float = ...,
    epochs: int = ...,
    seed: int = ...,
    threads: int = ...,
    engine: str | None = ...,
) -> WordVectors: ...
