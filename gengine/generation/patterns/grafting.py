"""New patterns, each the start of one line joined to the end of another.

Two lines join at a word that they share, or where both fall into two parts of the same forms. Nearly every arc of the
result is then one that a whole line had, which a swapped word cannot promise.
"""

from dataclasses import dataclass, replace

import numpy as np

from gengine.lm.english.grammar import DEP, NOUN, POS_OF, QUESTION, TAG, VERB
from gengine.lm.hypotheses.patterns import Skeletons
from gengine.lm.pack.lexicon import Lexicon
from gengine.runtime.arrays import Array, Bools, Floats, Ints, best_per_group, count_rows, expand_runs, mix, top, unit
from gengine.search.protocols import Batch

_PARTNERS = 40
_PER_PARENT = 3
_MAX_WORDS = 11
_DIMENSIONS = 64
_ADJUNCTS = [DEP[name] for name in ("obl", "advcl", "advmod", "nmod", "acl", "acl:relcl", "obl:unmarked")]
_BETWEEN_PARTS = [DEP[name] for name in ("conj", "parataxis", "appos", "advcl")]
# What a join costs before its halves are compared.
_AT_A_WORD, _BETWEEN_HALVES = 0.15, 0.05


@dataclass(frozen=True)
class _Cuts(Batch):
    """`group` is the line, which is cut after `column`. Cuts with one key can trade their ends."""

    column: Ints
    key: Array
    cost: Floats


def grafted(
    lexicon: Lexicon, word_scores: Floats, stock: Skeletons, worth: Floats, wanted: Ints, limit: int
) -> Skeletons:
    """The most promising joins of the stock. `worth` is by line; `wanted` has, by word, the entries that it meets."""
    cuts = _Cuts.join([_pivots(lexicon, stock), _halves(lexicon, stock)])
    cuts = cuts.take(best_per_group(cuts.key, worth[cuts.group], _PARTNERS))
    first, second = _pairs(cuts.key)
    before = np.arange(stock.hints.shape[1]) <= cuts.column[:, None]
    words = stock.hints[cuts.group]
    starts, ends = (_Part(lexicon, word_scores, words * side, wanted) for side in (before, ~before))

    # An end suits a start that is like its own start, or whose own end was like it.
    likeness = (starts.likeness(first, second) + ends.likeness(first, second)) / 2
    cost = cuts.cost[first] + 0.85 * (1 - likeness.clip(0, 1))
    met = np.bitwise_count(starts.met[first] | ends.met[second])
    value = starts.scores[first] + ends.scores[second] + met
    value += (worth[cuts.group[first]] + worth[cuts.group[second]]) / 4
    sound = (starts.key[first] != starts.key[second]) & (ends.key[first] != ends.key[second])
    sound &= (ends.size[second] > 0) & (starts.size[first] + ends.size[second] <= min(_MAX_WORDS, words.shape[1]))
    sound &= ~starts.shares_a_word(first, ends, second) | ends.shares_a_word(second, starts, second)
    best = top(np.where(sound, value - 2 * cost, -np.inf), 8 * limit)
    for parent in (first, second):
        best = best[np.sort(best_per_group(cuts.group[parent[best]], -np.arange(len(best)), _PER_PARENT))]
    best = best[:limit]
    return _joined(stock, cuts.take(first[best]), cuts.take(second[best]), cost[best])


class _Part:
    """The words on one side of each cut."""

    def __init__(self, lexicon: Lexicon, word_scores: Floats, words: Ints, wanted: Ints) -> None:
        content = lexicon.content[words]
        self.size = count_rows(words > 0)
        self.key = (mix(words) * (words > 0)).sum(axis=1)
        self.met = np.bitwise_or.reduce(wanted[words], axis=1)
        self.scores = count_rows(word_scores[words])
        lemmas = lexicon.lemma[words] * content
        self._bits = np.bitwise_or.reduce((lemmas > 0).astype(np.uint64) << mix(lemmas) % np.uint64(64), axis=1)
        self._meaning = unit(np.einsum("nwd,nw->nd", lexicon.pack.topic[lexicon.lexeme[words], :_DIMENSIONS], content))

    def likeness(self, rows: Ints, others: Ints) -> Floats:
        return np.einsum("nd,nd->n", self._meaning[rows], self._meaning[others])

    def shares_a_word(self, rows: Ints, other: "_Part", others: Ints) -> Bools:
        return self._bits[rows] & other._bits[others] > 0


def _pairs(keys: Array) -> tuple[Ints, Ints]:
    """Every ordered pair of places within a run of equal keys."""
    _, starts, run, sizes = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    first, partner = expand_runs(sizes[run])
    return first, starts[run[first]] + partner


def _crossing(stock: Skeletons) -> tuple[Bools, Ints]:
    """By line, cut and word: whether the word's arc crosses that cut. Then each arc's left end."""
    columns, heads = np.arange(stock.hints.shape[1]), stock.heads[:, 0]
    heads = np.where(stock.dependency > DEP["root"], heads, columns)
    left, right = np.minimum(heads, columns)[:, None, :], np.maximum(heads, columns)[:, None, :]
    return (left <= columns[:, None]) & (columns[:, None] < right), left


def _asks(stock: Skeletons) -> Bools:
    return stock.marks[np.arange(len(stock)), stock.length - 1] == QUESTION


def _pivots(lexicon: Lexicon, stock: Skeletons) -> _Cuts:
    """After the subject or the verb of a plain clause, or after a noun that only adjuncts follow."""
    crosses, left = _crossing(stock)
    columns, heads, dependency = np.arange(stock.hints.shape[1]), stock.heads[:, 0], stock.dependency
    pos = POS_OF[lexicon.tag[stock.hints]]
    from_it, from_its_head = left == columns[:, None], left == heads[:, :, None]
    is_adjunct = np.isin(dependency, _ADJUNCTS)[:, None, :] & (columns > columns[:, None])
    leads = ((pos == VERB) & (dependency == DEP["root"])) | ((pos == NOUN) & (dependency == DEP["nsubj"]))
    leads &= crosses.any(axis=2) & (from_it | ~crosses).all(axis=2)
    follows = (pos == NOUN) & (heads < columns) & ((from_it | from_its_head) & is_adjunct | ~crosses).all(axis=2)
    plain = (count_rows(stock.marks > 0) == 1) & ~_asks(stock)
    row, column = np.nonzero((leads | follows) & lexicon.content[stock.hints] & plain[:, None])
    word = stock.hints[row, column]
    voice = stock.usage[row, column] * (lexicon.tag[word] == TAG["VBN"])
    return _Cuts(row, column, mix(word, dependency[row, column], voice), np.full(len(row), _AT_A_WORD))


def _halves(lexicon: Lexicon, stock: Skeletons) -> _Cuts:
    """At the one inner mark of a line whose two parts each stand by themselves."""
    crosses, _ = _crossing(stock)
    row = np.flatnonzero(count_rows(stock.marks > 0) == 2)
    column = (stock.marks[row] > 0).argmax(axis=1)
    links = crosses[row, column] * stock.dependency[row]
    whole = (np.isin(links, _BETWEEN_PARTS) | (links == 0)).all(axis=1) & (count_rows(links > 0) <= 1)
    row, column, links = row[whole], column[whole], links[whole]
    words = stock.hints[row]
    # A part's form is how it opens, and whether it has a subject.
    opener = np.where(lexicon.content[words], lexicon.tag[words], 256 + words)
    subjects, after = stock.dependency[row] == DEP["nsubj"], np.arange(words.shape[1]) > column[:, None]
    forms = (
        opener[:, 0],
        opener[np.arange(len(row)), column + 1],
        *((subjects & side).any(1) for side in (after, ~after)),
    )
    key = mix(stock.marks[row, column], _asks(stock)[row], (links == DEP["advcl"]).any(axis=1), *forms)
    return _Cuts(row, column, key, np.full(len(row), _BETWEEN_HALVES))


def _joined(stock: Skeletons, starts: _Cuts, ends: _Cuts, cost: Floats) -> Skeletons:
    first, second = stock.take(starts.group), stock.take(ends.group)
    columns, rows = np.arange(stock.hints.shape[1]), np.arange(len(first))
    cut, shift = starts.column[:, None], (starts.column - ends.column)[:, None]
    length = second.length + shift[:, 0]
    from_donor, source = (columns > cut) & (columns < length[:, None]), (columns - shift).clip(0, len(columns) - 1)

    def moved(values: Array) -> Array:
        return np.take_along_axis(values, source if values.ndim == 2 else source[:, None], axis=-1)

    def combined(own: Array, other: Array) -> Array:
        at = np.s_[:, None] if own.ndim == 3 else np.s_[:]
        return np.where(from_donor[at], moved(other), own * (columns <= cut)[at])

    # An arc across the join keeps its near end, and takes the far end that the other line has there.
    far_head = second.heads[rows, 0, ends.column, None, None] + shift[:, None]
    own_heads = np.where(first.heads > cut[:, None], far_head.clip(0, length[:, None, None] - 1), first.heads)
    near_head = np.minimum(first.heads[rows, 0, starts.column, None, None], cut[:, None])
    new_heads = np.where(second.heads < ends.column[:, None, None], near_head, second.heads + shift[:, None])
    relations = combined(first.relations, second.relations)
    # Between halves nothing is governed.
    halves = (starts.cost == _BETWEEN_HALVES)[:, None, None]
    across = combined(first.heads > cut[:, None], second.heads <= ends.column[:, None, None])
    relations *= ~(across & (halves | (np.arange(2)[:, None] == 1)))
    marks, usage = combined(first.marks, second.marks), combined(first.usage, second.usage)
    marks[rows, starts.column] = second.marks[rows, ends.column]
    # A verb at the join has the complements of its new end.
    is_root = (first.dependency[rows, starts.column] == DEP["root"]) & ~halves[:, 0, 0]
    usage[rows[is_root], starts.column[is_root]] = second.usage[rows, ends.column][is_root]
    return replace(
        first,
        donor=second.group,
        merit=np.minimum(np.minimum(first.merit, second.merit), 0),
        graft_cost=cost,
        hints=combined(first.hints, second.hints),
        marks=marks,
        length=length,
        heads=combined(own_heads, new_heads).astype(np.int16),
        relations=relations,
        usage=usage,
        dependency=combined(first.dependency, second.dependency),
        from_donor=from_donor,
        place=combined(first.place, second.place),
    )
