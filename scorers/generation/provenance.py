"""What is known of a line only from how it was made."""

import numpy as np

from gengine.lm.english.grammar import TAG
from gengine.lm.hypotheses.lines import Lines, Swaps
from gengine.lm.hypotheses.patterns import PatternLines
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.sections import sections_of
from gengine.lm.pack.tables import A_NAME, NAME_LEXEME, NO_LEXEME, PAD
from gengine.runtime.arrays import Floats, Ints, count_rows, mean_where
from gengine.scorers.generation.base import LineScorer
from gengine.scorers.generation.goals import Goals

SWAP_COST = 0.4
"""What `frame` and `kinship` charge for a new word that is nothing like the old."""


class _FromTheSearch(LineScorer):
    is_provenance = True

    def finish(self, batch: Lines, values: Floats) -> Floats:
        """The text alone says nothing of this, so the search's value stands."""
        return values


class Shape(_FromTheSearch):
    """-1 to 0: open text costs in full, and a pattern's child a little for each word that was changed."""

    measures_soundness = True

    def score(self, batch: Lines) -> Floats:
        return np.zeros(len(batch)) - batch.doubt


def trust_in(edited: bool, cost: float) -> float:
    return max(0.6 - 0.12 * cost, 0.2) if edited else 1


class Draft(_FromTheSearch):
    """0 to 1: full for a draft as it was written, about half for a mended one, and 0 for a line of our own."""

    def score(self, batch: Lines) -> Floats:
        return np.zeros(len(batch)) + batch.trust


class Coherence(_FromTheSearch):
    """At most about 0: what the recurrent model thought of open text as it was written. The search supplies it."""

    def score(self, batch: Lines) -> Floats:
        return np.zeros(len(batch))


class OfAPatternsChild(_FromTheSearch):
    def score(self, batch: Lines) -> Floats:
        return self.of_children(batch) if isinstance(batch, PatternLines) else np.zeros(len(batch))

    def of_children(self, batch: PatternLines) -> Floats:
        raise NotImplementedError


class OfSwaps(OfAPatternsChild):
    """The sum of what each swap costs."""

    def of_children(self, batch: PatternLines) -> Floats:
        return np.maximum(np.bincount(batch.swaps.row, self.swap_scores(batch.swaps), len(batch)), -1)

    def swap_scores(self, swaps: Swaps) -> Floats:
        raise NotImplementedError


class Frame(OfSwaps):
    """-1 to 0: each new word costs by how badly it can stand in for the old, judged by the arcs that both take."""

    def vectors(self) -> Floats:
        return self.lexicon.pack.role

    def swap_scores(self, swaps: Swaps) -> Floats:
        lexeme, vectors, words, hints = self.lexicon.arc_lexeme, self.vectors(), swaps.word, swaps.hint
        pairs, inverse = np.unique(lexeme[words] << 32 | lexeme[hints], return_inverse=True)
        new, old = pairs >> 32, pairs & 0xFFFFFFFF
        cosine = np.einsum("nd,nd->n", vectors[new], vectors[old])
        # A word that the pack lacks is most likely like the topic.
        cosine[new == NO_LEXEME] = 0.8 * self.goals.topicality[old[new == NO_LEXEME]]
        cosine[new == old] = 1
        cosine[(new == NAME_LEXEME) & (old != NAME_LEXEME)] = 0
        return SWAP_COST * (np.clip(cosine, 0, 1)[inverse] - 1)


class Kinship(Frame):
    """-1 to 0: each new word costs by how far its meaning lies from the old one's."""

    def vectors(self) -> Floats:
        return self.lexicon.pack.topic


class Setting(OfAPatternsChild):
    """-1 to 0: a pattern costs unless its section of the bank is near the brief, and such sections use its words."""

    inherited = 1

    def of_children(self, batch: PatternLines) -> Floats:
        at_home = mean_where(self.goals.belonging[self.lexicon.lexeme[batch.words]], self.goals.free[batch.words])
        return 0.7 * self.goals.setting[batch.skeletons.section[batch.group]] + 0.3 * at_home - 1


class Subject(OfAPatternsChild):
    """-1 to 0: a line costs for each word of the subject that neither it nor its pattern's section names."""

    inherited = 1

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._lemmas = self.lexicon.pack.lemma_number[goals.subject]
        self._by_section = sections_of(self.lexicon.pack, goals.style).naming(goals.subject)

    def of_children(self, batch: PatternLines) -> Floats:
        in_the_line = (self.lexicon.lemma[batch.words] == self._lemmas[:, None, None]).any(axis=2)
        unnamed = 1 - np.maximum(self._by_section[:, batch.sections], in_the_line)
        return -unnamed.sum(axis=0) / max(len(unnamed), 1)


class Graft(OfAPatternsChild):
    """-1 to 0: a pattern costs that was joined from two lines, more if they are unlike, or that was given a name."""

    inherited = 1

    def of_children(self, batch: PatternLines) -> Floats:
        return -batch.skeletons.graft_cost[batch.group]


class Merit(OfAPatternsChild):
    """-1 to 1: a pattern gains that is among its bank's best lines, and costs if it is a flat one."""

    inherited = 1

    def of_children(self, batch: PatternLines) -> Floats:
        return batch.skeletons.merit[batch.group].astype(float)


class Trim(OfAPatternsChild):
    """-1 to 0: a pattern costs that is a line with a word left out, and more with a phrase."""

    inherited = 1

    def of_children(self, batch: PatternLines) -> Floats:
        return -batch.skeletons.trim_cost[batch.group]


def wedge_costs(lexicon: Lexicon, words: Ints) -> Floats:
    return np.where(lexicon.tag[words] == TAG["JJ"], 0.3, 0.6)


class Wedge(OfAPatternsChild):
    """-1 to 0: a required word costs that was wedged in before a noun, and twice as much if it is no adjective."""

    def of_children(self, batch: PatternLines) -> Floats:
        is_wedged = (batch.hints == PAD) & (batch.skeletons.dependency[batch.group] > 0)
        return -np.minimum(count_rows(is_wedged * wedge_costs(self.lexicon, batch.words)), 1)


class Sequence(OfAPatternsChild):
    """0 or 1: a poem's line gains if it comes from the same whole poem as its neighbours."""

    def of_children(self, batch: PatternLines) -> Floats:
        return batch.skeletons.is_from_a_poem[batch.group].astype(float)


class Novelty(OfAPatternsChild):
    """-1 to 0: a line costs until two content words differ from the pattern's own. Filling its name does not count."""

    def of_children(self, batch: PatternLines) -> Floats:
        lexeme = self.lexicon.lexeme
        is_new = (lexeme[batch.words] != lexeme[batch.hints]) | batch.skeletons.from_donor[batch.group]
        is_new &= batch.filled & (batch.hints != A_NAME) & self.lexicon.content[batch.words]
        return np.minimum(count_rows(is_new), 2) / 2 - 1
