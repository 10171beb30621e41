"""The Huffman tree's paths end to end, as the kernels read them."""

from typing import NamedTuple

import numpy as np

from lecturelib.models import huffman


class Paths(NamedTuple):
    """From the root, word w meets nodes[offsets[w]:offsets[w + 1]]. `signs`: +1 for left, -1 for right."""

    offsets: np.ndarray
    nodes: np.ndarray
    signs: np.ndarray


def huffman_paths(counts: np.ndarray) -> Paths:
    nodes, signs = huffman.padded_paths(counts)
    on_path = signs != 0
    return Paths(np.append(0, on_path.sum(axis=1).cumsum()), nodes[on_path], signs[on_path])
