"""Text to learn from, with what is known of each boundary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gengine.lm.chinese import lexicon
from gengine.lm.chinese.model import Script
from gengine.lm.chinese.symbols import CUT, EDGE, JOIN, code_points, find_addresses, find_bonds, symbols_of, to_symbols
from gengine.runtime.arrays import Array, Ints, run_starts

_LONGEST_WORD = 8


@dataclass(frozen=True)
class Examples:
    symbols: Array
    fixed: Array
    """The bonds that the text itself settles."""
    known: Array
    """CUT or JOIN where the answer is known, and else FREE."""
    lexicon: Array
    """As the models may see it while they learn from this text."""

    @classmethod
    def raw(cls, lines: Iterable[str], script: Script) -> "Examples":
        symbols, _, fixed = symbols_of("\n".join(lines), script.alphabet)
        return cls(symbols, fixed, fixed, script.lexicon)

    @classmethod
    def labelled(cls, sentences: Sequence[Sequence[str]], script: Script) -> "Examples":
        pieces = [word for words in sentences for word in (*words, "\n")]
        text = "".join(pieces)
        is_cut = np.zeros(len(text) + 1, dtype=bool)
        is_cut[np.cumsum([len(piece) for piece in pieces], dtype=int)] = True
        kinds, bonds = find_bonds(code_points(text), script.alphabet, find_addresses(text))
        bonds[is_cut & (bonds > JOIN)] = CUT
        symbols, starts, fixed = to_symbols(kinds, bonds)
        known = np.where((fixed == CUT) | is_cut[starts], CUT, JOIN).astype(np.uint8)
        return cls(symbols, fixed, known, script.lexicon)

    @cached_property
    def runs(self) -> Ints:
        """Rows of the start and end of each run of symbols between EDGEs."""
        return (np.flatnonzero(np.diff(self.symbols == EDGE)) + 1).reshape(-1, 2)

    def pieces(self, size: int) -> list["Examples"]:
        """Whole runs, in pieces of about `size` symbols."""
        starts = self.runs[run_starts(self.runs[:, 0] // size), 0] - 2
        return [
            Examples(self.symbols[start:end], self.fixed[start : end + 1], self.known[start : end + 1], self.lexicon)
            for start, end in zip(starts, [*starts[1:] + 2, len(self.symbols)], strict=False)
        ]


def with_uses(base: Array, folds: list[Examples]) -> tuple[Array, list[Examples]]:
    """The lexicon with the examples' words and how they cut each string; and each fold with a lexicon from the others.

    A model that learnt from a fold's own words would trust the lexicon far too much.
    """
    use_bits = (lexicon.USES - 1) << lexicon.USE_SHIFT
    base = base & ~np.uint32(use_bits)
    table, room = base.copy(), int(lexicon.MAX_LOAD * len(base)) - np.count_nonzero(base)
    for fold in folds:
        cuts = np.flatnonzero(fold.known == CUT)
        words = np.flatnonzero((np.diff(cuts) <= _LONGEST_WORD) & (fold.symbols[cuts[:-1]] != EDGE))
        for part in np.array_split(words, len(words) // 500 + 1):
            if room > 0:
                facts = np.full(len(part), use_bits)
                room -= lexicon.insert(table, fold.symbols, cuts[part], cuts[part + 1], facts, 0)

    counts = []
    for fold in folds:
        start, end, slot = lexicon.all_matches(table, fold.symbols).T
        cuts_so_far = np.cumsum(fold.known == CUT)
        whole = (fold.known[start] == CUT) & (fold.known[end] == CUT) & (cuts_so_far[end] - cuts_so_far[start] == 1)
        counts.append(
            np.stack([np.bincount(rows, minlength=len(table)) for rows in (slot, slot[whole])]).astype(np.int32)
        )
    listed = base & ((1 << lexicon.FACT_BITS) - 1) > lexicon.GOES_ON
    table &= ~np.uint32(use_bits)

    def marked(seen: Ints, whole: Ints) -> Array:
        use = np.select([whole * 5 >= seen * 4, whole * 5 >= seen], [lexicon.WHOLE, lexicon.MIXED], lexicon.SPLIT)
        result = table | (use * ((whole > 0) | (listed & (seen > 0))) << lexicon.USE_SHIFT).astype(np.uint32)
        result.flags.writeable = False
        return result

    total = sum(counts[1:], counts[0])
    return marked(*total), [
        replace(fold, lexicon=marked(*(total - own))) for fold, own in zip(folds, counts, strict=True)
    ]
