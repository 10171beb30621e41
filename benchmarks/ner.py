"""Entity F1 of every method, on the model-labelled news and on WikiGold, which people labelled."""

import argparse
from itertools import combinations, product

import numpy as np
from scipy.stats import spearmanr

import lecturelib as ll
from lecturetools.data.conll import Split
from lecturetools.scoring import tagger
from lecturetools.scoring.entity_scores import EntityScore
from lecturetools.scoring.scores import Difference


def trained_models() -> dict[str, ll.WordVectors]:
    return {name: ll.load_model(**recipe) for name, recipe in ll.recipes().items()}


def with_interval(result: EntityScore | Difference, sign: str = "") -> str:
    assert result.score is not None and result.interval is not None
    return "{:{s}z.1f} ({:{s}z.1f} to {:{s}z.1f})".format(*100 * np.r_[result.score, result.interval], s=sign)


def report(title: str, data: Split, models: dict[str, ll.WordVectors | None]) -> dict[str, EntityScore]:
    scores = {name: ll.train_tagger(data.train, model).evaluate(data.test) for name, model in models.items()}
    print(f"\n{title}: {len(data.test)} test articles, {scores['none'].counts[2]:,} names\n")
    print("| vectors | F1 | gain on none | gain on random |\n| --- | --- | --- | --- |")
    for name, score in sorted(scores.items(), key=lambda item: -(item[1].score or 0)):
        gains = ["" if name == b else with_interval(score - scores[b], "+") for b in ("none", "random")]
        print("|", " | ".join([name, with_interval(score), *gains]), "|")
    return scores


def verdict(a: EntityScore, b: EntityScore) -> int:
    """1 or -1 if the interval of a - b lies on that side of 0, else 0."""
    low, high = (a - b).interval or (0, 0)
    return (low > 0) - (high < 0)


def compare(names: list[str], *sets: dict[str, EntityScore]) -> None:
    rho = spearmanr(*([scores[name].score for name in names] for scores in sets)).statistic
    pairs = {(a, b): [verdict(s[a], s[b]) for s in sets] for a, b in combinations(names, 2)}
    both = {pair: verdicts for pair, verdicts in pairs.items() if all(verdicts)}
    print(f"\nSpearman's correlation between the two rankings of {len(names)} methods: {rho:.2f}")
    print(f"Of {len(pairs)} pairs, each set separates {np.abs(list(pairs.values())).sum(axis=0).tolist()}.")
    print(f"Both separate {len(both)}; in opposite orders: {[p for p, v in both.items() if not sum(v)]}")


def tune(data: Split, models: dict[str, ll.WordVectors | None]) -> None:
    print("Entity F1 on the dev articles:\nC      length", *(f"{name:>10}" for name in models))
    for tagger.FIT, tagger.VECTOR_LENGTH in product([0.01, 0.03, 0.1, 0.3], [1, 2, 3]):
        scores = [ll.train_tagger(data.train, model).evaluate(data.dev).score for model in models.values()]
        print(
            f"{tagger.FIT:<7}{tagger.VECTOR_LENGTH:<6}", *(f"{score:10.1%}" for score in scores), flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--wikigold", default="wikigold", metavar="FILE", help="a copy, to spare the download"
    )
    parser.add_argument("--tune", action="store_true", help="try the tagger's two settings on dev articles")
    args = parser.parse_args()
    news, skipgram = ll.load_ner(), ll.load_model("skipgram")
    if args.tune:
        tune(news, {"none": None, "skip-gram": skipgram, "PPMI": ll.load_model("svd")})
        return
    wikigold, trained = ll.load_ner(args.wikigold), trained_models()
    random = ll.WordVectors(skipgram.words, np.random.default_rng(0).normal(size=skipgram.matrix.shape))
    models = {"none": None, "random": random, **trained, **ll.load_published()}
    compare(list(trained), report("News, model-labelled", news, models), report("WikiGold", wikigold, models))


if __name__ == "__main__":
    main()
