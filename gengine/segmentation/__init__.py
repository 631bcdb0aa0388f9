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
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize


def setLogLevel(log_level: int) -> None:
    """Nothing is logged at any level."""


__all__ = [
    "Reading", "Segmenter", "Tokenizer", "add_word", "cut", "cut_for_search", "del_word", "dt", "initialize", "lcut",
    "lcut_for_search", "load_userdict", "setLogLevel", "suggest_freq", "tokenize",
]  # fmt: skip
