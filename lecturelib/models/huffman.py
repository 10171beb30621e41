"""The Huffman tree of a vocabulary: frequent words get short paths."""

import heapq
from typing import NamedTuple

import numpy as np


class Paths(NamedTuple):
    """From the root, word w meets nodes[offsets[w]:offsets[w + 1]]. `signs`: +1 for left, -1 for right."""

    offsets: np.ndarray
    nodes: np.ndarray
    signs: np.ndarray


NO_PATHS = Paths(np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32))


def huffman_paths(counts: np.ndarray) -> Paths:
    """Join the two rarest, the rarer on the left, until one is left. Inner node n is the n-th to be made."""
    size = len(counts)
    heap = [(count, word) for word, count in enumerate(counts.tolist())]
    heapq.heapify(heap)
    parent, sign = np.full(2 * size - 1, -1), np.ones(2 * size - 1, np.float32)  # words, then inner nodes
    for node in range(size, 2 * size - 1):
        (left_count, left), (right_count, right) = heapq.heappop(heap), heapq.heappop(heap)
        heapq.heappush(heap, (left_count + right_count, node))
        parent[left], parent[right], sign[right] = node, node, -1
    # All the words climb at once, and each waits at the root.
    climb = [np.arange(size)]
    while (parent[climb[-1]] >= 0).any():
        climb.append(np.maximum(parent[climb[-1]], climb[-1]))
    down = np.column_stack(climb[::-1])
    below_the_root = parent[down] >= 0
    offsets, taken = np.append(0, below_the_root.sum(axis=1).cumsum()), down[below_the_root]
    return Paths(offsets, (parent[taken] - size).astype(np.int32), sign[taken])
