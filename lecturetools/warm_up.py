"""Compiling what the first lessons would otherwise compile while a student waits.

`start.py` runs this once after each install, on the core that the download of the data leaves idle. The
installer compiles nothing, because the bytecode of all the packages would take hundreds of megabytes.
"""

from compileall import compile_dir
from importlib import import_module
from pathlib import Path

MODULES = [
    "anywidget",
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "matplotlib.pyplot",  # it also lists the fonts
    "matplotlib_inline.backend_inline",
    "nbclient",
    "nltk.corpus",
    "sklearn.manifold",
    "sklearn.svm",
    "glin_profanity",
]


def warm_up() -> None:
    for name in MODULES:
        import_module(name)
    compile_dir(Path(__file__).parent, quiet=True)
    compile_dir(Path(__file__).parents[1] / "lecturelib", quiet=True)

    import lecturelib as ll

    # numba keeps what it compiles for the default dim, whatever the text is.
    corpus = ll.Corpus.from_sentences([[str(n % 50) for n in range(1000)]])
    for train in (ll.train_skipgram, ll.train_cbow, ll.train_fasttext, ll.train_glove):
        train(corpus, epochs=1, engine="compiled")


if __name__ == "__main__":
    warm_up()
