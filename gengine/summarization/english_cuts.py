"""English sentences as the compressor sees them: trees of units that a summary may drop."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gengine.compression.guards.guards import Guards
from gengine.compression.measures import Measures
from gengine.compression.outline import Outline, outline_of
from gengine.compression.printing import printed
from gengine.lm.compressor.network import KEPT_WITH_HEAD, load_compressor
from gengine.lm.hypotheses.prunings import ARCS, CHARACTERS, WORDS
from gengine.lm.pack.pack import load_pack
from gengine.lm.syntax.trees import parse_lines
from gengine.runtime.arrays import Bools, Floats, Ints

WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")
CONNECTIVES = frozenset(
    """however but and also moreover furthermore meanwhile therefore thus yet still so instead nevertheless nonetheless
    additionally besides consequently hence then otherwise likewise similarly finally or""".split()
)
# A unit that the compressor keeps at these log odds is part of the sentence's frame, whatever it covers.
_SURELY_KEPT = 2.2


@dataclass(frozen=True)
class _Sentence:
    outline: Outline
    parents: Ints
    sizes: Ints
    soundness: Floats

    def units_of_words(self) -> Ints:
        tree = self.outline.tree
        tokens = np.searchsorted(
            [span.start for span in tree.spans], [m.start() for m in WORD.finditer(tree.text)], "right"
        )
        return np.array(self.outline.unit_of)[tokens - 1] % len(self.parents)

    def printed(self, kept: Bools, opens: bool) -> str:
        tree, stays = self.outline.tree, [*kept.tolist(), False]
        words = [at for at, unit in enumerate(self.outline.unit_of) if stays[unit]]
        first = words[0]
        is_a_link = tree.words[first] in CONNECTIVES and tree.relations[first] in ("cc", "advmod")
        if opens and is_a_link and len(words) > 2 and tree.reach[1][first] == first:
            return printed(self.outline, words[1:], {})
        return printed(self.outline, words, {})


def cuttable(sentences: Sequence[str], tight: bool) -> list[_Sentence]:
    """For a `tight` budget, a sentence may lose all that the guards allow, even its main clause."""
    trees, outlines = parse_lines(sentences), []
    measures = Measures(trees, load_compressor(), load_pack())
    for at, tree in enumerate(trees):
        odds = measures.odds_of(at)[:, KEPT_WITH_HEAD]
        guards = Guards(tree, odds.tolist())
        for token in () if tight else np.flatnonzero(odds > _SURELY_KEPT).tolist():
            guards.bound[token] = True
        roots = guards.roots() if tight else guards.roots()[:1]
        options = (outline_of(guards, root) for root in roots)
        outlines.append(min(filter(None, options), key=lambda one: one.unit_of.count(len(one.tops) - 1)))
    forest, _ = measures.forest(outlines, np.arange(len(trees)))
    found = []
    for outline, values in zip(outlines, np.split(forest.values, forest.starts[1:-1]), strict=True):
        sizes = values[:, [WORDS, CHARACTERS]].astype(int)
        # Punctuation goes with the word that it hangs from, and a space comes before the next sentence.
        for at in (at for at, is_word in enumerate(outline.tree.is_word) if not is_word):
            start = outline.tree.spans[at - 1].end if at else 0
            sizes[outline.unit_of[outline.tree.heads[at]], 1] += outline.tree.spans[at].end - start
        sizes[-1, 1] += 1
        # Only a cut can be unsound. A sentence is not the worse for words that the guards make it keep.
        soundness = np.append(values[:-1, ARCS], -values[:-1, ARCS].clip(0).sum())
        found.append(_Sentence(outline, np.array(outline.parents), sizes, soundness))
    return found
