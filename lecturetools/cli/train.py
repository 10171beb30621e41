"""`lecturelib train`."""

import argparse
import re
import warnings
from pathlib import Path
from typing import Any

import lecturelib as ll
from lecturelib._support.files import read_lines
from lecturetools.outputs import check_file
from lecturetools.training.methods import METHODS
from lecturetools.training.settings import SETTINGS


def _flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _is_saved_vectors(path: Path) -> bool:
    """Text must have word2vec's first line, since a table of words and numbers would load too."""
    from lecturelib._support.formats import format_of

    if format_of(path) == "text" and not re.fullmatch(r"\d+ \d+\s*", next(read_lines(path))):
        return False
    with warnings.catch_warnings(action="ignore"):
        return bool(ll.WordVectors.load(path, limit=100))


def _check_out(args: argparse.Namespace) -> None:
    from lecturelib._support.formats import format_of
    from lecturelib._support.text_files import is_text_name

    format_of(args.out)
    if args.corpus is not None and args.corpus.exists():
        if args.out.exists() and args.out.samefile(args.corpus):
            raise ValueError(f"--out would overwrite the corpus {args.corpus}. Choose another name.")
        is_read = args.out.match(Path(args.pattern).name) if args.pattern else is_text_name(args.out)
        if is_read and args.out.resolve().is_relative_to(args.corpus.resolve()):
            raise ValueError(f"{args.out} would be read as part of the corpus. Choose a place outside it.")
    check_file(args.out, "a file of vectors such as this command writes", _is_saved_vectors)


def _corpus(args: argparse.Namespace) -> Any:
    of_a_file = _given(args, "encoding", "pattern", "join_lines", "pretokenized")
    if args.corpus is not None:
        options = of_a_file | _given(args, "min_count")
        if options.pop("pretokenized", False):
            options.update(tokenizer=str.split, lowercase=False)
        return ll.Corpus.from_file(args.corpus, **options)
    for name in of_a_file:
        raise ValueError(f"--{name.replace('_', '-')} describes a file of your own. Name one with --corpus.")
    corpus = ll.load_corpus("documents" if args.weighting == "lsa" else "default")
    if args.min_count is None:
        return corpus
    if args.min_count < corpus.vocabulary.counts[-1]:
        raise ValueError("The default corpus has no word seen under 5 times. Raise --min-count.")
    return ll.Corpus.from_sentences(corpus.sentences(), min_count=args.min_count)


def _train(args: argparse.Namespace) -> None:
    from lecturetools.training.engines import default_settings
    from lecturetools.training.trainers import trainer

    _check_out(args)
    settings = _given(args, *SETTINGS)
    if not METHODS[args.method].has_threads:
        settings.pop("threads", None)  # the linear algebra library picks its own
    for name in settings.keys() - {"engine", *default_settings(args.method)}:
        raise ValueError(f"{args.method} has no {_flag(name)}. Leave it out.")
    corpus = _corpus(args)
    vectors = trainer(args.method)(corpus, **settings)
    vectors.save(args.out)
    print(f"Trained {vectors} on {corpus} in {vectors.info['seconds']:.1f} s. Saved as {args.out}.")


def add_commands(commands: Any) -> None:
    train = commands.add_parser("train", help="train vectors and save them")
    train.add_argument("method", choices=METHODS)
    train.add_argument("--out", type=Path, required=True, metavar="FILE", help="a .npz, .txt, .vec or .bin")
    train.add_argument("--corpus", type=Path, metavar="PATH", help="a file or folder (default: the course's)")
    train.add_argument("--min-count", type=int, metavar="N", help="drop rarer words (default: 5)")
    train.add_argument("--encoding", metavar="NAME", help="the corpus file's encoding (default: UTF-8)")
    about = "take the corpus's tokens as they are: one sentence per line, split at spaces, capitals kept"
    train.add_argument("--pretokenized", action="store_true", default=None, help=about)
    train.add_argument("--pattern", metavar="GLOB", help='the files to read in a folder, such as "wiki_*"')
    about = "for hard-wrapped text: read the lines of each paragraph as one line"
    train.add_argument("--join-lines", action="store_true", default=None, help=about)
    for name, setting in SETTINGS.items():
        if setting.kind is bool:
            train.add_argument(_flag(name), action=argparse.BooleanOptionalAction, help=setting.meaning)
        elif setting.choices:
            train.add_argument(
                _flag(name), metavar="NAME", help=f"{setting.meaning}: {', '.join(setting.choices)}"
            )
        else:
            train.add_argument(_flag(name), type=setting.kind, metavar="N", help=setting.meaning)
    train.set_defaults(run=_train)
