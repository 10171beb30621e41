"""One compiled step equals one step on the objective that the lessons derive."""

import numpy as np
import pytest

from lecturelib import objectives
from lecturetools.training.compiled import glove, kernels
from lecturetools.training.compiled.kernels import NO_PATHS
from lecturetools.training.compiled.logistic import workspace
from lecturetools.training.compiled.ngrams import parts_of
from lecturetools.training.compiled.rows import table_of
from lecturetools.training.paths import huffman_paths

RATE, TARGET, NEIGHBOURS = 0.3, 2, [4, 1, 4, 2]  # a neighbour repeats, and one equals the middle word
STREAM = np.array([-1, 4, 1, TARGET, 4, 2, -1], np.int32)
WINDOW = np.array([[1, 3, 5]], np.int64)
NOISE = np.array([[5, 0, 5, TARGET, 1]], np.int32)
PATHS = huffman_paths(np.array([30, 12, 5, 4, 3, 2, 1]))

pytestmark = [pytest.mark.parametrize("dim", [7, 100])]


def random_matrices(dim, rows=7):
    rng = np.random.default_rng(dim)
    return [rng.normal(0, 1.3 / dim**0.25, (n, dim)).astype(np.float32) for n in (rows, 7)]


def assert_moved_by(table, before, step):
    moved = table.values[:, : before.shape[1]].astype(np.float64) - before
    assert np.linalg.norm(moved - step) < 1e-5 * np.linalg.norm(step)
    assert not table.values[:, before.shape[1] :].any()


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_word2vec(method, loss, dim):
    V, U = random_matrices(dim)
    if loss == "negative":
        noise, paths, objective, rest = (
            NOISE,
            NO_PATHS,
            objectives.negative_sampling,
            (TARGET, [5, 0, 5, 1], U),
        )
    else:
        path = slice(*PATHS.offsets[TARGET : TARGET + 2])
        noise, paths, objective = np.zeros((1, 0), np.int32), PATHS, objectives.hierarchical_softmax
        rest = (PATHS.nodes[path], PATHS.signs[path], U)
    if method == "cbow":
        total, grad_rows, grad_U = objectives.cbow(V[NEIGHBOURS], objective, *rest)
    else:
        losses, grad_rows, grads_U = zip(*[objective(V[word], *rest) for word in NEIGHBOURS], strict=True)
        total, grad_U = sum(losses), sum(grads_U)
    grad_V = np.zeros(V.shape)
    np.add.at(grad_V, NEIGHBOURS, grad_rows)

    tables, work = (table_of(V), table_of(U)), workspace(4, 2, dim)
    result = getattr(kernels, f"{method}_steps")(*tables, STREAM, WINDOW, noise, paths, work, RATE)

    assert result[:2] == (pytest.approx(total, rel=1e-5), 1 if method == "cbow" else 4)
    assert_moved_by(tables[0], V, -RATE * grad_V)
    assert_moved_by(tables[1], U, -RATE * grad_U)


@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_eight_windows_eight_apart_share_a_draw_of_noise(method, dim):
    steps, work = getattr(kernels, f"{method}_steps"), workspace(4, 1, dim)
    noise = np.random.default_rng(0).integers(7, size=(kernels.draws_for(67), 2), dtype=np.int32)
    together, singly = ([*map(table_of, random_matrices(dim))] for _ in range(2))
    steps(*together, STREAM, WINDOW.repeat(67, axis=0), noise, NO_PATHS, work, RATE)
    for draw in [*range(8)] * 8 + [8, 9, 10]:
        steps(*singly, STREAM, WINDOW, noise[[draw]], NO_PATHS, work, RATE)
    assert all(np.array_equal(a.values, b.values) for a, b in zip(together, singly, strict=True))


def test_fasttext(dim):
    offsets, parts = parts_of(["a", "b", "where", "d", "e", "f", "g"], buckets=9)
    rows = parts[offsets[TARGET] : offsets[TARGET + 1]]
    assert len(rows) == 15 > len(set(rows))  # some n-grams collide
    Z, U = random_matrices(dim, rows=16)
    Z /= 5
    noise = np.array([[3, 3], [5, 5], [0, 1], [6, 6], [5, 3], [6, 4], [3, 3]], np.int32)  # for each place
    pairs = [
        objectives.fasttext(Z[rows], o, negatives[negatives != o], U)
        for o, negatives in zip(NEIGHBOURS, noise[[1, 2, 4, 5]], strict=True)
    ]
    total, grad_rows, grad_U = map(sum, zip(*pairs, strict=True))
    grad_Z = np.zeros(Z.shape)
    np.add.at(grad_Z, rows, grad_rows)

    tables, work = (table_of(Z), table_of(U)), workspace(1, 4, dim)
    result = kernels.fasttext_steps(*tables, STREAM, WINDOW, noise, offsets, parts, work, RATE)

    assert result == (pytest.approx(total, rel=1e-5), 4)
    assert_moved_by(tables[0], Z, -RATE * grad_Z)
    assert_moved_by(tables[1], U, -RATE * grad_U)


def test_glove(dim):
    V, U = random_matrices(dim)
    counts = [(1, 2, 3.5), (1, 4, 250.0), (2, 2, 0.5)]  # later cells meet what earlier ones left
    values = [V.astype(np.float64), U.astype(np.float64), np.zeros(7), np.zeros(7)]
    squares, total = [np.ones(part.shape) for part in values], 0
    for i, j, x in counts:
        rows = (i, j, i, j)
        loss, *gradients = objectives.glove(*[part[row] for part, row in zip(values, rows, strict=True)], x)
        total += loss
        for part, sums, row, gradient in zip(values, squares, rows, gradients, strict=True):
            sums[row] += gradient**2
            part[row] -= RATE * gradient / np.sqrt(sums[row])

    centre, context = glove.side_of(V), glove.side_of(U)
    cells = np.array([(i, j, np.log(x), min(1, x / 100) ** 0.75) for i, j, x in counts], glove.CELL)

    assert glove.glove_steps(centre, context, cells, np.float32(RATE)) == pytest.approx(total, rel=1e-5)
    assert_moved_by(centre.vectors, V, values[0] - V)
    assert_moved_by(context.vectors, U, values[1] - U)
    assert centre.biases[:, 0] == pytest.approx(values[2], rel=1e-5)
    assert context.biases[:, 0] == pytest.approx(values[3], rel=1e-5)
