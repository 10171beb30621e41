import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecturelib import objectives
from lecturetools.training.paths import huffman_paths


def test_frequent_words_get_short_paths():
    assert np.diff(huffman_paths(np.array([8, 4, 2, 1, 1])).offsets).tolist() == [1, 2, 3, 4, 4]


@given(st.lists(st.integers(1, 10**6), min_size=2, max_size=40))
def test_path_probabilities_sum_to_one_and_paths_are_within_a_bit_of_the_entropy(counts):
    offsets, nodes, signs = huffman_paths(np.array(counts))
    rng = np.random.default_rng(0)
    v_c, U = rng.normal(size=3), rng.normal(size=(len(counts) - 1, 3))
    paths = zip(np.split(nodes, offsets[1:-1]), np.split(signs, offsets[1:-1]), strict=True)
    assert sum(np.exp(-objectives.hierarchical_softmax(v_c, *path, U)[0]) for path in paths) == pytest.approx(
        1
    )
    shares = np.array(counts) / sum(counts)
    assert -1e-9 <= shares @ np.diff(offsets) + shares @ np.log2(shares) < 1
