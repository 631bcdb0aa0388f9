"""Refuses, before any search, a spec that provably cannot be met, and names the keys that clash."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gengine.errors import Unsatisfiable
from gengine.generation.brief import Brief
from gengine.generation.brief.requirements import Requirement
from gengine.generation.constraints.base import Rule
from gengine.generation.constraints.rules import Rules
from gengine.generation.constraints.sizes import Total, WordCount
from gengine.generation.spec.keys import MAX_WORDS
from gengine.generation.spec.template import SOME
from gengine.lm.english.grammar import STOP
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.tables import GAP, PAD
from gengine.runtime.arrays import Bools


@dataclass(frozen=True)
class _Verdict(Rule):
    name: str
    verdict: Bools

    def allows(self, batch: Lines) -> Bools:
        return self.verdict


def possible_blanks(brief: Brief, rules: Rules) -> Lines:
    """A line of gaps for each number of words that might work, with the words and marks that have fixed places."""
    _check_words(brief, rules)
    blanks, clashes = _blanks(brief, rules)
    verdicts = [(rule, rule.allows(blanks)) for rule in [*rules.of_spec, rules.room, *clashes]]
    possible = np.logical_and.reduce([verdict for _, verdict in verdicts])
    if possible.any():
        return _most_natural_first(blanks.take(possible), rules)
    # The smallest set of rules that together leave no length.
    failing = [(rule, verdict) for rule, verdict in verdicts if not verdict.all()]
    sets = (chosen for size in (1, 2, 3, len(failing)) for chosen in combinations(failing, size))
    culprits = [rule for rule, _ in next(s for s in sets if not np.logical_and.reduce([v for _, v in s]).any())]
    keys = [key for rule in culprits for key in rule.name.split(", ")]
    if any(isinstance(rule, Total) or rule is rules.room or rule is rules.meter for rule in culprits):
        keys = [requirement.key for requirement in brief.requirements] + keys
    sizes = [
        f"{rule.name} asks for {rule.size}" + _unit(rule) for rule in culprits if isinstance(rule, Total | WordCount)
    ]
    raise _clash(keys, "; ".join([*sizes, f"no line of 1 to {MAX_WORDS} words has room for all of it"]))


def _most_natural_first(blanks: Lines, rules: Rules) -> Lines:
    given = blanks.length - blanks.gaps + rules.room.needed(blanks.owed)
    natural = np.maximum(6, np.minimum(2 * given + 2, given + 7))
    # Of two lengths equally near, the longer wins.
    odds = -0.15 * np.abs(blanks.length - natural - 0.1) + sum(total.odds_of_reaching(blanks) for total in rules.totals)
    return blanks.take(np.argsort(-odds, kind="stable"))


def _unit(rule: Rule) -> str:
    return {"initials": " words", "template": " words", "meter": " syllables"}.get(rule.name, "")


def _clash(keys: list[str], reason: str) -> Unsatisfiable:
    keys = list(dict.fromkeys(keys))
    names = keys[0] if len(keys) == 1 else f"{', '.join(keys[:-1])} and {keys[-1]}"
    return Unsatisfiable(f"{names} cannot {'be met' if len(keys) == 1 else 'be met together'}: {reason}", keys)


def _check_words(brief: Brief, rules: Rules) -> None:
    for requirement in brief.requirements:
        placed = [rule for rule in rules.at_position if rule.position == requirement.position]
        for rule in [*rules.anywhere, *placed]:
            if not _can_place(requirement, rule.allowed):
                raise _clash([requirement.key, rule.name], f"{requirement.label!r} is required, but breaks {rule.name}")
        texts = [" ".join(brief.lexicon.text(words[0]) for words in option) for option in requirement.options]
        if all(map(rules.exclusion.found_in, texts)):
            raise _clash([requirement.key, "exclude"], f"{requirement.label!r} is both required and excluded")
        if rules.meter and not _can_place(requirement, rules.meter.starts > 0):
            mend = "choose another meter, or under pronounce give a weak syllable the stress 2"
            reason = f"the stresses of {requirement.label!r} fit nowhere in the meter; {mend}"
            raise _clash([requirement.key, "meter"], reason)
        initials = [rule.allowed for rule in rules.at_position if rule.name == "initials"]
        if initials and not _can_place(requirement, np.logical_or.reduce(initials)):
            raise _clash([requirement.key, "initials"], f"{requirement.label!r} starts with none of the initials")
    meter, size = rules.meter, brief.spec.syllables
    if meter and size and (size.min > meter.length.max or meter.length.min > size.max):
        raise _clash(["meter", "syllables"], f"the meter has {meter.length} syllables, and syllables asks for {size}")
    for rule in (rule for rule in rules.at_position if rule.name.startswith("rhyme")):
        rhymes = np.flatnonzero(rule.allowed)[1:]
        if meter and len(rhymes) and not meter.may_close[rhymes].any():
            reason = f"the last word {rule.demand}, and no such word has the stresses to end the line"
            raise _clash([rule.name, "meter"], reason)
    real = brief.lexicon.trait("spelling") > 0
    for position in dict.fromkeys([None, *(rule.position for rule in rules.at_position)]):
        applying = [rule for rule in rules.at_position if rule.position == position] + rules.anywhere
        if not np.logical_and.reduce([real, *(rule.allowed for rule in applying)]).any():
            sets = (chosen for size in range(1, len(applying) + 1) for chosen in combinations(applying, size))
            culprits = next(s for s in sets if not np.logical_and.reduce([real, *(rule.allowed for rule in s)]).any())
            keys = [rule.name for rule in culprits]
            if any(key.startswith("rhyme") for key in keys):
                raise _clash(keys, "the pack has no such rhyme; try another word, or rhyme: {with: WORD, kind: slant}")
            raise _clash(keys, "the pack has no word that fits" + (f" position {position}" if position else ""))


def _can_place(requirement: Requirement, allowed: Bools) -> bool:
    return any(all(allowed[list(words)].any() for words in option) for option in requirement.options)


def _blanks(brief: Brief, rules: Rules) -> tuple[Lines, list[_Verdict]]:
    length = np.arange(1, MAX_WORDS + 1)
    rows, spelling = np.arange(MAX_WORDS), brief.lexicon.trait("spelling")
    words = np.where(rows < length[:, None], GAP, PAD)
    marks = np.zeros(words.shape, dtype=np.uint8)
    for position, mark in _fixed_marks(brief):
        marks[rows, np.clip(position - 1 if position > 0 else length + position, 0, length - 1)] = mark
    marks[rows, length - 1] = STOP
    clashes, owed = [], 0
    for bit, requirement in enumerate(brief.requirements):
        if requirement.position is None:
            owed |= 1 << bit
            continue
        column = np.broadcast_to(
            requirement.position - 1 if requirement.position > 0 else length + requirement.position, MAX_WORDS
        )
        inside = (column >= 0) & (column < length)
        column = np.where(inside, column, 0)
        readings = np.array(requirement.options[0][0])
        # The first pronunciation that suits the place, such as one that rhymes.
        word = readings[rules.fits_position(readings, column[:, None], length[:, None]).argmax(axis=1)]
        there = words[rows, column]
        clashes.append(_Verdict(requirement.key, inside & ((there == GAP) | (spelling[there] == spelling[word]))))
        words[rows[inside], column[inside]] = word[inside]
    for first, second in combinations(rules.at_position, 2):
        if first.position and second.position and first.position * second.position < 0:
            shared = (first.allowed & second.allowed)[GAP + 1 :].any()
            verdict = shared | (length != abs(first.position) + abs(second.position) - 1)
            clashes.append(_Verdict(f"{first.name}, {second.name}", verdict))
    return Lines(rows, words, marks, length, np.full(MAX_WORDS, owed)), clashes


def _fixed_marks(brief: Brief) -> Iterator[tuple[int, int]]:
    pieces = brief.spec.template.pieces if brief.spec.template else ()
    texts = [piece.text for piece in pieces]
    for at, piece in enumerate(pieces):
        if piece.mark and SOME not in texts[: at + 1]:
            yield at + 1, piece.mark
        elif piece.mark and SOME not in texts[at + 1 :]:
            yield at - len(pieces), piece.mark
