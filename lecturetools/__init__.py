"""The machinery behind `lecturelib` and its command. Notebooks reach it only through `lecturelib`."""
