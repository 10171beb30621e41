"""Results with their coverage and intervals, and the tagger. `lecturelib/evaluation` has the measures."""
