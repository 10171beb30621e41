"""Everything random in word2vec: which tokens are kept, how wide each window is, and the noise words."""

from typing import NamedTuple

import numpy as np

from lecturetools.training.compiled.rows import compiled, inlined

BOUNDARY = -1  # stands before and after each sentence in a stream of word ids


class Noise(NamedTuple):
    """Walker's alias method: pick a word w evenly, keep it with chance stay[w], else take alias[w]."""

    stay: np.ndarray
    alias: np.ndarray


def noise_table(counts: np.ndarray, exponent: float) -> Noise:
    """A table that draws each word in proportion to count ** exponent, in constant time."""
    weights = (counts / counts.max()) ** exponent
    stay = (weights / weights.mean()).tolist()
    alias = list(range(len(stay)))
    short = [word for word, share in enumerate(stay) if share < 1]
    tall = [word for word, share in enumerate(stay) if share >= 1]
    while short and tall:
        word = short.pop()
        alias[word] = donor = tall[-1]
        stay[donor] -= 1 - stay[word]
        if stay[donor] < 1:
            short.append(tall.pop())
    return Noise(np.array(stay, dtype=np.float32), np.array(alias, dtype=np.int32))


@inlined
def _uniform(seed: int, n: int) -> float:
    """The n-th number in [0, 1) of the SplitMix64 sequence that starts at `seed`."""
    bits = np.uint64(seed) + np.uint64(n) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@compiled
def subsampled_stream(ids: np.ndarray, offsets: np.ndarray, keep: np.ndarray, seed: int) -> np.ndarray:
    """The tokens that survive one draw, with a BOUNDARY at each end of each sentence."""
    stream = np.empty(len(ids) + len(offsets), dtype=np.int32)
    stream[0] = BOUNDARY
    length = 1
    for sentence in range(len(offsets) - 1):
        for t in range(offsets[sentence], offsets[sentence + 1]):
            stream[length] = ids[t]
            length += _uniform(seed, t) < keep[ids[t]]  # a dropped token is written over
        stream[length] = BOUNDARY
        length += 1
    return stream[:length]


@compiled
def draw_windows(stream: np.ndarray, start: int, stop: int, window: int, seed: int) -> np.ndarray:
    """(first, middle, last) positions for each word of stream[start:stop] that has a neighbour.

    The radius is uniform on 1..window, and a window ends with its sentence.
    """
    windows = np.empty((stop - start, 3), dtype=np.int64)
    found, opening, closing = 0, start, start  # the sentence's ends, as far as a window can see
    while start - opening < window and stream[opening - 1] != BOUNDARY:
        opening -= 1
    for middle in range(start, stop):
        if stream[middle] == BOUNDARY:
            opening = closing = middle + 1
            continue
        while closing < stop + window and stream[closing + 1] != BOUNDARY:
            closing += 1
        radius = 1 + int(_uniform(seed, middle) * window)
        first, last = max(middle - radius, opening), min(middle + radius, closing)
        windows[found, 0], windows[found, 1], windows[found, 2] = first, middle, last
        found += last > first
    return windows[:found]


@compiled
def draw_noise(noise: Noise, rows: int, columns: int, seed: int) -> np.ndarray:
    """A (rows, columns) array of noise words."""
    words = np.empty(rows * columns, dtype=np.int32)
    for n in range(len(words)):
        spot = _uniform(seed, n) * len(noise.stay)
        word = np.uint32(spot)
        alias = noise.alias[word]
        stays = spot - word < noise.stay[word]
        words[n] = alias + (word - alias) * stays  # an `if` is guessed wrong too often
    return words.reshape(rows, columns)
