import numpy as np
import pytest

from lecturelib.models.batches import keep_probabilities
from lecturetools.training.compiled import sampling

COUNTS = np.array([9000, 700, 250, 45, 5])


@pytest.mark.parametrize("exponent", [0, 0.75, 1])
def test_noise_follows_the_counts_to_a_power(exponent):
    draws = sampling.draw_noise(sampling.noise_table(COUNTS, exponent), 100_000, 4, 1)
    expected = draws.size * COUNTS**exponent / (COUNTS**exponent).sum()
    assert (np.abs(np.bincount(draws.ravel()) - expected) < 4 * np.sqrt(expected)).all()


@pytest.mark.parametrize("window", [1, 3, 50])
def test_windows_do_not_depend_on_where_an_epoch_is_cut(window):
    offsets = np.array([0, 1, 30, 32, 40, 100])
    stream = sampling.subsampled_stream(np.zeros(100, np.int32), offsets, np.ones(1), 1)
    whole = sampling.draw_windows(stream, 0, len(stream), window, 1)
    pieces = [sampling.draw_windows(stream, t, t + 1, window, 1) for t in range(len(stream))]
    assert np.array_equal(np.vstack(pieces), whole)


def test_tokens_are_kept_by_word2vecs_rule():
    keep = keep_probabilities(COUNTS, 0.009)
    assert keep[[0, 4]] == pytest.approx([0.1 + 0.01, 1])
    ids = np.repeat(np.arange(5, dtype=np.int32), COUNTS)
    stream = sampling.subsampled_stream(ids, np.array([0, len(ids)]), keep, 1)
    assert (
        np.abs(np.bincount(stream[1:-1]) - keep * COUNTS) <= 4 * np.sqrt(keep * (1 - keep) * COUNTS)
    ).all()


def test_windows_stop_at_a_sentences_end_and_a_lone_word_has_none():
    stream = sampling.subsampled_stream(np.zeros(6, np.int32), np.array([0, 2, 3, 6]), np.ones(1), 1)
    assert stream.tolist() == [-1, 0, 0, -1, 0, -1, 0, 0, 0, -1]
    windows = sampling.draw_windows(stream, 0, len(stream), 1000, 1)
    assert windows.tolist() == [[1, 1, 2], [1, 2, 2], [6, 6, 8], [6, 7, 8], [6, 8, 8]]


def test_the_radius_is_uniform_and_a_long_line_is_trained_to_its_end():
    stream = np.array([-1, *[0] * 50_000, -1], np.int32)
    first, middle, _ = sampling.draw_windows(stream, 0, len(stream), 5, 1).T
    assert len(middle) == 50_000
    assert np.bincount(middle - first)[1:] == pytest.approx([10_000] * 5, rel=0.04)
