"""The pack's n-gram model."""

import shutil
import subprocess
from pathlib import Path

import numpy as np

from gengine.errors import PackError
from gengine.lm.build.corpus import Corpus
from gengine.lm.build.kneser_ney import estimate, write_arpa
from gengine.lm.grammar import DEP, ENDS_SENTENCE, STOP
from gengine.lm.tables import A_NAME, A_TITLE, ARPA, END, MARK_WORDS, PAD, START, TRIE
from gengine.search.arrays import Array

# Pruning for each size of corpus, in words: n-grams seen fewer times than this are dropped.
_MIN_COUNTS = ((10_000_000, (1, 2, 3, 5)), (500_000, (1, 1, 2, 2)), (0, (1, 1, 1, 1)))


def corpus_tokens(corpus: Corpus) -> Array:
    """Each word's token. `<name>` is kept for names that stand alone, as a brand does; others are `<title>`."""
    token = corpus.words.token[corpus.word]
    is_name = token == A_NAME
    bound = is_name & (np.roll(is_name, 1) & (np.roll(corpus.mark, 1) == 0) | np.roll(is_name, -1) & (corpus.mark == 0))
    modifiers = np.flatnonzero(np.isin(corpus.dependency, [DEP["det"], DEP["amod"], DEP["compound"]]))
    bound[modifiers] = bound[modifiers + corpus.head[modifiers]] = True
    return np.where(is_name & bound, A_TITLE, token).astype(np.uint16)


def token_stream(corpus: Corpus) -> Array:
    """Words and marks, with each sentence between `<s>` and `</s>`."""
    mark, last = corpus.mark.copy(), corpus.starts[1:] - 1
    mark[last] = np.where(ENDS_SENTENCE[mark[last]], mark[last], STOP)
    ends = ENDS_SENTENCE[mark]
    columns = [
        np.roll(ends, 1) * np.uint16(START),
        corpus_tokens(corpus),
        MARK_WORDS.astype(np.uint16)[mark],
        ends * np.uint16(END),
    ]
    stream = np.stack(columns, axis=1).ravel()
    return stream[stream != PAD]


def write_language_model(corpus: Corpus, folder: Path) -> None:
    """A quantised trie if KenLM's `build_binary` is on PATH; else ARPA, which is larger and slower to open."""
    min_counts = next(counts for size, counts in _MIN_COUNTS if len(corpus.word) >= size)
    levels = estimate(token_stream(corpus), START, min_counts)
    write_arpa(levels, [text.lower() for text in corpus.words.text], folder / ARPA)
    if program := shutil.which("build_binary"):
        options = ["-q", "8", "-b", "8", "-a", "22", "-T", f"{folder}/", "trie"]
        done = subprocess.run([program, *options, folder / ARPA, folder / TRIE], capture_output=True, text=True)
        if done.returncode:
            raise PackError(f"build_binary failed: {done.stderr.strip()[-300:]}")
        (folder / ARPA).unlink()
