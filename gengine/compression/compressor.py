"""Compresses many sentences in one search."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from gengine.compression.guards.guards import Guards
from gengine.compression.keeping import notes_on, tokens_to_keep
from gengine.compression.measures import Measures
from gengine.compression.outline import Outline, outline_of
from gengine.compression.printing import printed
from gengine.compression.space import Budget, CompressionSpace, FutureGain
from gengine.compression.spec import FILLING, WEIGHTS, CompressionSpec
from gengine.lm.compressor.network import IS_ROOT, KEPT_WITH_HEAD, load_compressor
from gengine.lm.english.printed import characters_in, folded_words
from gengine.lm.hypotheses.prunings import CHARACTERS, COLUMNS, WORDS, Forest, Prunings
from gengine.lm.pack.pack import load_pack
from gengine.lm.syntax.trees import Tree
from gengine.runtime.arrays import Floats, Ints, best_per_group
from gengine.runtime.parallel import one_blas_thread
from gengine.scorers.compression import Neighbours, PruningFluency, UnitSum, WordGrid
from gengine.search import Battery, Scorer, Solutions, beam_search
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
    shortest: str | None = None
    """The shortest sound version, if even that does not fit."""
    notes: list[str] = field(default_factory=list)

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


class Compressor:
    """`respell` makes a headline: one sentence, with no closing mark, and some words in another form or none."""

    def __init__(self, spec: CompressionSpec, respell: Respelling | None = None, filling: float = FILLING) -> None:
        self.spec, self._respell = spec, respell
        self._model, self._pack = load_compressor(spec.model), load_pack()
        self._weights = WEIGHTS | {"length": filling if spec.has_budget else 0.0} | spec.weights
        if not spec.query:
            self._weights["relevance"] = 0.0

    @one_blas_thread
    def compress(self, trees: Sequence[Tree], limits: Sequence[tuple[int, int]] | None = None) -> list[Compression]:
        """`limits` replaces the spec's most words and characters, for each tree."""
        limits = limits or [self.spec.limits(tree.text) for tree in trees]
        found: list[list[Compression]] = [[] for _ in trees]
        waiting = []
        for at, (tree, limit) in enumerate(zip(trees, limits, strict=True)):
            if _fits(tree.text, limit) and ((self.spec.has_budget and not self._respell) or not any(tree.is_word)):
                found[at].append(unchanged(tree))
            if any(tree.is_word) and len(found[at]) < self.spec.count:
                waiting.append(at)
        measures = Measures(trees, self._model, self._pack)
        posed = {at: list(self._problems(measures, at)) for at in waiting}
        problems = list(chain.from_iterable(posed.values()))
        for margin in _MARGINS:
            if problems:
                openings = [_size(problem.outline.tree.opening) for problem in problems]
                ceilings = np.array([limits[problem.sentence] for problem in problems]) - openings - [0, margin]
                ceilings = ceilings.clip(min=0)
                problems = self._search(measures, problems, ceilings, limits, found)
        results = (
            replace(best[0], alternatives=best[1:]) if best else self._last_resort(tree, posed.get(at, []), limits[at])
            for at, (tree, best) in enumerate(zip(trees, found, strict=True))
        )
        if not self.spec.keep:
            return list(results)
        return [
            replace(result, notes=notes_on(self.spec.keep, tree)) for result, tree in zip(results, trees, strict=True)
        ]

    def _problems(self, measures: Measures, at: int) -> Iterator[_Problem]:
        tree, odds = measures.trees[at], measures.odds_of(at)
        guards = Guards(tree, odds[:, KEPT_WITH_HEAD].tolist(), self.spec.guards)
        keep = tokens_to_keep(self.spec.keep, tree, odds)
        others = [root for root, _ in tree.sentences if root != guards.main]
        if self._respell and not guards.main_stands_alone:
            return
        # With no budget to meet, a text keeps each of its sentences.
        whole = [] if self._respell or self.spec.has_budget else others
        free = not (self.spec.has_budget or keep or self.spec.query or self.spec.count > 1)
        own, *lifted = guards.roots()
        lifted = sorted(lifted, key=lambda root: -odds[root.clause, IS_ROOT])[: _MOST_ROOTS - 1]
        best = -np.inf
        for root in sorted([own, *lifted], key=lambda root: -odds[root.clause, IS_ROOT]):
            if free and odds[root.clause, IS_ROOT] < best - _UNLIKELY_ROOT:
                return
            if outline := outline_of(guards, root, keep + whole, others if self._respell else ()):
                best = max(best, odds[root.clause, IS_ROOT])
                changes = self._respell(outline) if self._respell else {}
                yield _Problem(at, outline, {token: text for token, text in changes.items() if token not in keep})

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
        groups, names = solutions.batch.group.tolist(), solutions.names
        for row in np.argsort(-solutions.scores, kind="stable").tolist():
            sentence, outline, changes = problems[groups[row]]
            if len(found[sentence]) < self.spec.count:
                stays = [*solutions.batch.kept[row].tolist(), False]
                kept = [at for at, unit in enumerate(outline.unit_of) if stays[unit]]
                text = printed(outline, kept, changes, closed=not self._respell)
                if _fits(text, limits[sentence]) and all(text != other.text for other in found[sentence]):
                    shares = dict(zip(names, (solutions.shares[row] + 0.0).tolist(), strict=True))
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
        scorers |= {"neighbours": Neighbours(grid), "fluency": PruningFluency(grid, self._pack)}
        # Of two budgets, the future gain minds the one that is tighter for ordinary words.
        by_characters = (self.spec.max_chars or UNBOUNDED) < 6 * (self.spec.max_words or UNBOUNDED)
        tighter = budgets[-1 if by_characters else 0] if budgets else None
        battery = Battery(scorers, self._weights).guided({"future": FutureGain(forest, weights, tighter)})
        width = _BEAM + 2 * (self.spec.count - 1)

        def finalists(batch: Prunings, scores: Floats) -> Ints:
            return best_per_group(batch.group, scores, 2 * width)

        return beam_search(CompressionSpace(forest), battery, budgets, width=width, finalists=finalists)

    def _last_resort(self, tree: Tree, problems: list[_Problem], limit: tuple[int, int]) -> Compression:
        """The least that the guards allow, if that fits; else the source, with the reason."""
        options = []
        for _, outline, changes in problems:
            kept = [at for at, unit in enumerate(outline.unit_of) if unit == len(outline.tops) - 1]
            text = printed(outline, kept, changes, closed=not self._respell)
            options.append(Compression(text, tree.text, [tree.spans[at][1:] for at in kept]))
        if self._respell and len(tree.sentences) > 1 and not options:
            holding = " and hold all of keep" if self.spec.keep else ""
            return unchanged(tree, f"no one sentence of this text can stand for it{holding}, so it has no headline")
        least = min(
            options, key=lambda option: (not _fits(option.text, limit), len(option.text)), default=unchanged(tree)
        )
        if _fits(least.text, limit):
            return least
        sizes = zip(limit, _size(least.text), ("words", "characters"), strict=True)
        most, size, what = next(entry for entry in sizes if entry[1] > entry[0])
        version = ", since no word can safely go" if least.text == tree.text.strip() else f": {least.text}"
        reason = f"nothing sound fits in {most} {what}; the shortest version has {size}{version}"
        return replace(unchanged(tree, reason), shortest=least.text)


def _size(text: str) -> tuple[int, int]:
    return len(folded_words(text)), characters_in(text)


def _fits(text: str, limit: tuple[int, int]) -> bool:
    return (limit[0] == UNBOUNDED or len(folded_words(text)) <= limit[0]) and characters_in(text) <= limit[1]
