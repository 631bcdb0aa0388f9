"""Refuses, before any search, a spec that provably cannot be met, and names the keys that clash."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gengine.errors import Unsatisfiable
from gengine.generation.brief.requirements import Requirement
from gengine.generation.constraints.sizes import Total, WordCount
from gengine.generation.request import Request
from gengine.generation.spec.keys import MAX_WORDS
from gengine.generation.spec.template import SOME
from gengine.lm.english.grammar import STOP
from gengine.lm.hypotheses.lines import Lines, Skeletons
from gengine.lm.pack.tables import GAP, PAD
from gengine.runtime.arrays import Bools
from gengine.search.protocols import Constraint


@dataclass(frozen=True)
class _Rule:
    name: str
    verdict: Bools

    def allows(self, batch: Lines) -> Bools:
        return self.verdict


def possible_outlines(request: Request) -> Lines:
    """A line of gaps for each number of words that might work, with the words and marks that have fixed places."""
    _check_words(request)
    outlines, clashes = _outlines(request)
    rules: list[Constraint[Lines]] = [*request.rules.of_spec, request.rules.room, *clashes]
    verdicts = [(rule, rule.allows(outlines)) for rule in rules]
    possible = np.logical_and.reduce([verdict for _, verdict in verdicts])
    if possible.any():
        return outlines.take(possible)
    # The smallest set of rules that together leave no length.
    failing = [(rule, verdict) for rule, verdict in verdicts if not verdict.all()]
    sets = (chosen for size in (1, 2, 3, len(failing)) for chosen in combinations(failing, size))
    culprits = [rule for rule, _ in next(s for s in sets if not np.logical_and.reduce([v for _, v in s]).any())]
    keys = [key for rule in culprits for key in rule.name.split(", ")]
    if any(isinstance(rule, Total) or rule is request.rules.room or rule is request.rules.meter for rule in culprits):
        keys = [requirement.key for requirement in request.requirements] + keys
    sizes = [
        f"{rule.name} asks for {rule.size}" + _unit(rule) for rule in culprits if isinstance(rule, Total | WordCount)
    ]
    raise _clash(keys, "; ".join([*sizes, f"no line of 1 to {MAX_WORDS} words has room for all of it"]))


def _unit(rule: Constraint[Lines]) -> str:
    return {"initials": " words", "template": " words", "meter": " syllables"}.get(rule.name, "")


def _clash(keys: list[str], reason: str) -> Unsatisfiable:
    keys = list(dict.fromkeys(keys))
    names = keys[0] if len(keys) == 1 else f"{', '.join(keys[:-1])} and {keys[-1]}"
    return Unsatisfiable(f"{names} cannot {'be met' if len(keys) == 1 else 'be met together'}: {reason}", keys)


def _check_words(request: Request) -> None:
    rules = request.rules
    for requirement in request.requirements:
        placed = [rule for rule in rules.at_position if rule.position == requirement.position]
        for rule in [*rules.anywhere, *placed]:
            if not _can_place(requirement, rule.allowed):
                raise _clash([requirement.key, rule.name], f"{requirement.label!r} is required, but breaks {rule.name}")
        texts = [" ".join(request.lexicon.text(words[0]) for words in option) for option in requirement.options]
        if all(map(rules.exclusion.found_in, texts)):
            raise _clash([requirement.key, "exclude"], f"{requirement.label!r} is both required and excluded")
        if rules.meter and not _can_place(requirement, rules.meter.starts > 0):
            raise _clash([requirement.key, "meter"], f"the stresses of {requirement.label!r} fit nowhere in the meter")
        initials = [rule.allowed for rule in rules.at_position if rule.name == "initials"]
        if initials and not _can_place(requirement, np.logical_or.reduce(initials)):
            raise _clash([requirement.key, "initials"], f"{requirement.label!r} starts with none of the initials")
    if (
        rules.meter
        and (size := request.spec.syllables)
        and not (size.min <= rules.meter.length.max and rules.meter.length.min <= size.max)
    ):
        raise _clash(
            ["meter", "syllables"], f"the meter has {rules.meter.length} syllables, and syllables asks for {size}"
        )
    real = request.lexicon.trait("spelling") > 0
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


def _outlines(request: Request) -> tuple[Lines, list[_Rule]]:
    length = np.arange(1, MAX_WORDS + 1)
    rows, spelling = np.arange(MAX_WORDS), request.lexicon.trait("spelling")
    words = np.where(rows < length[:, None], GAP, PAD)
    marks = np.zeros(words.shape, dtype=np.uint8)
    for position, mark in _fixed_marks(request):
        marks[rows, np.clip(position - 1 if position > 0 else length + position, 0, length - 1)] = mark
    marks[rows, length - 1] = STOP
    clashes, owed = [], 0
    for bit, requirement in enumerate(request.requirements):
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
        word = readings[request.rules.fits_position(readings, column[:, None], length[:, None]).argmax(axis=1)]
        there = words[rows, column]
        clashes.append(_Rule(requirement.key, inside & ((there == GAP) | (spelling[there] == spelling[word]))))
        words[rows[inside], column[inside]] = word[inside]
    for first, second in combinations(request.rules.at_position, 2):
        if first.position and second.position and first.position * second.position < 0:
            shared = (first.allowed & second.allowed)[GAP + 1 :].any()
            verdict = shared | (length != abs(first.position) + abs(second.position) - 1)
            clashes.append(_Rule(f"{first.name}, {second.name}", verdict))
    blank = Skeletons.blank(length, marks)
    return Lines(rows, words, marks, length, np.full(MAX_WORDS, owed), blank), clashes


def _fixed_marks(request: Request) -> Iterator[tuple[int, int]]:
    pieces = request.spec.template.pieces if request.spec.template else ()
    texts = [piece.text for piece in pieces]
    for at, piece in enumerate(pieces):
        if piece.mark and SOME not in texts[: at + 1]:
            yield at + 1, piece.mark
        elif piece.mark and SOME not in texts[at + 1 :]:
            yield at - len(pieces), piece.mark
