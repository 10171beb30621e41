"""A typed query, and the news articles that up to three search engines find for it."""

import textwrap
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from lecturelib._support.text import tokenize
from lecturelib.vectors import unit_rows
from lecturetools.classroom.demos.base import Demo, text_box
from lecturetools.classroom.demos.typed import typed_tokens
from lecturetools.classroom.display.theme import GREY
from lecturetools.classroom.display.words import label, shown
from lecturetools.data.corpora import load_corpus
from lecturetools.data.headlines import load_headlines
from lecturetools.data.minilm import load_minilm
from lecturetools.data.news import load_articles
from lecturetools.data.trained import load_model

Engine = Callable[[str], np.ndarray]
OPENING_WORDS = 20  # as in lesson 17, so that the two share MiniLM's stored vectors
HITS, LINE = 4, 34
NOTHING = "It knows none of these words, so it finds nothing."


def _course_engines(openings: list[str]) -> dict[str, Engine]:
    matching = TfidfVectorizer(analyzer=tokenize)
    by_words = matching.fit_transform(openings)
    vectors, corpus = load_model("skipgram"), load_corpus()
    weights = 1e-3 / (1e-3 + corpus.vocabulary.counts / len(corpus))
    counter = CountVectorizer(analyzer=tokenize, vocabulary=vectors.words)
    weighted = weights[:, None] * vectors.matrix
    by_mean = unit_rows(counter.transform(openings) @ weighted)
    engines: dict[str, Engine] = {
        "TF-IDF": lambda query: (by_words @ matching.transform([query]).T).toarray()[:, 0],
        "weighted mean": lambda query: by_mean @ unit_rows(counter.transform([query]) @ weighted)[0],
    }
    if model := load_minilm():
        by_model = model.encode(openings)
        engines["MiniLM"] = lambda query: by_model @ model.encode([query])[0]
    return engines


def _draw(
    engines: Mapping[str, Engine], titles: list[str], bags: list[set[str]], figure: Figure, query: str
) -> None:
    words = list(dict.fromkeys(typed_tokens(query)))
    if not words:
        raise ValueError("Type a few words to search for, then press Enter.")
    figure.set_layout_engine("none")
    for column, (name, engine) in enumerate(engines.items()):
        scores, x = np.asarray(engine(query)), 0.01 + column / 3
        if scores.shape != (len(titles),):
            raise ValueError(f"Give a score for each of the {len(titles):,} articles. {name!r} did not.")
        figure.text(x, 0.94, label(name, 28), weight="bold", size=14)
        hits = [n for n in np.argsort(-scores, kind="stable")[:HITS] if scores[n]]
        if not hits:
            figure.text(x, 0.89, textwrap.fill(NOTHING, LINE), size=12, va="top", style="italic")
        for place, n in enumerate(hits):
            y, shared = 0.89 - 0.205 * place, ", ".join(word for word in words if word in bags[n])
            title = textwrap.fill(shown(titles[n]), LINE, max_lines=2, placeholder="…")
            figure.text(x, y, label(title, 2 * LINE + 1), size=12, va="top")
            note = f"{scores[n]:.2f}   " + (f"has {shared}" if shared else "no word in common")
            figure.text(x, y - 0.11, label(note, LINE), size=12, va="top", color=GREY)
    if unmatched := [word for word in words if not any(word in bag for bag in bags)]:
        figure.text(0.01, 0.02, label(f"In no article's opening: {', '.join(unmatched)}", 90), size=12)


def search(engines: Mapping[str, Engine] | None = None) -> Demo:
    """Compare up to three named functions, each from a query to a score for each of `load_articles()`.

    By default: TF-IDF, a weighted mean of skip-gram's vectors and MiniLM, on each article's first 20 words.
    """
    if engines is not None and not (isinstance(engines, Mapping) and 1 <= len(engines) <= 3):
        raise ValueError('Give one to three functions by name, such as {"mine": scores_for_a_query}.')
    openings = [" ".join(article.split()[:OPENING_WORDS]) for article in load_articles()]
    titles = [headline or opening for headline, opening in zip(load_headlines(), openings, strict=True)]
    hint = "Type a query and press Enter. Each hit shows its headline, but its first 20 words were searched."
    chosen = engines or _course_engines(openings)
    if not engines and "MiniLM" not in chosen:
        hint = (
            "Type a query and press Enter. MiniLM is missing: to fetch it, run lecturelib data --get minilm"
        )
    return Demo(
        hint,
        partial(_draw, chosen, titles, [set(tokenize(opening)) for opening in openings]),
        {"query": text_box("query", "glacier melting", width=600)},
        height=4.4,
    )
