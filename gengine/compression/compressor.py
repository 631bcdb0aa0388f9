"""Compresses many sentences in one search."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from gengine.compression.guards import Guards
from gengine.compression.measures import Measures, needs_more
from gengine.compression.outline import Outline, outline_of
from gengine.compression.printing import printed
from gengine.compression.space import Budget, CompressionSpace, Outlook
from gengine.compression.spec import FILLING, WEIGHTS, CompressionSpec
from gengine.lm.compressor.network import IS_ROOT, KEPT, load_compressor
from gengine.lm.pack import Pack, load_pack
from gengine.lm.printed import characters_in, folded_words
from gengine.lm.prunings import CHARACTERS, COLUMNS, WORDS, Forest, Prunings
from gengine.lm.text import token_texts
from gengine.lm.trees import Tree
from gengine.scorers.prunings import Neighbours, PruningFluency, UnitSum, WordGrid
from gengine.search import Battery, Scorer, Solutions, beam_search
from gengine.search.arrays import Floats, Ints
from gengine.search.parallel import one_blas_thread
from gengine.settings.values import UNBOUNDED

_BEAM = 6
_MOST_ROOTS = 4
# With no budget to meet, a clause this much less likely a root than the best, in nats, is not tried.
_UNLIKELY_ROOT = 4.0
# Punctuation is not counted until a line is printed. If all lines then overshoot, the search leaves more room.
_MARGINS = (0, 2, 5, 12, 40)
Respelling = Callable[[Outline], Mapping[int, str]]


@dataclass(frozen=True)
class Compression:
    text: str
    source: str
    offsets: list[tuple[int, int]]
    """Where each kept token lies in the source."""
    score: float = 0.0
    scores: dict[str, float] = field(default_factory=dict)
    """Each scorer's weighted share. The shares add up to `score`."""
    reason: str | None = None
    """Why nothing sound fits, if so. `text` is then the source."""
    alternatives: list["Compression"] = field(default_factory=list)
    """The next best, if `count` is above 1."""

    @property
    def ok(self) -> bool:
        return self.reason is None

    def __str__(self) -> str:
        return self.text


def unchanged(tree: Tree, reason: str | None = None) -> Compression:
    offsets = [(span.start, span.end) for span, is_word in zip(tree.spans, tree.is_word, strict=True) if is_word]
    return Compression(tree.text, tree.text, offsets, reason=reason)


class _Problem(NamedTuple):
    sentence: int
    outline: Outline
    respelled: Mapping[int, str]


@lru_cache(maxsize=4)
def verb_test(pack: Pack) -> Callable[[str], bool]:
    return lru_cache(maxsize=20_000)(partial(needs_more, pack))


class Compressor:
    """`respell` gives some words another form or none, and leaves off the closing mark, as a headline does."""

    def __init__(self, spec: CompressionSpec, respell: Respelling | None = None, filling: float = FILLING) -> None:
        self.spec, self._respell = spec, respell
        self._model, self._pack = load_compressor(spec.model), load_pack()
        self._weights = WEIGHTS | {"length": filling * spec.has_budget} | spec.weights
        self._weights["relevance"] *= bool(spec.query)

    @one_blas_thread
    def compress(self, trees: Sequence[Tree], limits: Sequence[tuple[int, int]] | None = None) -> list[Compression]:
        """`limits` replaces the spec's most words and characters, for each tree."""
        limits = limits or [self.spec.limits(tree.text) for tree in trees]
        found: list[list[Compression]] = [[] for _ in trees]
        waiting = []
        for at, (tree, limit) in enumerate(zip(trees, limits, strict=True)):
            fits = _fits(tree.text, limit)
            if (fits and self.spec.has_budget and not self._respell) or (fits and not any(tree.is_word)):
                found[at].append(unchanged(tree))
            if any(tree.is_word) and len(found[at]) < self.spec.count:
                waiting.append(at)
        measures = Measures(trees, self._model, self._pack)
        posed = {at: list(self._problems(measures, at)) for at in waiting}
        problems = list(chain.from_iterable(posed.values()))
        for margin in _MARGINS:
            if problems:
                ceilings = np.array([limits[problem.sentence] for problem in problems]) - [0, margin]
                problems = self._search(measures, problems, ceilings, limits, found)
        return [
            replace(best[0], alternatives=best[1:]) if best else self._last_resort(tree, posed.get(at, []), limits[at])
            for at, (tree, best) in enumerate(zip(trees, found, strict=True))
        ]

    def _problems(self, measures: Measures, at: int) -> Iterator[_Problem]:
        tree, odds = measures.trees[at], measures.log_odds[measures.starts[at] : measures.starts[at + 1]]
        guards, keep = Guards(tree, verb_test(self._pack), self.spec.guards), self._tokens_to_keep(tree, odds)
        own, *others = guards.roots()
        free = not (self.spec.has_budget or keep or self.spec.query or self.spec.count > 1)
        best = -np.inf
        for root in sorted(
            [own, *sorted(others, key=lambda root: -odds[root, IS_ROOT])[: _MOST_ROOTS - 1]],
            key=lambda root: -odds[root, IS_ROOT],
        ):
            if free and odds[root, IS_ROOT] < best - _UNLIKELY_ROOT:
                return
            if outline := outline_of(guards, root, keep, dangling=not self.spec.guards):
                best = max(best, odds[root, IS_ROOT])
                changes = self._respell(outline) if self._respell else {}
                yield _Problem(at, outline, {token: text for token, text in changes.items() if token not in keep})

    def _tokens_to_keep(self, tree: Tree, odds: Floats) -> list[int]:
        """For each entry that the sentence has, its place that is likeliest to stay, with its capitals if any."""
        keep: list[int] = []
        for entry in self.spec.keep:
            typed = token_texts(entry)
            words, size = token_texts(entry.lower().replace("’", "'")), len(typed)
            places = [at for at in range(len(tree)) if tree.words[at : at + size] == words]
            exact = [at for at in places if [span.text for span in tree.spans[at : at + size]] == typed]
            if (start := max(exact or places, key=lambda at: odds[at, KEPT], default=None)) is not None:
                keep += [at for at in range(start, start + size) if tree.is_word[at]]
        return keep

    def _search(
        self,
        measures: Measures,
        problems: list[_Problem],
        ceilings: Ints,
        limits: Sequence[tuple[int, int]],
        found: list[list[Compression]],
    ) -> list[_Problem]:
        """Add to `found`, and return the problems whose every line overshot."""
        sentences = np.array([problem.sentence for problem in problems])
        _, outlines, respelled = zip(*problems, strict=True)
        solutions = self._solve(*measures.forest(outlines, sentences, respelled, self.spec.query), ceilings)
        groups, names = solutions.batch.group.tolist(), solutions.names[:-1]
        for row in np.argsort(-solutions.scores, kind="stable").tolist():
            sentence, outline, changes = problems[groups[row]]
            if len(found[sentence]) < self.spec.count:
                stays = [*solutions.batch.kept[row].tolist(), False]
                kept = [at for at, unit in enumerate(outline.unit_of) if stays[unit]]
                text = printed(outline, kept, changes, closed=not self._respell)
                if _fits(text, limits[sentence]) and all(text != other.text for other in found[sentence]):
                    shares = dict(zip(names, (solutions.shares[row] + 0.0).tolist(), strict=False))
                    offsets = [outline.tree.spans[at][1:] for at in kept if changes.get(at) != ""]
                    found[sentence].append(Compression(text, outline.tree.text, offsets, sum(shares.values()), shares))
        return [problems[group] for group in sorted(set(groups)) if not found[problems[group].sentence]]

    def _solve(self, forest: Forest, grid: WordGrid, ceilings: Ints) -> Solutions[Prunings]:
        columns = {"length" if name == "words" else name: at for at, name in enumerate(COLUMNS)}
        whole = np.add.reduceat(forest.values, forest.starts[:-1]).astype(int)
        budgets = [
            Budget(name, column, np.minimum(ceilings[:, column], whole[:, column]))
            for name, column in (("max_words", WORDS), ("max_chars", CHARACTERS))
            if ceilings[:, column].min() < UNBOUNDED // 2
        ]
        weights = np.array([self._weights.get(name, 0) for name in columns])
        scorers: dict[str, Scorer[Prunings]] = {name: UnitSum(at) for name, at in columns.items() if name in WEIGHTS}
        scorers |= {"neighbours": Neighbours(forest, grid), "fluency": PruningFluency(forest, grid, self._pack)}
        # Of two budgets, the outlook minds the one that is tighter for ordinary words.
        tighter = (
            budgets[-1 if (self.spec.max_chars or UNBOUNDED) < 6 * (self.spec.max_words or UNBOUNDED) else 0]
            if budgets
            else None
        )
        scorers["outlook"] = Outlook(forest, weights, tighter)
        battery = Battery(scorers, self._weights)
        return beam_search(CompressionSpace(forest), battery, budgets, width=_BEAM + 2 * (self.spec.count - 1))

    def _last_resort(self, tree: Tree, problems: list[_Problem], limit: tuple[int, int]) -> Compression:
        """The least that the guards allow, if that fits; else the source, with the reason."""
        options = []
        for _, outline, changes in problems:
            kept = [at for at, unit in enumerate(outline.unit_of) if unit == len(outline.tops) - 1]
            text = printed(outline, kept, changes, closed=not self._respell)
            options.append(Compression(text, tree.text, [tree.spans[at][1:] for at in kept]))
        least = min(
            options, key=lambda option: (not _fits(option.text, limit), len(option.text)), default=unchanged(tree)
        )
        if _fits(least.text, limit):
            return least
        sizes = zip(
            limit, (len(folded_words(least.text)), characters_in(least.text)), ("words", "characters"), strict=True
        )
        most, size, what = next(entry for entry in sizes if entry[1] > entry[0])
        return unchanged(tree, f"nothing sound fits in {most} {what}; the shortest version has {size}")


def _fits(text: str, limit: tuple[int, int]) -> bool:
    return (limit[0] == UNBOUNDED or len(folded_words(text)) <= limit[0]) and characters_in(text) <= limit[1]
