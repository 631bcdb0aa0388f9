"""Holds every method to the same promises: the summary fits, and no sentence comes without those that it needs."""

from collections.abc import Callable

import numpy as np

from gengine.errors import Unsatisfiable
from gengine.runtime.arrays import Bools
from gengine.summarization.problem import Problem
from gengine.summarization.units import size_of

Solver = Callable[[Problem], Bools]
_ROUNDS, _FEW_SENTENCES = 4, 40


def solved(problem: Problem, solve: Solver, value: Callable[[Bools], float]) -> Bools:
    """The method knows nothing of needs. Where it breaks one, try both cures: add what is needed, or do without."""
    found: list[Bools] = []
    for _ in range(_ROUNDS):
        # A method minds only one limit, and by sizes that are estimates.
        kept = problem.trimmed(solve(problem), problem.fits)
        if not (lacking := _lacking(problem, kept)):
            found.append(kept)
            break
        found += [_completed(problem, kept), _supported(problem, kept)]
        for sentence in lacking:
            problem.forbid(sentence)
    found = [kept for kept in found if kept.any()]
    return max(found, key=value) if found else _least(problem)


def topped_up(problem: Problem, kept: Bools) -> Bools:
    """A budget that holds all the content gets it all.

    And a long text's summary, with no main point or answer to stop at, uses half its budget, even if that adds little.
    """
    if problem.answers.scores.any():
        return kept
    content = _supported(problem, kept | ~problem.is_ruled_out[problem.sentence_of])
    if content.any() and problem.fits(content):
        return content
    if problem.point.any() or len(problem.documents) <= _FEW_SENTENCES:
        return kept
    worth = np.add.reduceat(problem.gains(kept), problem.starts[:-1])
    for sentence in np.argsort(-worth, kind="stable"):
        if 2 * problem.costs[kept].sum() >= problem.budget:
            break
        longer = kept | (problem.sentence_of == sentence)
        if not problem.is_ruled_out[sentence] and not _lacking(problem, longer) and problem.fits(longer):
            kept = longer
    return kept


def _lacking(problem: Problem, kept: Bools) -> list[int]:
    is_used = np.append(kept[problem.roots], False)
    used = np.flatnonzero(is_used).tolist()
    return [at for at in used if not is_used[problem.needs[at]].all() or (at == used[0] and problem.leans[at])]


def _supported(problem: Problem, kept: Bools) -> Bools:
    while lacking := _lacking(problem, kept):
        kept = kept & ~np.isin(problem.sentence_of, lacking)
    return kept


def _completed(problem: Problem, kept: Bools) -> Bools:
    """With what its sentences need, at the cost of the others."""
    bound = [at for sentence in _lacking(problem, kept) for at in problem.closure(sentence)]
    spared = np.isin(np.arange(len(kept)), problem.roots[bound])
    return _supported(problem, problem.trimmed(kept | np.isin(problem.sentence_of, bound), problem.fits, spared))


def _least(problem: Problem) -> Bools:
    """For when no sentence seemed worth its cost: the best that fits, with what it needs, and as whole as may be."""
    units, shortest = np.arange(len(problem.costs)), []
    options = []
    for group in map(problem.closure, np.flatnonzero(~problem.is_ruled_out).tolist()):
        if -1 in group or problem.leans[min(group)]:
            continue
        shortest.append(roots := np.isin(units, problem.roots[group]))
        options += [kept for kept in (np.isin(problem.sentence_of, group), roots) if problem.fits(kept)][:1]
    if options:
        return max(options, key=problem.value)
    sizes = min((size_of(problem.text(kept), problem.documents.language) for kept in shortest), key=sum, default=(0, 0))
    raise Unsatisfiable(f"nothing fits the budget; the shortest summary has {sizes[0]} words and {sizes[1]} characters")
