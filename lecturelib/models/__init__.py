"""The methods in plain NumPy. Each trainer takes a `Corpus` and returns `WordVectors`.

Start with `word2vec.py`. If you change a trainer, `train_*` and `load_model` run your version.
"""
