"""New patterns, each a line without one of its modifiers. That is the safest way to make a line new, or shorter."""

from dataclasses import replace

import numpy as np

from gengine.lm.english.grammar import COMMA, DEP, TAG
from gengine.lm.hypotheses.patterns import Skeletons
from gengine.lm.pack.lexicon import Lexicon
from gengine.runtime.arrays import Array, Bools, Floats, Ints, count_rows, row_max, top

_FEWEST_WORDS = 4
_AT_AN_EDGE = [DEP[name] for name in ("obl", "obl:unmarked", "advcl", "advmod", "conj", "acl:relcl", "parataxis")]
# What a cut costs: an adjective or an adverb, and a phrase at either end.
_A_WORD, _A_PHRASE = 0.55, 0.4


def trimmed(lexicon: Lexicon, stock: Skeletons, worth: Floats, wanted: Ints, limit: int) -> Skeletons:
    """The most promising. `worth` is by line; `wanted` marks the words that must stay."""
    columns, first, last = np.arange(stock.hints.shape[1]), *stock.subtrees()
    end, tags = stock.length[:, None] - 1, lexicon.tag[stock.hints]
    is_a_word = (
        (first == last) & lexicon.content[stock.hints] & (stock.marks == 0) & (np.roll(stock.marks, 1, 1) != COMMA)
    )
    is_a_word &= ((stock.dependency == DEP["amod"]) & (tags == TAG["JJ"])) | (stock.dependency == DEP["advmod"])
    is_a_word &= (
        (columns > 0)
        & (stock.heads[:, 0] > columns)
        & ~np.isin(np.roll(stock.dependency, 1, 1), [DEP["cc"], DEP["advmod"]])
    )
    at_an_edge = np.isin(stock.dependency, _AT_AN_EDGE) & (count_rows(stock.marks > COMMA) == 1)[:, None]
    closes, opens = at_an_edge & (last == end) & (first > 0), at_an_edge & (first == 0)
    mark_before, mark_after = (np.take_along_axis(stock.marks, at, axis=1) for at in (np.maximum(first - 1, 0), last))
    is_set_off = (closes & (mark_before == COMMA)) | (opens & (mark_after == COMMA))
    # One item less would leave a list without its `and`.
    is_set_off &= (stock.dependency != DEP["conj"]) | (count_rows(stock.marks == COMMA) == 1)[:, None]
    # A phrase straight after its verb is often one that the verb needs.
    is_a_phrase = closes & (first - stock.heads[:, 0] > 1) & (count_rows(stock.marks == COMMA) == 0)[:, None]
    # Without its second half, a comparison is unfinished.
    halves = [word for text in ("as", "than") for word in lexicon.pack.find(text)]
    is_a_phrase &= count_rows(np.isin(stock.hints, halves))[:, None] == 0
    cost = np.select([is_a_word, is_set_off | is_a_phrase], [_A_WORD, _A_PHRASE], np.inf)

    row, column = np.nonzero((cost < np.inf) & (end - (last - first) >= _FEWEST_WORDS))
    gone = (first[row, column, None] <= columns) & (columns <= last[row, column, None])
    loses_one = row_max(gone & (wanted[stock.hints[row]] > 0)) if len(row) else np.zeros(0, bool)
    best = top(np.where(loses_one, -np.inf, worth[row] - cost[row, column]), limit)
    return _without(replace(stock.take(row[best]), trim_cost=cost[row, column][best]), gone[best])


def _without(lines: Skeletons, gone: Bools) -> Skeletons:
    rows, order = np.arange(len(lines)), np.argsort(gone, axis=1, kind="stable")
    length, new_column = lines.length - count_rows(gone), (~gone).cumsum(axis=1) - 1
    inside = np.arange(gone.shape[1]) < length[:, None]

    def closed_up(values: Array) -> Array:
        at = np.s_[:, None] if values.ndim == 3 else np.s_[:]
        return np.take_along_axis(values, order[at], axis=-1) * inside[at]

    at_head = rows[:, None, None], lines.heads
    linked = replace(
        lines, heads=new_column[at_head].clip(0).astype(np.int16), relations=lines.relations * ~gone[at_head]
    )
    result = Skeletons(*(closed_up(values) if values.ndim > 1 else values for values in vars(linked).values()))
    result.marks[rows, length - 1] = lines.marks[rows, lines.length - 1]
    return replace(result, length=length)
