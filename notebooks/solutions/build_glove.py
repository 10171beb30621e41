"""The reference solution of the GloVe build, and then its checks. Do not hand this file out."""

import numpy as np
from scipy import sparse


def count_pairs(ids, sentence_of, n_words, window):
    X = sparse.csr_array((n_words, n_words))
    for j in range(1, window + 1):
        together = sentence_of[:-j] == sentence_of[j:]
        left, right = ids[:-j][together], ids[j:][together]
        X = X + sparse.coo_array((np.full(len(left), 1 / j), (left, right)), shape=X.shape).tocsr()
    cells = (X + X.T).tocoo()
    return cells.row, cells.col, cells.data


def weight(x, x_max, alpha):
    return np.minimum(1, x / x_max) ** alpha


def initialise(n_words, dim, rng):
    V, U = rng.uniform(-0.5 / dim, 0.5 / dim, size=(2, n_words, dim)).astype(np.float32)
    return V, U, np.zeros(n_words, dtype=np.float32), np.zeros(n_words, dtype=np.float32)


def batch_gradients(v, u, b, c, x, x_max, alpha):
    f = weight(x, x_max, alpha)
    error = (u * v).sum(axis=1) + b + c - np.log(x)
    slope = 2 * f * error
    return (f * error**2).sum(), slope[:, None] * u, slope[:, None] * v, slope


def add_rows(array, rows, values):
    """np.add.at is several times faster on one axis than on two."""
    width = array.size // len(array)
    places = rows.reshape(-1, 1) * width + np.arange(width)
    np.add.at(array.reshape(-1), places.ravel(), values.ravel())


def adagrad(parameter, sums, rows, gradients, rate):
    add_rows(sums, rows, gradients**2)
    add_rows(parameter, rows, -rate * gradients / np.sqrt(sums[rows]))


def train(rows, cols, x, n_words, *, dim, x_max, alpha, rate, epochs, batch_size, seed):
    rng = np.random.default_rng(seed)
    V, U, b, c = initialise(n_words, dim, rng)
    sums_V, sums_U, sums_b, sums_c = (np.ones_like(parameter) for parameter in (V, U, b, c))
    x = x.astype(np.float32)
    for epoch in range(epochs):
        order = rng.permutation(len(x))
        for start in range(0, len(x), batch_size):
            cells = order[start : start + batch_size]
            i, j = rows[cells], cols[cells]
            loss, grad_v, grad_u, grad_bias = batch_gradients(
                V[i], U[j], b[i], c[j], x[cells], x_max, alpha
            )
            adagrad(V, sums_V, i, grad_v, rate)
            adagrad(U, sums_U, j, grad_u, rate)
            adagrad(b, sums_b, i, grad_bias, rate)
            adagrad(c, sums_c, j, grad_bias, rate)
            done = (epoch + (start + len(cells)) / len(x)) / epochs
            yield done, loss / len(cells), V, U, b, c


### BEGIN CHECK
from lecturelib.homework import Checks
from lecturetools.classroom.checks.builds import glove as adapters

check = Checks("build_glove")


def texts(rng):
    yield np.array([0, 1, 2, 0, 1]), np.array([0, 0, 0, 1, 1]), 3, 2
    yield np.array([0, 0, 1]), np.array([0, 0, 0]), 3, 1
    yield rng.integers(0, 4, 12), np.sort(rng.integers(0, 3, 12)), 4, 3
    yield rng.integers(0, 5, 15), np.repeat([0, 2], [9, 6]), 5, 4


def counting(weights=lambda j: 1 / j, reach=0, ends=True, sides=(-1, 1), same_word=True):
    def mistaken(ids, sentence_of, n_words, window):
        X = np.zeros((n_words, n_words))
        for t, s in np.ndindex(len(ids), len(ids)):
            is_near = abs(s - t) <= max(window + reach, 1) and np.sign(s - t) in sides
            is_together = sentence_of[s] == sentence_of[t] or not ends
            if is_near and is_together and (same_word or ids[s] != ids[t]):
                X[ids[t], ids[s]] += weights(abs(s - t))
        return *np.nonzero(X), X[np.nonzero(X)]

    return mistaken


check.question(count_pairs, texts, points=3, through=adapters.count_table, returns=["table X"])
for hint, mistaken in {
    "Every pair adds 1. A pair at distance k should add 1 / k.": counting(weights=lambda j: 1),
    "The counts are integers, so 1 / k is rounded down.": counting(weights=lambda j: 1 // j),
    "The window is one token too short. range() leaves out its upper end.": counting(reach=-1),
    "Pairs cross the ends of sentences. Compare sentence_of at both positions.": counting(
        ends=False
    ),
    "Only the words to the right are counted. X should be symmetric.": counting(sides=[1]),
    "Only the words to the left are counted. X should be symmetric.": counting(sides=[-1]),
    "Two tokens of the same word are not counted. They add to X[i, i].": counting(same_word=False),
}.items():
    check.mistake(count_pairs, hint, mistaken)


def counts(rng):
    yield np.array([1.0, 16.0, 64.0]), 16, 0.75
    yield rng.uniform(0.1, 100, 6).round(1), 50, round(rng.uniform(0.3, 1), 2)


check.question(weight, counts, points=1, returns=["f"])
check.mistake(weight, "The weight is not capped at 1.", lambda x, top, alpha: (x / top) ** alpha)
check.mistake(weight, "The power alpha is missing.", lambda x, top, alpha: weight(x, top, 1))

check.question(
    initialise,
    lambda rng: [(40, 10), (int(rng.integers(50, 500)), 50)],
    points=1,
    through=adapters.four_shapes,
    returns=["list of the four shapes"],
)


def batches(rng):
    one = np.array([[1.0, 0.0]]), np.array([[2.0, 1.0]]), np.array([0.5]), np.array([0.5])
    yield *one, np.array([1.0]), 16, 0.75
    for B, d in [(2, 3), (3, 3), (5, 2)]:
        vectors, biases = rng.normal(size=(2, B, d)).round(1), rng.normal(size=(2, B)).round(1)
        yield *vectors, *biases, rng.uniform(0.2, 15, B).round(1), 10, 0.75


def gradients_with(factor=2, power=1, log=np.log, biases=1, swapped=False, mean=False):
    def mistaken(v, u, b, c, x, x_max, alpha):
        f = weight(x, x_max, alpha) ** power / (len(x) if mean else 1)
        error = (u * v).sum(axis=1) + biases * (b + c) - log(x)
        slope = factor * f * error
        for_v, for_u = (v, u) if swapped else (u, v)
        return (f * error**2).sum(), slope[:, None] * for_v, slope[:, None] * for_u, slope

    return mistaken


check.question(
    batch_gradients, batches, points=4, returns=["loss", "grad_v", "grad_u", "grad_bias"]
)
for hint, mistaken in {
    "The factor 2 from the square is missing from the gradients.": gradients_with(factor=1),
    "The gradients have the wrong sign. A gradient points uphill.": gradients_with(factor=-2),
    "The weight f is inside the square. It should multiply the square.": gradients_with(power=2),
    "The weight f is missing.": gradients_with(power=0),
    "The target is the count. It should be the log of the count.": gradients_with(log=lambda x: x),
    "The biases are missing from the prediction.": gradients_with(biases=0),
    "The gradient for v is a multiple of u, and not of v itself.": gradients_with(swapped=True),
    "These are means over the batch. They should be sums.": gradients_with(mean=True),
}.items():
    check.mistake(batch_gradients, hint, mistaken)


def updates(rng):
    yield np.zeros(2), np.ones(2), np.array([0, 0]), np.array([2.0, 2.0]), 0.3
    for shape in [(3, 2), (4,), (3, 3)]:
        rows = rng.integers(0, 3, 5)
        gradients = rng.normal(size=(5, *shape[1:])).round(1)
        yield (
            rng.normal(size=shape).round(1),
            rng.uniform(1, 3, shape).round(1),
            rows,
            gradients,
            0.5,
        )


def stepping(root=0.5, sign=-1, old_sums=False, lost=(False, False), kept=True):
    def add(array, rows, values, loses_repeats):
        if loses_repeats:
            array[rows] += values
        else:
            np.add.at(array, rows, values)

    def mistaken(parameter, sums, rows, gradients, rate):
        before, sums = sums[rows], sums if kept else sums.copy()
        add(sums, rows, gradients**2, lost[0])
        scale = (before if old_sums else sums[rows]) ** root
        add(parameter, rows, sign * rate * gradients / scale, lost[1])

    return mistaken


def one_row_at_a_time(parameter, sums, rows, gradients, rate):
    for n in range(len(rows)):
        adagrad(parameter, sums, rows[n : n + 1], gradients[n : n + 1], rate)


def squaring_the_total(parameter, sums, rows, gradients, rate):
    total = np.zeros_like(parameter)
    np.add.at(total, rows, gradients)
    adagrad(parameter, sums, np.arange(len(total)), total, rate)


check.question(
    adagrad, updates, points=3, through=adapters.both_afterwards, returns=["parameter", "sums"]
)
check.mistake(
    adagrad,
    "When a row is listed twice, `array[rows] += ...` keeps only one of its updates.",
    *(stepping(lost=lost) for lost in [(True, True), (True, False), (False, True)]),
)
for hint, mistaken in {
    "The step is divided by the sum. It should be divided by its square root.": stepping(root=1),
    "Both steps are in one loop. Add all the squares before any row moves.": one_row_at_a_time,
    "The step goes uphill. Subtract it.": stepping(sign=1),
    "The step uses the old sums. Add this batch's squares first.": stepping(old_sums=True),
    "The caller's array of sums does not change. Change it in place.": stepping(kept=False),
    "A row's gradients are added and then squared. Here, square each one.": squaring_the_total,
}.items():
    check.mistake(adagrad, hint, mistaken)


def experiments(rng):
    for name in ["shuffling", "repeated rows", "shrinking steps"]:
        yield name, np.array([], dtype=int)
    yield "counts that are high between words of one topic", rng.permutation(np.arange(16) % 4)


check.question(
    train,
    experiments,
    points=4,
    through=adapters.topics_learnt,
    returns=["topic of each word's nearest neighbour"],
)
### END CHECK
