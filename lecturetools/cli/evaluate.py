"""`lecturelib evaluate`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import lecturelib as ll


def _evaluate(args: argparse.Namespace) -> None:
    from lecturetools.data.benchmarks import BENCHMARKS
    from lecturetools.data.columns import Choice
    from lecturetools.data.conll import Split, read_conll, split_articles
    from lecturetools.data.readers import read_analogies, read_pairs

    if args.columns and len(args.pairs + args.analogies + args.ner) != 1:
        raise ValueError("--columns describes one file. Name it with --pairs, --analogies or --ner.")
    used: list[str] = []
    choice = Choice(args.columns.split(",") if args.columns else (), used.append)

    def read_ner(path: Path, choice: Choice) -> Split:
        return split_articles(read_conll(path, choice))

    def score_on(benchmark: Any) -> Any:
        if not isinstance(benchmark, Split):
            return ll.evaluate(vectors, benchmark)
        from lecturetools.data.ner_file import score_entities  # scikit-learn is slow to import

        return score_entities(vectors, benchmark)

    benchmarks: dict[str, object] = {}
    for paths, read in [(args.pairs, read_pairs), (args.analogies, read_analogies), (args.ner, read_ner)]:
        for path in paths:
            if path.stem in benchmarks:
                raise ValueError(f"Two files are named {path.stem}, and scores go by name. Rename one.")
            benchmarks[path.stem] = read(path, choice)
    benchmarks = benchmarks or {name: name for name in BENCHMARKS}
    vectors = ll.WordVectors.load(args.vectors)
    scores = {name: score_on(benchmark) for name, benchmark in benchmarks.items()}
    for line in used:
        print(line, file=sys.stderr)
    if args.json:
        fields = ("metric", "score", "covered", "total")
        print(json.dumps({name: {f: getattr(s, f) for f in fields} for name, s in scores.items()}, indent=2))
    else:
        for name, score in scores.items():
            print(f"{name:{max(map(len, scores))}}  {score}")


def add_commands(commands: Any) -> None:
    evaluate = commands.add_parser("evaluate", help="score vectors on the built-in benchmarks, or on yours")
    evaluate.add_argument("vectors", type=Path)
    rows = {"pairs": "two words and a rating", "analogies": "four words", "ner": "a token and its IOB tag"}
    for name, row in rows.items():
        evaluate.add_argument(
            f"--{name}", type=Path, action="append", default=[], metavar="FILE", help=f"{row} on each line"
        )
    evaluate.add_argument(
        "--columns", metavar="A,B,...", help="the file's columns to read, by name or number"
    )
    evaluate.add_argument("--json", action="store_true", help="print the scores as JSON")
    evaluate.set_defaults(run=_evaluate)
