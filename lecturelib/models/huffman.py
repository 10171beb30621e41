"""The Huffman tree of a vocabulary: frequent words get short paths."""

import heapq

import numpy as np


def padded_paths(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Row w has the inner nodes on the way from the root to word w, and their signs. 0 fills out a row."""
    size = len(counts)
    # Items 0 to size - 1 are the words, and item size + n is inner node n.
    # Join the two rarest items under a new inner node, the rarer on the left, until one is left.
    heap = [(count, word, 0) for word, count in enumerate(counts.tolist())]  # (count, item, height)
    heapq.heapify(heap)
    children = []
    for node in range(size - 1):
        left_count, left, left_height = heapq.heappop(heap)
        right_count, right, right_height = heapq.heappop(heap)
        heapq.heappush(heap, (left_count + right_count, size + node, max(left_height, right_height) + 1))
        children.append((left, right))

    # Walk down from the root, which was made last. A child's path is its parent's path and one more turn.
    _, root, height = heap[0]
    nodes = np.zeros((root + 1, height), np.int32)
    signs = np.zeros((root + 1, height), np.float32)
    depth = [0] * (root + 1)
    for node in reversed(range(size - 1)):
        parent = size + node
        for child, sign in zip(children[node], (+1, -1), strict=True):
            nodes[child], signs[child] = nodes[parent], signs[parent]
            nodes[child, depth[parent]], signs[child, depth[parent]] = node, sign
            depth[child] = depth[parent] + 1
    return nodes[:size], signs[:size]
