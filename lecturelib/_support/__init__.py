"""What `Corpus` and `WordVectors` need to open and save files, and to check their arguments."""
