"""Finds the whole poems of a bank that a new one can follow, line for line."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gengine.generation.brief import Brief
from gengine.generation.constraints import Rules
from gengine.generation.spec import Spec
from gengine.generation.spec.keys import Required
from gengine.generation.spec.poems import rhyme_partners, rhyme_rivals
from gengine.lm.english.grammar import ENDS_SENTENCE, POS_OF
from gengine.lm.english.printed import folded_words
from gengine.lm.hypotheses.patterns import Skeletons
from gengine.lm.pack.tables import A_NAME, GAP
from gengine.runtime.arrays import Bools, Ints, row_max, run_starts, top

_NEAR_ENOUGH = 0.68
# The least share of the lines to be written that a model must supply.
_FITTING = 0.5
_MOST_MODELS = 200


class Model(NamedTuple):
    patterns: dict[int, int]
    """For each line that it can supply, its pattern."""
    words: dict[int, Ints]

    def homes_for(self, entry: Required, brief: Brief) -> list[int]:
        """Its lines, those first that have a word most like the entry."""
        pack, reading = brief.lexicon.pack, brief.lexicon.speller.readings(entry.any[0].text.split()[-1])[0]

        def likeness(at: int) -> float:
            lexemes = pack.lexeme[self.words[at]]
            alike = pack.role[lexemes] @ pack.role[reading.lexeme] + pack.topic[lexemes] @ pack.topic[reading.lexeme]
            alike += 3 * (self.words[at] == A_NAME) * entry.any[0].text[0].isupper()
            return float((alike + (POS_OF[pack.tag[self.words[at]]] == POS_OF[reading.tag])).max())

        return sorted(self.patterns, key=likeness, reverse=True)

    def easiest_to_change(self, brief: Brief) -> list[int]:
        """Its lines, those first that have a word with a sure synonym."""
        ease = brief.goals.meanings.surest_synonymy[brief.lexicon.lexeme]
        return sorted(self.patterns, key=lambda at: -ease[self.words[at]].max())


def models_for(poem: Spec, brief: Brief, rules: Mapping[int, Rules], given: Mapping[int, str]) -> list[Model]:
    """The best first. `brief` has the whole poem's topic, and `rules` are those of each line that is to be written."""
    style, goals, size = brief.goals.style, brief.goals, len(poem.lines)
    patterns = style.patterns
    numbers, lengths = np.unique(patterns.poem, return_counts=True)
    firsts = np.flatnonzero(
        run_starts(patterns.poem) & np.isin(patterns.poem, numbers[(lengths == size) & (numbers > 0)])
    )
    if not len(firsts) or any(line.get("style", style.name) != style.name for line in poem.lines):
        return []
    lines = [Skeletons.of(patterns.take(firsts + at), firsts + at) for at in range(size)]
    fits = _rhyming(poem, brief, lines, given)
    for at, own in rules.items():
        whole = lines[at].lines(np.where(lines[at].hints == A_NAME, GAP, lines[at].hints))
        fits[at] &= np.logical_and.reduce([np.ones(len(whole), bool), *(rule.allows(whole) for rule in own.of_spec)])
    # Half a sentence is no use, so a line that does not fit takes the rest of its sentence with it.
    closes = np.array([ENDS_SENTENCE[line.marks[np.arange(len(line)), line.length - 1]] for line in lines])
    sentences = closes.cumsum(axis=0) - closes
    fits[list(given)] = False
    fits = ~((sentences[:, None] == sentences) & ~fits).any(axis=1)
    share = fits[list(rules)].mean(axis=0)
    nearest = np.max([row_max(goals.topicality[brief.lexicon.lexeme[line.hints]]) for line in lines], axis=0)
    nearness = (
        0.7 * goals.setting[lines[0].section] + 0.3 * nearest if goals.topic else goals.setting[lines[0].section] + 1
    )
    is_worthy = (nearness >= _NEAR_ENOUGH) & (share >= _FITTING)
    screen = next(iter(rules.values())).screen
    is_worthy &= screen.admits(style)[firsts[:, None] + np.arange(size)].sum(axis=1) >= (1 if screen.is_wary else size)
    # A place for a name needs a name, and a name is best off in such a place.
    has_a_place = np.any([(line.hints == A_NAME).any(axis=1) for line in lines], axis=0)
    names = [entry for entry in poem.include if entry.any[0].text[0].isupper()]
    is_worthy &= ~has_a_place | bool(names or brief.offered)
    share += has_a_place / 2
    models = []
    for row in top(np.where(is_worthy, nearness + share + brief.jitter(firsts) / 3, -np.inf), _MOST_MODELS).tolist():
        fitting = [at for at in rules if fits[at, row]]
        chosen, words = {at: int(firsts[row]) + at for at in fitting}, {at: lines[at].hints[row] for at in fitting}
        models.append(Model(chosen, words))
    return models


def _rhyming(poem: Spec, brief: Brief, lines: list[Skeletons], given: Mapping[int, str]) -> Bools:
    """By line and model: whether its ending suits the scheme, beside the given lines and the model's earlier ones."""
    lexicon = brief.lexicon
    sounds = np.array([lexicon.trait("rhyme")[line.hints[np.arange(len(line)), line.length - 1]] for line in lines])
    for at, text in given.items():
        sounds[at] = lexicon.speller.traits(folded_words(text)[-1]).rhyme
    fits = np.ones(sounds.shape, dtype=bool)
    for at in range(len(lines)):
        for other in (other for other in range(len(lines)) if other < at or other in given):
            if other in rhyme_partners(poem, at):
                fits[at] &= sounds[at] == sounds[other]
            elif other in rhyme_rivals(poem, at):
                fits[at] &= sounds[at] != sounds[other]
    return fits
