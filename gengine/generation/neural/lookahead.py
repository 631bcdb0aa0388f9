"""How well a line of no fixed length can still meet the rules, for each word that may come next."""

from dataclasses import dataclass

import numpy as np

from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Rules
from gengine.generation.neural.trie import WordTrie
from gengine.lm.english.grammar import TAG
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Bools, Floats, Ints, count_rows, mix

NO_WORD = 0
"""The class for a line as it stands."""
_NATURAL_LENGTHS, _NEAR_LENGTHS = 10, 3
# In nats: about what the model will charge for each demand that is still to be met, and for a line that stops short.
_A_DEMAND, _NO_ROOM_TO_JOIN, _A_LOOSE_END = 2.5, 1.5, 5.0
_LOOSE_ENDS = [TAG[tag] for tag in ("DT", "PRP$", "TO", "CC", "IN", "NN$", "NNP$", "MD", "WH")]


@dataclass(frozen=True)
class _Completions(Lines):
    decided: Ints

    @property
    def marks_decided(self) -> Ints:
        return self.decided


class Lookahead:
    """Words that no rule tells apart form a class. One word of each is tried, in a blank of each likely length."""

    def __init__(self, brief: Brief, rules: Rules, printer: Printer, blanks: Lines, trie: WordTrie) -> None:
        lexicon, first = brief.lexicon, trie.words[:, 0]
        self._rules, self._required, self._blanks = rules, brief.goals.required, blanks
        self._is_loose = np.isin(lexicon.tag, _LOOSE_ENDS) & (self._required == 0)
        traits = [printer.takes_an, self._is_loose, *(total.values for total in rules.totals)]
        traits += [rule.allowed for rule in rules.at_position] + ([rules.meter.starts] if rules.meter else [])
        typed = np.where(first >= lexicon.first_typed, mix(*trie.words.T), 0)
        _, samples, classes = np.unique(mix(typed, *(t[first] for t in traits)), return_index=True, return_inverse=True)
        self.class_of = classes + 1
        """For each entry of the trie."""
        self._samples = np.pad(trie.words[samples], ((1, 0), (0, 0)))
        self._exact_totals = sum(total.is_exact for total in rules.totals)

    def odds(self, lines: Lines, classes: Ints | None = None) -> Floats:
        """Natural log odds of finishing, for each line and class of next word; -inf if it cannot be done."""
        samples = self._samples if classes is None else self._samples[classes]
        sizes = count_rows(samples > 0)
        room = self._blanks.length - (lines.length[:, None] + sizes)[:, :, None]
        is_likely = (np.arange(len(self._blanks)) < _NATURAL_LENGTHS) | (room < _NEAR_LENGTHS)
        row, sample, blank = np.nonzero((room >= 0) & is_likely)
        odds = np.full((len(lines), len(samples)), -np.inf)
        if len(row):
            whole = self._completions(lines.take(row), samples[sample], blank)
            written = lines.length[row] + sizes[sample]
            np.maximum.at(odds, (row, sample), np.where(self._allows(whole), self._ease(whole, written), -np.inf))
        return odds

    def _completions(self, lines: Lines, added: Ints, blank: Ints) -> _Completions:
        length = self._blanks.length[blank]
        width = int(length.max())
        is_written = np.arange(width) < lines.length[:, None]
        words = np.where(is_written, lines.words[:, :width], self._blanks.words[blank, :width])
        marks = np.where(is_written, lines.marks[:, :width], self._blanks.marks[blank, :width])
        row, offset = np.nonzero(added)
        words[row, lines.length[row] + offset] = added[row, offset]
        owed = lines.owed & ~self._required[added[:, 0]]
        return _Completions(lines.group, words, marks, length, owed, lines.length)

    def _allows(self, whole: Lines) -> Bools:
        rules = (*self._rules.of_spec, self._rules.articles, self._rules.room)
        return np.logical_and.reduce([rule.allows(whole) for rule in rules])

    def _ease(self, whole: Lines, written: Ints) -> Floats:
        rules, is_over = self._rules, written == whole.length
        demands = np.bitwise_count(whole.owed) + self._exact_totals * ~is_over
        for rule in rules.at_position:
            position = rule.position or 0
            demands = demands + (written < (position if position > 0 else whole.length + position + 1))
        is_tight = (whole.owed > 0) & (rules.room.needed(whole.owed) == whole.gaps)
        ease = np.log(10) * sum(total.odds_of_reaching(whole) for total in rules.totals)
        is_loose = self._is_loose[whole.word_at(-1)]
        return ease - _A_DEMAND * demands - _NO_ROOM_TO_JOIN * is_tight - _A_LOOSE_END * is_loose
