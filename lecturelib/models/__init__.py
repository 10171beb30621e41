"""The trainers, one module a method. Each takes a `Corpus` and returns `WordVectors`.

A method's module holds its whole training loop in plain NumPy. `fast/` has the same steps compiled.
"""
