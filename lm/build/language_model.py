"""The pack's n-gram model."""

import shutil
import subprocess
from pathlib import Path

from gengine.errors import PackError
from gengine.lm.build.counting import ORDER, CorpusCounts
from gengine.lm.build.kneser_ney import estimate, write_arpa
from gengine.lm.pack.tables import ARPA, START, TRIE, Words

# Pruning for each size of corpus, in words: n-grams seen fewer times than this are dropped.
_MIN_COUNTS = ((10_000_000, (1, 2, 3, 5)), (500_000, (1, 1, 2, 2)), (0, (1, 1, 1, 1)))


def write_language_model(counts: CorpusCounts, words: Words, size: int, folder: Path) -> None:
    """A quantised trie if KenLM's `build_binary` is on PATH; else ARPA, which is larger and slower to open."""
    min_counts = next(least for smallest, least in _MIN_COUNTS if size >= smallest)
    levels = estimate([counts.part(order) for order in range(ORDER)], START, min_counts)
    write_arpa(levels, [text.lower() for text in words.text], folder / ARPA)
    if program := shutil.which("build_binary"):
        options = ["-q", "8", "-b", "8", "-a", "22", "-T", f"{folder}/", "trie"]
        done = subprocess.run([program, *options, folder / ARPA, folder / TRIE], capture_output=True, text=True)
        if done.returncode:
            raise PackError(f"build_binary failed: {done.stderr.strip()[-300:]}")
        (folder / ARPA).unlink()
