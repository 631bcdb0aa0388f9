"""The public function of summarisation."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from gengine.errors import InputError, PackError, SpecError, Unsatisfiable
from gengine.lm.extractor import ExtractorWeights, load_extractor
from gengine.lm.store import PACKS
from gengine.search.arrays import Bools, Floats
from gengine.search.parallel import one_blas_thread
from gengine.settings.values import UNBOUNDED, at, choice, text, weights_of, whole
from gengine.summarization.documents import MAX_SENTENCE_CHARACTERS, Documents, Language
from gengine.summarization.english import English
from gengine.summarization.japanese import Japanese
from gengine.summarization.methods import coverage, query, reinforcement, subtree, svm
from gengine.summarization.problem import WEIGHTS, Problem, size_of

Solver = Callable[[Problem], Bools]
METHODS: dict[str, Solver] = {
    "coverage": coverage.solve,
    "subtree": subtree.solve,
    "query": query.solve,
    "rl": reinforcement.solve,
    "svm": svm.solve,
}
LANGUAGES = ("en", "ja")
MAX_CHARACTERS, MAX_BUDGET_WORDS, MAX_BUDGET_CHARACTERS = 20_000_000, 5_000, 30_000
_FEWEST_USUAL_WORDS, _MOST_USUAL_WORDS = 30, 100
_RETRIES = 3


@dataclass(frozen=True)
class Piece:
    text: str
    document: int
    """Counted from 0."""
    start: int
    end: int
    """`documents[document][start:end]` is the sentence that the piece is made from."""
    score: float
    """What the summary would lose without it."""

    @property
    def offsets(self) -> tuple[int, int]:
        return self.start, self.end


@dataclass(frozen=True)
class Summary:
    text: str
    pieces: list[Piece]
    method: str
    score: float
    scores: dict[str, float]
    """Each scorer's weighted share. The shares add up to `score`."""

    def __str__(self) -> str:
        return self.text


@one_blas_thread
def summarize(
    documents: str | Iterable[str],
    *,
    max_words: int | None = None,
    max_chars: int | None = None,
    query: str | None = None,
    method: str | None = None,
    extract_only: bool = False,
    lang: str = "en",
    score: Callable[[str], float] | None = None,
    weights: Mapping[str, float] | None = None,
    model: str | PathLike[str] | None = None,
) -> Summary:
    """A summary of one text or of several, within the budget, in source order. It is never empty.

    With no budget it takes about a third of the words, from 30 to 100. `extract_only` leaves sentences whole. `score`
    is any function of a whole summary, higher being better, for the method `rl`. If nothing fits, it raises
    `Unsatisfiable`.
    """
    with at("lang"):
        lang = choice(lang, LANGUAGES)
    with at("method"):
        method = choice(method or ("rl" if score else "svm" if lang == "ja" else "coverage"), METHODS)
    if score is not None and (method != "rl" or not callable(score)):
        raise SpecError("score is a function of the summary's text, and only the method rl takes one")
    posed = partial(pose, _texts(documents), max_words, max_chars, query, extract_only, lang, weights, model)
    solve = partial(reinforcement.solve, score=_checked(score)) if score else METHODS[method]
    try:
        kept = solved(problem := posed(), solve)
    except Unsatisfiable:
        kept = solved(problem := posed(tight=True), solve)
    shares, pieces = problem.shares(kept[None])[0], []
    for sentence, piece in problem.pieces(kept).items():
        number, loss = (
            problem.sentences[sentence],
            shares.sum() - problem.value(kept & (problem.sentence_of != sentence)),
        )
        _, start, end = problem.documents.sentences[number]
        pieces.append(Piece(piece, int(problem.documents.document[number]), start, end, float(loss)))
    scores = dict(zip(problem.battery.names, (shares + 0.0).tolist(), strict=True))
    return Summary(problem.text(kept), pieces, method, sum(scores.values()), scores)


def language_of(name: str, phrase_weights: Floats, tight: bool = False) -> Language:
    return Japanese(phrase_weights) if name == "ja" else English(tight)


def pose(
    documents: str | Iterable[str],
    max_words: int | None = None,
    max_chars: int | None = None,
    query: str | None = None,
    extract_only: bool = False,
    lang: str = "en",
    weights: Mapping[str, float] | None = None,
    model: str | PathLike[str] | None = None,
    tight: bool = False,
) -> Problem:
    with at("max_words"):
        words = UNBOUNDED if max_words is None else whole(max_words, 1, MAX_BUDGET_WORDS)
    with at("max_chars"):
        characters = UNBOUNDED if max_chars is None else whole(max_chars, 1, MAX_BUDGET_CHARACTERS)
    with at("weights"):
        own_weights = weights_of(weights or {}, WEIGHTS)
    with at("query"):
        query = text(query or "")
    learnt: ExtractorWeights = load_extractor(Path(model) if model else PACKS / f"extractor-{lang}")
    if learnt.language != [lang]:
        raise PackError(f"{model} is a model for {learnt.language[0]}, not for {lang}")
    read = Documents(_texts(documents), query, language_of(lang, learnt.phrases, tight))
    if not len(read.term) or not len(read.concepts.concept):
        raise InputError(
            f"there is nothing to summarise: no sentence of words, up to {MAX_SENTENCE_CHARACTERS:,} characters"
        )
    if words == characters == UNBOUNDED:
        words = max(min(len(read.term) // 3, _MOST_USUAL_WORDS), _FEWEST_USUAL_WORDS, int(read.lengths.min()))
    return Problem(read, learnt, np.array([words, characters]), own_weights, extract_only)


def solved(problem: Problem, solve: Solver) -> Bools:
    """Whatever the method, the result fits, is not empty, and opens on a sentence that stands alone if any does."""
    dangles, best = problem.documents.language.dangles, None
    for attempt in range(_RETRIES + 1):
        # A method minds only one limit, and by sizes that are estimates.
        kept = problem.trimmed(solve(problem), problem.fits)
        kept = kept if kept.any() else _least(problem)
        if not kept.any():
            break
        (first, opening), *_ = problem.pieces(kept).items()
        if not dangles(opening):
            return kept
        best = kept if best is None else best
        others = [at for at, source in enumerate(problem.texts) if dangles(source)] * (attempt == _RETRIES - 1)
        for sentence in (first, *others):
            problem.forbid(sentence)
    if best is None:
        sizes = min(
            (size_of(problem.text(root), problem.documents.language) for root in _roots_alone(problem)), key=sum
        )
        raise Unsatisfiable(
            f"nothing fits the budget; the shortest summary has {sizes[0]} words and {sizes[1]} characters"
        )
    return best


def _roots_alone(problem: Problem) -> Bools:
    return problem.roots[:, None] == np.arange(len(problem.costs))


def _least(problem: Problem) -> Bools:
    """For when no sentence seemed worth its cost: all of them if they fit, or else the best that does."""
    if problem.fits(everything := ~problem.forbidden[problem.sentence_of]):
        return everything
    options = [*(problem.sentence_of == np.arange(len(problem.trees))[:, None]), *_roots_alone(problem)]
    allowed = (
        kept for kept in options if not problem.forbidden[problem.sentence_of[kept.argmax()]] and problem.fits(kept)
    )
    return max(allowed, key=problem.value, default=np.zeros(len(problem.costs), dtype=bool))


def _checked(score: Callable[[str], float]) -> Callable[[str], float]:
    def checked(summary: str) -> float:
        if not isinstance(value := score(summary), int | float | np.number) or not isfinite(value):
            raise SpecError(f"score must return a finite number, not {value!r}")
        return float(value)

    return checked


def _texts(documents: Any) -> list[str]:
    texts: list[Any] = (
        list(documents) if isinstance(documents, Iterable) and not isinstance(documents, str | bytes) else [documents]
    )
    if odd := [entry for entry in texts if not isinstance(entry, str)]:
        raise InputError(f"expected a document as a string, not {type(odd[0]).__name__}")
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise InputError(f"the documents may have {MAX_CHARACTERS:,} characters in all")
    return texts
