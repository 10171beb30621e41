"""The reference solution of the word2vec build, and then its checks. Do not hand this file out."""

from collections import Counter

import numba
import numpy as np


def build_vocabulary(sentences, min_count):
    counter = Counter(word for sentence in sentences for word in sentence)
    kept = [(word, count) for word, count in counter.most_common() if count >= min_count]
    return [word for word, _ in kept], np.array([count for _, count in kept])


def encode(sentences, words):
    row_of = {word: row for row, word in enumerate(words)}
    ids, sentence_of = [], []
    for number, sentence in enumerate(sentences):
        known = [row_of[word] for word in sentence if word in row_of]
        ids += known
        sentence_of += [number] * len(known)
    return np.array(ids, dtype=np.int32), np.array(sentence_of, dtype=np.int32)


def subsample(ids, counts, tau, rng):
    f = counts / counts.sum()
    chance = np.sqrt(tau / f) + tau / f
    return rng.random(len(ids)) < chance[ids]


def make_pairs(ids, sentence_of, window, rng):
    radius = rng.integers(1, window + 1, size=len(ids))
    centres, contexts = [], []
    for j in range(1, window + 1):
        left, right = ids[:-j], ids[j:]
        together = sentence_of[:-j] == sentence_of[j:]
        looks_right = together & (radius[:-j] >= j)
        looks_left = together & (radius[j:] >= j)
        centres += [left[looks_right], right[looks_left]]
        contexts += [right[looks_right], left[looks_left]]
    return np.concatenate(centres), np.concatenate(contexts)


def draw_noise(counts, size, rng):
    weights = counts**0.75
    return rng.choice(len(counts), size=size, p=weights / weights.sum())


def initialise(n_words, dim, rng):
    V = rng.uniform(-0.5 / dim, 0.5 / dim, size=(n_words, dim)).astype(np.float32)
    U = np.zeros((n_words, dim), dtype=np.float32)
    return V, U


def sigmoid(scores):
    return (1 + np.tanh(scores / 2)) / 2


def softplus(scores):
    return np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))


def batch_gradients(v, u_real, u_noise, negatives):
    weight = negatives / len(u_noise)
    s_real = (u_real * v).sum(axis=1, keepdims=True)  # (B, 1)
    s_noise = v @ u_noise.T  # (B, S)
    loss = softplus(-s_real).sum() + weight * softplus(s_noise).sum()
    e_real = sigmoid(s_real) - 1
    e_noise = weight * sigmoid(s_noise)
    grad_v = e_real * u_real + e_noise @ u_noise
    return loss, grad_v, e_real * v, e_noise.T @ v


def add_rows(array, rows, values):
    """np.add.at is several times faster on one axis than on two."""
    width = array.size // len(array)
    places = rows.reshape(-1, 1) * width + np.arange(width)
    np.add.at(array.reshape(-1), places.ravel(), values.ravel())


def update(matrix, rows, gradients, rate):
    add_rows(matrix, rows, -rate * gradients)


def train(
    ids, sentence_of, counts, *, dim, window, negatives, shared, tau, rate, epochs, batch_size, seed
):
    rng = np.random.default_rng(seed)
    V, U = initialise(len(counts), dim, rng)
    for epoch in range(epochs):
        keep = subsample(ids, counts, tau, rng)
        centres, contexts = make_pairs(ids[keep], sentence_of[keep], window, rng)
        order = rng.permutation(len(centres))
        centres, contexts = centres[order], contexts[order]
        starts = range(0, len(centres), batch_size)
        noises = draw_noise(counts, len(starts) * shared, rng).reshape(-1, shared)
        for n, start in enumerate(starts):
            c, o = centres[start : start + batch_size], contexts[start : start + batch_size]
            loss, grad_v, grad_real, grad_noise = batch_gradients(
                V[c], U[o], U[noises[n]], negatives
            )
            done = (epoch + (n + 1) / len(starts)) / epochs
            rate_now = rate * (1 - done)
            update(V, c, grad_v, rate_now)
            update(U, o, grad_real, rate_now)
            update(U, noises[n], grad_noise, rate_now)
            yield done, loss / len(c), V, U


def nearest(V, row, k):
    units = V / np.linalg.norm(V, axis=1, keepdims=True)
    ranking = np.argsort(-units @ units[row])
    return ranking[ranking != row][:k]


def analogy(V, a, b, c):
    units = V / np.linalg.norm(V, axis=1, keepdims=True)
    scores = units @ (units[b] - units[a] + units[c])
    scores[[a, b, c]] = -np.inf
    return np.argmax(scores)


def step_loop(V, U, centres, contexts, noise, rate):
    for n in range(len(centres)):
        v, grad_v = V[centres[n]], np.zeros(V.shape[1])
        for k in range(1 + noise.shape[1]):
            u = U[contexts[n]] if k == 0 else U[noise[n, k - 1]]
            error = 1 / (1 + np.exp(-(u @ v))) - (k == 0)
            grad_v += error * u
            u -= rate * error * v
        v -= rate * grad_v


def step_batch(V, U, centres, contexts, noise, rate):
    rows = np.column_stack([contexts, noise])  # (B, 1 + K)
    v, u = V[centres], U[rows]
    errors = sigmoid(np.einsum("bd,bkd->bk", v, u))
    errors[:, 0] -= 1
    update(V, centres, np.einsum("bk,bkd->bd", errors, u), rate)
    update(U, rows, errors[:, :, None] * v[:, None, :], rate)


@numba.njit(fastmath=True)
def step_numba(V, U, centres, contexts, noise, rate):
    grad_v = np.zeros_like(V[0])
    for n in range(len(centres)):
        v = V[centres[n]]
        grad_v[:] = 0
        for k in range(1 + noise.shape[1]):
            u = U[contexts[n]] if k == 0 else U[noise[n, k - 1]]
            score = 0.0
            for i in range(len(v)):
                score += u[i] * v[i]
            error = 1 / (1 + np.exp(-score)) - (k == 0)
            for i in range(len(v)):
                grad_v[i] += error * u[i]
                u[i] -= rate * error * v[i]
        for i in range(len(v)):
            v[i] -= rate * grad_v[i]


def train_changed(ids, sentence_of, counts, **settings):
    """The change: subsample ten times as hard."""
    yield from train(ids, sentence_of, counts, **settings | {"tau": settings["tau"] / 10})


### BEGIN CHECK
from lecturelib.homework import Checks
from lecturetools.classroom.checks.builds import word2vec as adapters

check = Checks("build_word2vec")


def texts(rng):
    yield [["b", "a", "b"], ["c", "b", "a"]], 2
    yield [["a", "a"], [], ["b"]], 1
    for _ in range(2):
        yield [rng.choice(list("abcdefg"), n).tolist() for n in rng.integers(1, 7, 5)], 3


check.question(
    build_vocabulary,
    texts,
    points=1,
    through=adapters.counted_words,
    returns=["count of each word"],
)
check.mistake(
    build_vocabulary,
    "A word that occurs exactly min_count times is dropped. It should be kept.",
    lambda sentences, least: build_vocabulary(sentences, least + 1),
)
check.mistake(
    build_vocabulary, "Rare words are kept.", lambda sentences, _: build_vocabulary(sentences, 1)
)
check.mistake(
    build_vocabulary,
    "A word is counted once for each sentence. Count every token.",
    lambda sentences, least: build_vocabulary([dict.fromkeys(each) for each in sentences], least),
)


def texts_and_words(rng):
    for sentences, _ in texts(rng):
        yield sentences, ["b", "a"]
        yield sentences, rng.permutation(list("abcde")).tolist()


check.question(
    encode,
    texts_and_words,
    points=1,
    through=adapters.ids_by_sentence,
    returns=["list of ids for each sentence"],
)
check.mistake(
    encode,
    "An unknown word gets the id 0, which belongs to the commonest word. Leave it out.",
    lambda text, words: encode([[w if w in words else words[0] for w in s] for s in text], words),
)
check.mistake(
    encode,
    "sentence_of is the same for every token, so the sentences run together.",
    lambda text, words: encode([sum(text, [])], words),
)
check.mistake(
    encode,
    "sentence_of changes at every token. It should change only where a new sentence starts.",
    lambda text, words: encode([[word] for word in sum(text, [])], words),
)


def frequencies(rng):
    yield np.array([90, 9, 1]), 0.01
    yield np.sort(rng.integers(1, 30, 5) ** 2)[::-1].copy(), 0.02


def keeping(chance):
    def mistaken(ids, counts, tau, rng):
        return rng.random(len(ids)) < chance(counts / counts.sum(), tau, counts)[ids]

    return mistaken


check.question(
    subsample,
    frequencies,
    points=1,
    through=adapters.share_kept,
    returns=["share of each word's tokens that is kept"],
    margin=0.025,
)
check.mistake(
    subsample,
    "It returns True for the tokens to drop. True should mean that the token is kept.",
    lambda *arguments: ~subsample(*arguments),
)
check.mistake(
    subsample,
    "The term tau / f is missing. That is the paper's formula, and this build uses the program's.",
    keeping(lambda f, tau, counts: np.sqrt(tau / f)),
)
check.mistake(
    subsample,
    "f is a word's count. It should be its share: the count divided by the sum of `counts`.",
    keeping(lambda f, tau, counts: np.sqrt(tau / counts) + tau / counts),
)


def short_texts(rng):
    yield [[0, 1, 2], [3]], 1
    yield [[0, 1, 2], [3, 4]], 2
    yield [[0, 0, 1], [2]], 2
    yield np.split(rng.permutation(7), [rng.integers(1, 3)]), 4


def pairing(low=1, high=0, ends=True, sides=(-1, 1), same_word=True, itself=False):
    def mistaken(ids, sentence_of, window, rng):
        top = max(window + high, 1)
        radius, t = rng.integers(min(low, top), top + 1, len(ids)), np.arange(len(ids))
        pairs = []
        for j in [side * j for side in sides for j in range(1, top + 1)] + [0] * itself:
            s = np.clip(t + j, 0, len(ids) - 1)
            keep = (
                (s == t + j) & (abs(j) <= radius) & ((sentence_of[s] == sentence_of) | (not ends))
            )
            keep &= (ids[s] != ids) | same_word
            pairs.append([ids[keep], ids[s][keep]])
        return tuple(np.hstack(pairs))

    return mistaken


check.question(
    make_pairs,
    lambda rng: (([list(map(int, s)) for s in text], m) for text, m in short_texts(rng)),
    points=2,
    through=adapters.mean_pair_counts,
    returns=["mean number of pairs for each centre (row) and context (column)"],
    margin=0.07,
)
for hint, mistaken in {
    "Pairs cross the ends of sentences. Compare sentence_of at the two positions.": pairing(
        ends=False
    ),
    "The radius is always `window`. Draw one from 1 to `window` for each token.": pairing(low=99),
    "The radius is never `window` itself. rng.integers leaves out its upper end.": pairing(high=-1),
    "The radius can be 0. It should be at least 1.": pairing(low=0),
    "Only the words to the right are contexts. A window has two sides.": pairing(sides=[1]),
    "Only the words to the left are contexts. A window has two sides.": pairing(sides=[-1]),
    "A token is its own context. Leave out the distance 0.": pairing(itself=True),
    "Two tokens of the same word make no pair. Skip only the same position.": pairing(
        same_word=False
    ),
}.items():
    check.mistake(make_pairs, hint, mistaken)


def word_counts(rng):
    yield np.array([81, 16, 1])
    yield np.array([400, *np.sort(rng.integers(1, 40, 4))[::-1]])


def with_exponent(power):
    return lambda counts, size, rng: draw_noise(counts ** (power / 0.75), size, rng)


check.question(
    draw_noise,
    word_counts,
    points=1,
    through=adapters.share_drawn,
    returns=["share of the draws that each word gets"],
    margin=0.025,
)
check.mistake(draw_noise, "The counts are not raised to the power 3/4.", with_exponent(1))
check.mistake(draw_noise, "Every word is equally likely. Use the counts.", with_exponent(0))
check.mistake(
    draw_noise, "Python reads `counts ** 3 / 4` as a cube, divided by 4.", with_exponent(3)
)

check.question(
    initialise,
    lambda rng: [(40, 10), (int(rng.integers(50, 500)), 50)],
    points=1,
    through=adapters.two_shapes,
    returns=["list of the two shapes"],
)


def batches(rng):
    yield np.array([[1.0, 0.0]]), np.array([[0.0, 2.0]]), np.array([[0.0, 1.0], [0.0, -3.0]]), 1
    for B, S, d, K in [(2, 3, 2, 2), (3, 3, 3, 5), (4, 1, 2, 3)]:
        yield *rng.normal(size=(2, B, d)).round(1), rng.normal(size=(S, d)).round(1), K
    yield np.array([[30.0]]), np.array([[-30.0]]), np.array([[30.0]]), 1


def gradients_with(signs=(1, 1, 1, 1), weighted=True, mean=False, noise_in_v=True, naive=False):
    def mistaken(v, u_real, u_noise, K):
        loss, *grads = batch_gradients(v, u_real, u_noise, K if weighted else len(u_noise))
        if not noise_in_v:
            grads[0] = batch_gradients(v, u_real, u_noise, 0)[1]
        if naive and loss > 700:
            loss = np.inf
        parts = zip(signs, [loss, *grads], strict=True)
        return tuple(sign * part / (len(v) if mean else 1) for sign, part in parts)

    return mistaken


check.question(
    batch_gradients, batches, points=4, returns=["loss", "grad_v", "grad_real", "grad_noise"]
)
check.mistake(
    batch_gradients,
    "A sign is flipped. The loss is positive, and a gradient points uphill.",
    *(gradients_with(signs=np.where(np.arange(4) == n, -1, 1)) for n in range(4)),
    gradients_with(signs=(1, -1, -1, -1)),
    gradients_with(signs=(-1, -1, -1, -1)),
)
check.mistake(
    batch_gradients,
    "The weight K / S of the noise words is missing.",
    gradients_with(weighted=False),
)
check.mistake(
    batch_gradients,
    "These are means over the batch. The loss and its gradients should be sums.",
    gradients_with(mean=True),
    lambda v, *others: (batch_gradients(v, *others)[0] / len(v), *batch_gradients(v, *others)[1:]),
)
check.mistake(
    batch_gradients,
    "grad_v leaves out the noise words. v is in their scores too.",
    gradients_with(noise_in_v=False),
)
check.mistake(
    batch_gradients,
    "For a large score, the sigmoid rounds to 0 and its log is infinite. "
    "Use np.logaddexp(0, -s) for -log σ(s).",
    gradients_with(naive=True),
)


def updates(rng):
    yield np.zeros((3, 2)), np.array([0, 2, 0]), np.array([[1.0, 1.0], [2.0, 2.0], [3.0, 3.0]]), 0.5
    for rows in [np.array([2, 0]), rng.integers(0, 3, 6)]:
        yield rng.normal(size=(3, 2)).round(1), rows, rng.normal(size=(len(rows), 2)).round(1), 0.1


def losing_repeats(matrix, rows, gradients, rate):
    matrix[rows] -= rate * gradients


LOST = "When a row is listed twice, `matrix[rows] -= ...` keeps only one of its updates."
check.question(update, updates, points=2, through=adapters.matrix_afterwards, returns=["matrix"])
check.mistake(update, LOST, losing_repeats)
check.mistake(
    update, "The step goes uphill. Subtract the gradient.", lambda *a: update(*a[:3], -a[3])
)
check.mistake(update, "The rate is not used.", lambda *a: update(*a[:3], 1))


def experiments(rng):
    for name in ["sentence ends", "shuffling", "falling rate", "repeated rows", "subsampling"]:
        yield name, np.array([], dtype=int)
    yield "sentences that each use the words of one topic", rng.permutation(np.arange(24) % 4)


check.question(
    train,
    experiments,
    points=4,
    through=adapters.topics_learnt,
    returns=["topic of each word's nearest neighbour"],
    avoid=["Word2Vec"],
)


def tables(rng):
    return [rng.normal(size=(9, 3)) * rng.uniform(0.2, 3, (9, 1)) for _ in range(5)]


def rows_to_find(rng):
    yield np.array([[1.0, 0.0], [5.0, 5.0], [0.5, 0.1], [-1.0, 0.0]]), 0, 2
    for V in tables(rng):
        yield V.round(2), int(rng.integers(9)), 3


def ranked(V, scores, row, k):
    return [other for other in np.argsort(-scores) if other != row][:k]


check.question(nearest, rows_to_find, points=1, returns=["list of rows"])
check.mistake(
    nearest,
    "The rows are ranked by their dot product, which favours long vectors. Use the cosine.",
    lambda V, row, k: ranked(V, V @ V[row], row, k),
)
check.mistake(
    nearest,
    "The word itself is among its neighbours.",
    lambda V, row, k: [row, *nearest(V, row, k - 1)],
)
check.mistake(
    nearest,
    "The order is reversed. argsort puts the smallest first.",
    lambda V, row, k: nearest(V, row, len(V))[::-1][:k],
    lambda V, row, k: nearest(V, row, k)[::-1],
)


def questions(rng):
    for V in tables(rng) + tables(rng):
        yield V.round(2), *rng.choice(9, 3, replace=False).tolist()


def answering(units=True, leave_out=True):
    def mistaken(V, a, b, c):
        W = V / np.linalg.norm(V, axis=1, keepdims=True)
        source = W if units else V
        scores = W @ (source[b] - source[a] + source[c])
        scores[[a, b, c]] -= 99 * leave_out
        return np.argmax(scores)

    return mistaken


check.question(analogy, questions, points=1, returns=["row"])
check.mistake(analogy, "a and b are swapped.", lambda V, a, b, c: analogy(V, b, a, c))
check.mistake(analogy, "a, b or c can be the answer. Leave them out.", answering(leave_out=False))
check.mistake(
    analogy, "Scale the three vectors to length 1 before you add them.", answering(units=False)
)


def steps(rng):
    yield *rng.normal(size=(2, 3, 2)).round(1), np.array([0]), np.array([1]), np.array([[2]])
    for _ in range(2):
        pairs = rng.integers(0, 4, (2, 5))
        yield *rng.normal(size=(2, 4, 3)).round(1), *pairs, rng.integers(0, 4, (5, 2))


def step_losing_repeats(V, U, centres, contexts, noise, rate):
    rows = np.column_stack([contexts, noise])
    v, u = V[centres], U[rows]
    errors = sigmoid(np.einsum("bd,bkd->bk", v, u)) - (np.arange(rows.shape[1]) == 0)
    losing_repeats(V, centres, np.einsum("bk,bkd->bd", errors, u), rate)
    losing_repeats(U, rows, errors[:, :, None] * v[:, None, :], rate)


for step in (step_loop, step_batch, step_numba):
    check.question(
        step,
        steps,
        points=1,
        through=adapters.change_for_each_unit_of_rate,
        returns=["change in V, divided by the rate", "change in U, divided by the rate"],
        margin=0.01,
    )
    check.mistake(step, "The step goes uphill.", lambda *a: step_batch(*a[:5], -a[5]))
    check.mistake(
        step, "The noise words are not used.", lambda *a: step_batch(*a[:4], a[4][:, :0], a[5])
    )
check.mistake(step_batch, LOST, step_losing_repeats)
### END CHECK
