# The demos. `__init__.py` reads this list too.
from lecturelib.demos._concordance import concordance as concordance
from lecturelib.demos._descent_paths import descent_paths as descent_paths
from lecturelib.demos._explorer import explorer as explorer
from lecturelib.demos._fill_the_blank import fill_the_blank as fill_the_blank
from lecturelib.demos._glove_weighting import glove_weighting as glove_weighting
from lecturelib.demos._huffman_path import huffman_path as huffman_path
from lecturelib.demos._hypernym_paths import hypernym_paths as hypernym_paths
from lecturelib.demos._noise_exponent import noise_exponent as noise_exponent
from lecturelib.demos._probe_ratios import probe_ratios as probe_ratios
from lecturelib.demos._rank_k import rank_k as rank_k
from lecturelib.demos._rows_touched import rows_touched as rows_touched
from lecturelib.demos._seed_stability import seed_stability as seed_stability
from lecturelib.demos._shared_ngrams import shared_ngrams as shared_ngrams
from lecturelib.demos._similarity_maps import similarity_maps as similarity_maps
from lecturelib.demos._skipgram_stepper import skipgram_stepper as skipgram_stepper
from lecturelib.demos._sliding_window import sliding_window as sliding_window
from lecturelib.demos._tag_sentence import tag_sentence as tag_sentence
