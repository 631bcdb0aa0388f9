"""Finds the entries of `keep` in a sentence."""

from collections.abc import Sequence

from gengine.lm.compressor.network import KEPT
from gengine.lm.english.printed import fold, parts
from gengine.lm.english.text import token_texts
from gengine.lm.syntax.trees import Tree
from gengine.runtime.arrays import Floats


def tokens_to_keep(entries: Sequence[str], tree: Tree, odds: Floats) -> list[int]:
    """For each entry that the sentence has, its place that is likeliest to stay, with its capitals if any."""
    keep: list[int] = []
    for entry in entries:
        places = _places(entry, tree)
        exact = [span for span in places if entry in tree.text[tree.spans[span[0]].start : tree.spans[span[-1]].end]]
        if span := max(exact or places, key=lambda span: odds[span[0], KEPT], default=None):
            keep += [at for at in span if tree.is_word[at]]
    return keep


def notes_on(entries: Sequence[str], tree: Tree) -> list[str]:
    absent = (entry for entry in entries if not _places(entry, tree) and fold(entry) not in fold(tree.opening))
    return [f'keep: "{entry}" is not in the text' for entry in absent] if tree.spans else []


def _places(entry: str, tree: Tree) -> list[range]:
    """The tokens of each match. `Macron` is found in `Macron-led` too."""
    wanted = [part for token in token_texts(fold(entry)) for part in parts(token)]
    pieces = [(at, part) for at, word in enumerate(tree.words) for part in parts(fold(word))]
    texts, size = [part for _, part in pieces], len(wanted)
    starts = (start for start in range(len(texts)) if size and texts[start : start + size] == wanted)
    return [range(pieces[start][0], pieces[start + size - 1][0] + 1) for start in starts]
