"""The reference solution of the transformer build, and then its checks. Do not hand it out."""

import string
import unicodedata

import numpy as np
from scipy.special import erf

LAYERS, HEADS, LONGEST = 6, 12, 256


def split_words(text):
    spaced = []
    for character in unicodedata.normalize("NFD", text.lower()):
        category = unicodedata.category(character)
        if character in string.punctuation or category.startswith("P"):
            spaced.append(f" {character} ")
        elif category not in ("Mn", "Cf"):
            spaced.append(character)
    return "".join(spaced).split()


def wordpiece(word, vocabulary):
    pieces, start = [], 0
    while start < len(word):
        for stop in range(len(word), start, -1):
            piece = word[start:stop] if start == 0 else "##" + word[start:stop]
            if piece in vocabulary:
                break
        else:
            return ["[UNK]"]
        pieces.append(piece)
        start = stop
    return pieces


def token_ids(text, vocabulary):
    pieces = [piece for word in split_words(text) for piece in wordpiece(word, vocabulary)]
    return [vocabulary[piece] for piece in ["[CLS]", *pieces[: LONGEST - 2], "[SEP]"]]


def pad(id_lists):
    ids = np.zeros((len(id_lists), max(map(len, id_lists))), dtype=int)
    mask = np.zeros(ids.shape, dtype=bool)
    for n, each in enumerate(id_lists):
        ids[n, : len(each)] = each
        mask[n, : len(each)] = True
    return ids, mask


def layer_norm(X, gain, bias):
    centred = X - X.mean(axis=-1, keepdims=True)
    variance = (centred**2).mean(axis=-1, keepdims=True)
    return gain * centred / np.sqrt(variance + 1e-12) + bias


def normalise(X, weights, name):
    return layer_norm(X, weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"])


def linear(X, weights, name):
    rows = X.reshape(-1, X.shape[-1]) @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
    return rows.reshape(*X.shape[:-1], -1)


def embed(ids, weights):
    X = weights["embeddings.word_embeddings.weight"][ids]
    X = X + weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
    X = X + weights["embeddings.token_type_embeddings.weight"][0]
    return normalise(X, weights, "embeddings")


def attention(Q, K, V, mask):
    scores = Q @ K.swapaxes(1, 2) / Q.shape[-1] ** 0.5
    scores = np.where(mask[:, None, :], scores, -np.inf)
    A = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return A / A.sum(axis=-1, keepdims=True) @ V


def multi_head(X, mask, weights, layer):
    Q = linear(X, weights, f"{layer}.attention.self.query")
    K = linear(X, weights, f"{layer}.attention.self.key")
    V = linear(X, weights, f"{layer}.attention.self.value")
    size, heads = X.shape[-1] // HEADS, []
    for head in range(HEADS):
        part = slice(head * size, (head + 1) * size)
        heads.append(attention(Q[..., part], K[..., part], V[..., part], mask))
    return linear(np.concatenate(heads, axis=-1), weights, f"{layer}.attention.output.dense")


def gelu(H):
    return H * (1 + erf(H / 2**0.5)) / 2


def feed_forward(X, weights, layer):
    hidden = gelu(linear(X, weights, f"{layer}.intermediate.dense"))
    return linear(hidden, weights, f"{layer}.output.dense")


def block(X, mask, weights, layer):
    X = normalise(X + multi_head(X, mask, weights, layer), weights, f"{layer}.attention.output")
    return normalise(X + feed_forward(X, weights, layer), weights, f"{layer}.output")


def encoder(ids, mask, weights):
    X = embed(ids, weights)
    for n in range(LAYERS):
        X = block(X, mask, weights, f"encoder.layer.{n}")
    return X


def pool(X, mask):
    means = (X * mask[:, :, None]).sum(axis=1) / mask.sum(axis=1, keepdims=True)
    return means / np.linalg.norm(means, axis=1, keepdims=True)


def encode(texts, vocabulary, weights):
    ids, mask = pad([token_ids(text, vocabulary) for text in texts])
    return pool(encoder(ids, mask, weights), mask)


def search(query, documents, k):
    return np.argsort(-(documents @ query))[:k]


### BEGIN CHECK
from unittest.mock import patch

from lecturelib.homework import Checks
from lecturetools.classroom.checks.builds import transformer as adapters

check = Checks("build_transformer")
WORDS = (
    "the bank river money fell rose unbelievably café's 3.5% tokenizers Zürich well-known".split()
)


def but(function, **replacements):
    """The function, while some of this file's names stand for something else."""

    def mistaken(*arguments):
        with patch.dict(globals(), replacements):
            return function(*arguments)

    return mistaken


def sentence(rng, length):
    return " ".join(rng.choice(WORDS, length))


def raw_texts(rng):
    yield from [
        "The cat's hat.",
        "Café",
        "$5+2 ...",
        "“so”\u2014she\tsaid\n",
        "zero\u200bwidth",
        "",
    ]
    yield sentence(rng, 6)


def splitting(lower=True, drop=("Mn", "Cf"), symbols=string.punctuation, category="P", mark=" {} "):
    def mistaken(text):
        text = unicodedata.normalize("NFD", text.lower() if lower else text)
        kept = [c for c in text if unicodedata.category(c) not in drop]
        is_mark = [c in symbols or unicodedata.category(c)[0] == category for c in kept]
        spaced = [mark.format(c) if yes else c for c, yes in zip(kept, is_mark, strict=True)]
        return unicodedata.normalize("NFC", "".join(spaced)).split()

    return mistaken


check.question(split_words, raw_texts, points=1, returns=["list"])
for hint, mistaken in {
    "The text is not put in lower case.": splitting(lower=False),
    "Accents are kept. Normalise to NFD, and then drop category Mn.": splitting(drop=["Cf"]),
    "Invisible characters are kept. Drop category Cf too.": splitting(drop=["Mn"]),
    "$ and + are in string.punctuation, but not in a category P.": splitting(symbols=""),
    "Curly quotes and dashes are in a category P, but not in string.punctuation.": splitting(
        category=""
    ),
    "Punctuation is dropped. Each mark is a word.": splitting(mark=" "),
}.items():
    check.mistake(split_words, hint, mistaken)


def words_and_pieces(rng):
    pieces = ["play", "pl", "##ay", "##ing", "##in", "##g", "ing", "##s", "s", "##play"]
    vocabulary = {piece: row for row, piece in enumerate(pieces)}
    for word in [
        "playing",
        "play",
        "sing",
        "playx",
        "xplay",
        "".join(rng.choice(pieces[::6], 3)) + "s" * rng.integers(9),
    ]:
        yield word, vocabulary


def cutting(order=-1, prefix="##", partial=False):
    def mistaken(word, vocabulary):
        pieces, start = [], 0
        while start < len(word):
            stops = range(start + 1, len(word) + 1)[::order]
            known = [n for n in stops if prefix * bool(start) + word[start:n] in vocabulary]
            if not known:
                return pieces * partial + ["[UNK]"]
            pieces.append(prefix * bool(start) + word[start : known[0]])
            start = known[0]
        return pieces

    return mistaken


check.question(wordpiece, words_and_pieces, points=2, returns=["list"])
check.mistake(wordpiece, "It takes the shortest piece. Take the longest.", cutting(order=1))
check.mistake(wordpiece, "A piece that does not start the word needs ##.", cutting(prefix=""))
check.mistake(wordpiece, "If any part fails, the whole word is [UNK].", cutting(partial=True))

check.question(
    token_ids,
    lambda rng: [("Tokenizers play.", 1), ("", 1), (sentence(rng, 5), 1), ("a long text", 100)],
    points=1,
    through=adapters.real_ids,
    returns=["number of ids", "list of ids (at most the first and last 20)"],
)
check.mistake(token_ids, "[CLS] and [SEP] are missing.", lambda *a: token_ids(*a)[1:-1])
check.mistake(token_ids, "A long text is not cut to 256 ids.", but(token_ids, LONGEST=9999))
check.mistake(token_ids, "[CLS] and [SEP] count towards the 256.", but(token_ids, LONGEST=258))
check.mistake(
    token_ids,
    "A long text loses its [SEP]. Cut the pieces before you add it.",
    lambda *a: but(token_ids, LONGEST=9999)(*a)[:256],
)


def lists_of_ids(rng):
    yield [[7, 8, 9], [5]]
    yield [[4, 0, 2], [1, 3, 5]]
    yield [rng.integers(1, 99, n).tolist() for n in rng.permutation([1, 2, 5])]


check.question(pad, lists_of_ids, points=1, returns=["ids", "mask"])
check.mistake(
    pad, "The mask is reversed. True marks a real token.", lambda x: (pad(x)[0], ~pad(x)[1])
)
check.mistake(
    pad,
    "The mask is made from the ids, and a real id can be 0. Make it from the lengths.",
    lambda x: (pad(x)[0], pad(x)[0] != 0),
)


def vectors_to_normalise(rng):
    yield np.array([[[1.0, 3.0]]]), np.array([1.0, 10.0]), np.array([0.0, 5.0])
    for scale in (1, 1, 0.002):  # MiniLM's embeddings are small, so the constant matters
        yield scale * rng.normal(size=(2, 3, 3)).round(1), *rng.normal(size=(2, 3)).round(1)


def normalising(axis=-1, ddof=0, small=1e-12):
    def mistaken(X, gain, bias):
        variance = X.var(axis, keepdims=True, ddof=ddof)
        return gain * (X - X.mean(axis, keepdims=True)) / np.sqrt(variance + small) + bias

    return mistaken


check.question(layer_norm, vectors_to_normalise, points=1, returns=["array"])
check.mistake(
    layer_norm,
    "The mean and variance are taken over the wrong axis. Each token uses its own d numbers.",
    *(normalising(axis=axis) for axis in (0, 1, None, (1, 2))),
)
check.mistake(layer_norm, "The variance is divided by d - 1. Divide by d.", normalising(ddof=1))
check.mistake(layer_norm, "MiniLM adds 1e-12 to the variance, not 1e-5.", normalising(small=1e-5))


def text_batches(rng):
    yield (["the bank", "a"],)
    yield ([sentence(rng, 1), sentence(rng, 3)],)


def with_layer(rng):
    for (texts,) in text_batches(rng):
        yield texts, int(rng.integers(1, LAYERS))


def zeroed(function, *endings):
    """The function, on weights in which the arrays with these names are 0."""

    def mistaken(*arguments):
        def without(weights):
            return {name: 0 * x if name.endswith(endings) else x for name, x in weights.items()}

        return function(*(without(x) if isinstance(x, dict) else x for x in arguments))

    return mistaken


REAL = {"returns": ["sample of the result (4 numbers for each real token)"], "margin": 1e-4}
check.question(embed, text_batches, points=1, through=adapters.real_embeddings, **REAL)
check.mistake(embed, "The positions are not added.", zeroed(embed, "position_embeddings.weight"))
check.mistake(embed, "The token type is not added.", zeroed(embed, "token_type_embeddings.weight"))
check.mistake(embed, "The layer norm is missing.", but(embed, normalise=lambda X, *_: X))


def heads(rng):
    keys, values = np.array([[[1.0], [1.0], [9.0]]]), np.array([[[2.0], [4.0], [100.0]]])
    yield np.ones((1, 3, 1)), keys, values, np.array([[True, True, False]])
    for scale, lengths in [(1, [[3], [3]]), (1, [[2], [3]]), (1, [[3], [1]]), (40, [[3], [2]])]:
        Q, K, V = rng.normal(size=(3, 2, 3, 2)).round(1)
        yield scale * Q, scale * K, V, np.arange(3) < lengths


def attending(root=0.5, axis=-1, masked="keys", shift=True):
    def mistaken(Q, K, V, mask):
        scores = Q @ K.swapaxes(1, 2) / Q.shape[-1] ** root
        hidden = {"keys": -np.inf, "zero": 0}.get(masked, scores)
        scores = np.where(mask[:, None, :], scores, hidden)
        A = np.exp(scores - shift * scores.max(axis, keepdims=True))
        A = A / A.sum(axis, keepdims=True)
        return (A * mask[:, None, :] if masked == "after" else A) @ V

    return mistaken


check.question(attention, heads, points=3, returns=["H"])
for hint, mistaken in {
    "The scores are not divided by the square root of the head's size.": attending(root=0),
    "The scores are divided by the head's size, not by its square root.": attending(root=1),
    "The softmax runs over the queries. It should run over the keys.": attending(axis=1),
    "Tokens attend to the padding. Mask the keys, on the last axis.": attending(masked="no"),
    "The mask comes after the softmax, so the weights do not add up to 1.": attending(
        masked="after"
    ),
    "Padding gets the score 0, and exp(0) is 1. Give it -np.inf.": attending(masked="zero"),
    "exp overflows. Subtract each row's largest score first.": attending(shift=False),
}.items():
    check.mistake(attention, hint, mistaken)
check.mistake(
    attention,
    "The mask hides queries. It should hide keys, which are on the last axis of the scores.",
    lambda Q, K, V, mask: np.where(mask[:, :, None], attention(Q, K, V, mask | True), np.nan),
)


def linear_with(transposed=True, last=True):
    def mistaken(X, weights, name):
        W = weights[f"{name}.weight"]
        is_skipped = not last and name.endswith("output.dense")
        return X if is_skipped else X @ (W.T if transposed else W) + weights[f"{name}.bias"]

    return mistaken


def heads_side_by_side(swap=True, spread=np.repeat):
    def mistaken(X, mask, weights, layer):
        B, T, d = X.shape
        parts = [
            linear(X, weights, f"{layer}.attention.self.{x}") for x in ("query", "key", "value")
        ]
        parts = [x.reshape(B, T, HEADS, -1).swapaxes(1, 2) if swap else x for x in parts]
        H = attention(*(x.reshape(B * HEADS, T, -1) for x in parts), spread(mask, HEADS, 0))
        H = H.reshape(B, HEADS, T, -1).swapaxes(1, 2) if swap else H
        return linear(H.reshape(B, T, d), weights, f"{layer}.attention.output.dense")

    return mistaken


def with_residual(stage):
    return lambda X, *others: X + stage(X, *others)


NO_BIAS = "A bias is missing. Every linear layer adds one."
TOO_EARLY = "X is added to the result. The residual connection belongs to the stage `block`."
check.question(multi_head, with_layer, points=3, through=adapters.real_masked_layer, **REAL)
check.mistake(multi_head, NO_BIAS, zeroed(multi_head, "bias"), zeroed(multi_head, "dense.bias"))
for hint, mistaken in {
    "A matrix is not transposed. Use X @ W.T.": but(
        multi_head, linear=linear_with(transposed=False)
    ),
    "The last linear layer is missing.": but(multi_head, linear=linear_with(last=False)),
    "All 384 numbers form one head. Cut them into 12 heads.": but(multi_head, HEADS=1),
    "The mask is not passed on.": but(multi_head, attention=attending(masked="no")),
    "A reshape alone mixes up tokens and heads. Swap the two axes.": heads_side_by_side(swap=False),
    "Some heads get another text's mask. Use np.repeat, not np.tile.": heads_side_by_side(
        spread=lambda mask, times, _: np.tile(mask, (times, 1))
    ),
    TOO_EARLY: with_residual(multi_head),
}.items():
    check.mistake(multi_head, hint, mistaken)


def tanh_gelu(H):
    return H * (1 + np.tanh((2 / np.pi) ** 0.5 * (H + 0.044715 * H**3))) / 2


check.question(feed_forward, with_layer, points=2, through=adapters.real_feed_forward, **REAL)
for hint, mistaken in {
    "This is ReLU. MiniLM uses GELU.": but(feed_forward, gelu=lambda H: np.maximum(H, 0)),
    "This is the approximation of GELU with tanh. Use erf.": but(feed_forward, gelu=tanh_gelu),
    "GELU is missing.": but(feed_forward, gelu=lambda H: H),
    "The argument of erf is not divided by √2.": but(
        feed_forward, gelu=lambda H: H * (1 + erf(H)) / 2
    ),
    NO_BIAS: zeroed(feed_forward, "bias"),
    TOO_EARLY: with_residual(feed_forward),
}.items():
    check.mistake(feed_forward, hint, mistaken)


def wiring(first=1, second="middle", norms=("attention.output", "output"), before=False):
    def mistaken(X, mask, weights, layer):
        def norm(Y, n):
            return normalise(Y, weights, f"{layer}.{norms[n]}")

        if before:
            Y = X + multi_head(norm(X, 0), mask, weights, layer)
            return Y + feed_forward(norm(Y, 1), weights, layer)
        Y = norm(first * X + multi_head(X, mask, weights, layer), 0)
        return norm({"middle": Y, "input": X}.get(second, 0) + feed_forward(Y, weights, layer), 1)

    return mistaken


check.question(block, with_layer, points=2, through=adapters.real_masked_layer, **REAL)
check.mistake(
    block,
    "A residual connection is missing.",
    *(wiring(first=0), wiring(second=""), wiring(first=0, second="")),
)
check.mistake(
    block, "The second residual connection adds X. It should add Y.", wiring(second="input")
)
check.mistake(block, "MiniLM normalises after each addition, not before.", wiring(before=True))
check.mistake(
    block,
    "The two layer norms have different weights. Check which one you use where.",
    wiring(norms=("output", "output")),
    wiring(norms=("output", "attention.output")),
    wiring(norms=("attention.output", "attention.output")),
)

check.question(encoder, text_batches, points=1, through=adapters.real_last_layer, **REAL)
check.mistake(encoder, "Only five blocks run. They are numbered 0 to 5.", but(encoder, LAYERS=5))
check.mistake(
    encoder,
    "Each block gets the embeddings. It should get the result of the block before it.",
    lambda ids, mask, weights: block(embed(ids, weights), mask, weights, "encoder.layer.5"),
)


def token_vectors(rng):
    yield np.array([[[2.0, 8.0], [4.0, 0.0], [9.0, 9.0]]]), np.array([[True, True, False]])
    yield rng.normal(size=(3, 3, 2)).round(1), np.arange(3) < [[3], [2], [1]]


check.question(pool, token_vectors, points=1, returns=["array"])
check.mistake(pool, "The padding is in the mean.", lambda X, mask: pool(X, mask | True))
check.mistake(
    pool, "This is the vector of [CLS] alone.", lambda X, mask: pool(X[:, :1], mask[:, :1])
)
check.mistake(
    pool,
    "The means are not scaled to length 1.",
    lambda X, mask: (X * mask[:, :, None]).sum(axis=1) / mask.sum(axis=1, keepdims=True),
)

check.question(
    encode,
    text_batches,
    points=1,
    through=adapters.real_sentence_vectors,
    returns=["sample of the result (4 numbers for each text)"],
    margin=1e-4,
)


def searches(rng):
    yield np.array([1.0, 0.0]), np.array([[0.0, 1.0], [1.0, 0.0], [0.6, 0.8]]), 2
    vectors = rng.normal(size=(8, 3))
    query, *documents = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).round(4)
    yield query, np.array(documents), 3


check.question(search, searches, points=1, returns=["list of rows"])
check.mistake(
    search,
    "The order is reversed. argsort puts the smallest first.",
    lambda query, documents, k: search(-query, documents, k),
    lambda *arguments: search(*arguments)[::-1],
)
### END CHECK
