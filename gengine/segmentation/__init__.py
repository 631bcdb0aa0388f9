"""Chinese word segmentation. The functions here are jieba's, and share one `Tokenizer` apart from `gengine.segment`."""

from gengine.segmentation.segmenter import Reading, Segmenter
from gengine.segmentation.tokenizer import Tokenizer

dt = Tokenizer()
add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
tokenize = dt.tokenize

__all__ = [
    "Reading", "Segmenter", "Tokenizer", "add_word", "cut", "cut_for_search", "del_word", "dt", "initialize", "lcut",
    "lcut_for_search", "load_userdict", "tokenize",
]  # fmt: skip
