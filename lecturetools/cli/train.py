"""`lecturelib train`."""

import argparse
from pathlib import Path
from typing import Any

import lecturelib as ll
from lecturelib._support.files import check_destination
from lecturetools.training.methods import METHODS, default_settings, trainer

_SETTINGS = {
    "dim": (int, "numbers in each vector"),
    "window": (int, "neighbours on each side"),
    "epochs": (int, "passes over the corpus"),
    "seed": (int, "the same seed on one thread gives the same vectors"),
    "threads": (int, "threads to train on"),
    "weighting": (str, "for svd: raw, log, sqrt, cap, no-function-words, coals, ppmi, hellinger or lsa"),
    "loss": (str, "for skipgram and cbow: negative or hierarchical"),
    "shortest": (int, "for fasttext: the shortest n-gram (default: 3)"),
    "longest": (int, "for fasttext: the longest n-gram (default: 6)"),
    "hidden": (int, "for cw and hsmn: hidden units"),
    "senses": (int, "for hsmn: prototypes of each frequent word, which only .npz keeps"),
}


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _corpus(args: argparse.Namespace) -> Any:
    if args.corpus is not None:
        if args.out.exists() and args.out.samefile(args.corpus):
            raise ValueError(f"--out would overwrite the corpus {args.corpus}. Choose another name.")
        options = _given(args, "min_count", "encoding")
        if args.pretokenized:
            options.update(tokenizer=str.split, lowercase=False)
        return ll.Corpus.from_file(args.corpus, **options)
    if args.encoding is not None or args.pretokenized:
        flag = "--pretokenized" if args.pretokenized else "--encoding"
        raise ValueError(f"{flag} describes a file of your own. Name one with --corpus.")
    corpus = ll.load_corpus("documents" if args.weighting == "lsa" else "default")
    if args.min_count is None:
        return corpus
    if args.min_count < corpus.vocabulary.counts[-1]:
        raise ValueError("The default corpus has no word seen under 5 times. Raise --min-count.")
    return ll.Corpus.from_sentences(corpus.sentences(), min_count=args.min_count)


def _train(args: argparse.Namespace) -> None:
    from lecturelib._support import formats

    formats.format_of(args.out)
    check_destination(args.out)
    settings = _given(args, *_SETTINGS)
    if args.method == "svd":
        settings.pop("threads", None)  # the linear algebra library picks its own
    for name in settings.keys() - default_settings(args.method).keys():
        raise ValueError(f"{args.method} has no --{name}. Leave it out.")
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
    about = "take the corpus's tokens as they are: a sentence to a line, split at spaces, capitals kept"
    train.add_argument("--pretokenized", action="store_true", help=about)
    for name, (kind, meaning) in _SETTINGS.items():
        train.add_argument(f"--{name}", type=kind, metavar="N" if kind is int else "NAME", help=meaning)
    train.set_defaults(run=_train)
