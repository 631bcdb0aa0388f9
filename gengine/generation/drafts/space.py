"""The repair space: a partial solution is a draft with some of its edits made, and a move makes one more."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gengine.generation.constraints import Checker
from gengine.generation.drafts.costs import costs_of
from gengine.generation.drafts.draft import Draft, Edit
from gengine.lm.english.printed import folded_words
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.syntax.word_trees import words_and_marks
from gengine.runtime.arrays import Array, Bools, Floats, Ints, count_rows, mix, top
from gengine.search import Batch, Expansion, Scorer

MOST_EDITS = 5
# An edit that is less likely than this to keep the meaning is never made, and nor is such a set of edits.
_DEAREST_EDIT, DEAREST_REPAIR = -np.log(0.27), -np.log(0.1)
# So that of two equally safe repairs the one with fewer edits wins.
_PER_EDIT = 0.1
_BESIDE_ANOTHER = 0.3
_CHECKS_A_STEP = 30
_CHARACTERS_AN_EDIT = 8


@dataclass(frozen=True)
class Repairs(Batch):
    made: Bools
    """A column for each edit."""
    cost: Floats
    excess: Floats
    """About how many more edits the constraints need; 0 once the text has passed the check."""


class EditCost(Scorer[Repairs]):
    def score(self, batch: Repairs) -> Floats:
        return -batch.cost


class EditsNeeded(Scorer[Repairs]):
    def score(self, batch: Repairs) -> Floats:
        # A repair that has passed the check must not be crowded out by those that only promise to be cheaper.
        return np.where(batch.excess > 0, -batch.excess, 100)


@dataclass(frozen=True)
class _Unmarked(Lines):
    @property
    def marks_decided(self) -> Ints:
        return np.zeros_like(self.length)


class Splices:
    """Rows of word numbers for a draft with any set of its edits."""

    def __init__(self, draft: Draft, edits: list[Edit], line: Lines, numbers: Callable[[str], int]) -> None:
        self.pieces = np.arange(len(draft.pieces))
        starts, ends = np.array([edit[:2] for edit in edits]).T[:, :, None]
        self.covers = (starts <= self.pieces) & (self.pieces < ends)
        self._starts, self._own = starts[:, 0], line
        new = [words_and_marks(edit.text) for edit in edits]
        # The words and marks of each piece, and then of each edit, and then of nothing.
        self._words, self._marks = np.zeros(
            (2, len(self.pieces) + len(edits) + 1, max(1, *(len(w) for w, _ in new))), int
        )
        self._words[1 : len(self.pieces) : 2, 0], self._marks[1 : len(self.pieces) : 2, 0] = (
            line.words[0],
            line.marks[0],
        )
        for row, (edit, (words, marks)) in enumerate(zip(edits, new, strict=True), len(self.pieces)):
            kept = dict(
                zip(draft.folded[edit.start // 2 : edit.end // 2], line.words[0, edit.start // 2 :], strict=False)
            )
            self._words[row, : len(words)] = [kept.get(word) or numbers(word) for word in folded_words(edit.text)]
            if words:
                self._marks[row, : len(words)] = [*marks[:-1], marks[-1] or self._marks[edit.end - 1, 0]]

    def lines(self, made: Bools) -> Lines:
        row, edit = np.nonzero(made)
        source = np.tile(self.pieces, (len(made), 1))
        cleared, piece = np.nonzero(self.covers[edit])
        source[row[cleared], piece] = -1
        source[row, self._starts[edit]] = len(self.pieces) + edit
        spread = self._words[source].reshape(len(made), -1)
        row, column = np.nonzero(spread)
        length = np.bincount(row, minlength=len(made))
        place = np.arange(len(row)) - (length.cumsum() - length)[row]
        words, marks = np.zeros((2, len(made), length.max(initial=1)), dtype=int)
        words[row, place] = spread[row, column]
        width = self._words.shape[1]
        marks[row, place] = self._marks[source[row, column // width], column % width]
        return _Unmarked(np.zeros_like(length), words, marks, length, np.zeros_like(length))


class RepairSpace:
    def __init__(self, draft: Draft, edits: list[Edit], checker: Checker, wanted: int = 1) -> None:
        """Once `wanted` repairs have passed, only cheaper ones are tried."""
        self._wanted, self._passed = wanted, list[float]()
        self._draft, self._checker, brief = draft, checker, draft.brief
        text = "".join(draft.pieces)
        self._width, line = checker.width(text), checker.as_line(text)
        edits = [edit for edit in edits if all(map(brief.numbers_of, words_and_marks(edit.text)[0]))]
        self.edits, self._best = edits, DEAREST_REPAIR + _PER_EDIT * MOST_EDITS
        if not edits:
            return
        self._splices = Splices(draft, edits, line, lambda word: brief.numbers_of(word)[0])
        self.each_alone = self._splices.lines(np.eye(len(edits) + 1, len(edits), -1, dtype=bool))
        costs = costs_of(draft, edits, self.each_alone)
        self._costs = np.where(costs <= _DEAREST_EDIT, costs + _PER_EDIT, np.inf)
        self._widening = np.array(
            [len(edit.text) - len("".join(draft.pieces[edit.start : edit.end])) for edit in edits]
        )
        covers = self._splices.covers.astype(np.float32)
        lexical = covers * np.array([edit.kind != "punctuation" for edit in edits])[:, None]
        # Each edit's context was read without the others, so two side by side are less sure than they look.
        beside = lexical[:, 2:] @ lexical[:, :-2].T > 0
        self._together = np.where(covers @ covers.T > 0, 1e6, _BESIDE_ANOTHER * (beside | beside.T))
        is_addition = np.array([edit.kind in ("addition", "adjective") for edit in edits])
        self._together += _BESIDE_ANOTHER * (is_addition[:, None] & is_addition)
        new_words = [set(folded_words(edit.text)) - set(draft.folded) for edit in edits]
        self._together += 1e6 * np.array([[bool(one & other) for other in new_words] for one in new_words])

    def start(self) -> Repairs:
        rows = 1 if self.edits else 0
        return Repairs(
            np.zeros(rows, dtype=int), np.zeros((rows, len(self.edits)), bool), np.zeros(rows), np.ones(rows)
        )

    def finished(self, batch: Repairs) -> Bools:
        return batch.excess == 0

    def keys(self, batch: Repairs) -> Array:
        """The order of the edits does not matter."""
        return batch.made @ (mix(np.arange(len(self.edits))) >> np.uint64(8)).astype(np.int64)

    def extend(self, batch: Repairs) -> Expansion[Repairs]:
        costs = batch.cost[:, None] + self._costs + batch.made @ self._together
        parents, edits = np.nonzero((costs < self._best) & (count_rows(batch.made) < MOST_EDITS)[:, None])
        children = replace(batch.take(parents), cost=costs[parents, edits])
        children.made[np.arange(len(parents)), edits] = True
        excess = self._excess(children.made) if len(children) else children.excess
        children.excess[:] = np.where(excess > 0, excess, 1)
        # Rules that only the text shows are checked last, on the cheapest rows that pass all the others.
        for row in top(np.where(excess == 0, -children.cost, -np.inf), _CHECKS_A_STEP).tolist():
            if children.cost[row] >= self._best:
                break
            text = self.text_of(children, row)
            if not any(self._checker.text_violations(text)) and not self._checker.violations(text):
                children.excess[row] = 0
                self._passed = sorted([*self._passed, children.cost[row]])[: self._wanted]
                self._best = self._passed[-1] if len(self._passed) == self._wanted else self._best
        return Expansion(parents, edits, children)

    def text_of(self, batch: Repairs, row: int) -> str:
        return self._draft.text_with([self.edits[edit] for edit in np.flatnonzero(batch.made[row])])

    def _excess(self, made: Bools) -> Floats:
        brief, lines = self._draft.brief, self._splices.lines(made)
        excess = self._checker.excess(lines)
        if size := brief.spec.characters:
            miss = size.miss(self._width + made @ self._widening)
            excess += (miss > 0) * (0.5 + miss / _CHARACTERS_AN_EDIT)
        spelling = brief.lexicon.trait("spelling")
        spelled = spelling[lines.words]
        for requirement in brief.requirements:
            options = [[spelling[readings[0]] for readings in option] for option in requirement.options]
            missing = [sum(count_rows(spelled == word) == 0 for word in option) for option in options]
            excess += np.min(missing, axis=0)
        return excess
