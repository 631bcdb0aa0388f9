"""The public function of summarisation."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from gengine.errors import InputError, PackError, SpecError, Unsatisfiable
from gengine.lm.english.language import check_english
from gengine.lm.models.extractor import load_extractor, load_roles, shipped_roles
from gengine.lm.pack.store import PACKS
from gengine.runtime.arrays import Bools, Floats
from gengine.runtime.parallel import one_blas_thread
from gengine.settings.values import UNBOUNDED, at, choice, text, weights_of, whole
from gengine.summarization.documents import MAX_SENTENCE_CHARACTERS, Documents, Language
from gengine.summarization.english import English
from gengine.summarization.japanese import Japanese
from gengine.summarization.methods import coverage, query, reinforcement, subtree, svm
from gengine.summarization.problem import WEIGHTS, WORDS, Models, Problem
from gengine.summarization.promises import Solver, solved, topped_up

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
_TELLING_CHARACTERS, _LIKELY = 300, 0.5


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
    notes: list[str] = field(default_factory=list)
    """What the reader should know: that the text does not cover the query, or that its main point did not fit."""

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
        kept = solved(problem := posed(), solve, _judge(problem, score))
    except Unsatisfiable:
        kept = solved(problem := posed(last_resort=True), solve, _judge(problem, score))
    kept = kept if score else topped_up(problem, kept)
    scores = dict(zip(problem.battery.names, (problem.shares(kept[None])[0] + 0.0).tolist(), strict=True))
    total = sum(scores.values())
    return Summary(problem.text(kept), _pieces(problem, kept), method, total, scores, _notes(problem, kept))


def language_of(name: str, phrase_weights: Floats) -> Language:
    return Japanese(phrase_weights) if name == "ja" else English()


def pose(
    documents: str | Iterable[str],
    max_words: int | None = None,
    max_chars: int | None = None,
    query: str | None = None,
    extract_only: bool = False,
    lang: str = "en",
    weights: Mapping[str, float] | None = None,
    model: str | PathLike[str] | None = None,
    last_resort: bool = False,
) -> Problem:
    with at("max_words"):
        words = UNBOUNDED if max_words is None else whole(max_words, 1, MAX_BUDGET_WORDS)
    with at("max_chars"):
        characters = UNBOUNDED if max_chars is None else whole(max_chars, 1, MAX_BUDGET_CHARACTERS)
    with at("weights"):
        own_weights = weights_of(weights or {}, WEIGHTS)
    with at("query"):
        query = text(query or "")
    models, texts = _models(Path(model) if model else PACKS / f"extractor-{lang}", lang), _texts(documents)
    if lang == "en":
        _check_english(texts)
    read = Documents(texts, query, language_of(lang, models.extractor.phrases))
    if not len(read.term) or not len(read.concepts.concept):
        raise InputError(
            f"there is nothing to summarise: the text is empty, or has no sentence under {MAX_SENTENCE_CHARACTERS:,} "
            "characters"
        )
    if words == characters == UNBOUNDED:
        words = max(min(len(read.term) // 3, _MOST_USUAL_WORDS), _FEWEST_USUAL_WORDS, int(read.lengths.min()))
    return Problem(read, models, np.array([words, characters]), own_weights, extract_only, last_resort)


def _models(folder: Path, lang: str) -> Models:
    extractor = load_extractor(folder)
    if extractor.language != [lang]:
        raise PackError(f"{folder} is a model for {extractor.language[0]}, not for {lang}")
    roles = load_roles(folder)
    return Models(extractor, roles or (shipped_roles() if lang == "en" else None), knows_the_point=roles is not None)


def _check_english(texts: list[str]) -> None:
    """Short documents, such as reviews, are too short to tell apart, and one odd one does no harm."""
    try:
        check_english("\n".join(document[:_TELLING_CHARACTERS] for document in texts))
        for document in texts:
            if len(document) > _TELLING_CHARACTERS:
                check_english(document)
    except InputError as error:
        raise InputError(f"{error}; the other language of summaries is Japanese (lang ja)") from None


def _pieces(problem: Problem, kept: Bools) -> list[Piece]:
    pieces, value = [], problem.value(kept)
    for sentence, piece in problem.pieces(kept).items():
        source, document = problem.sources[sentence], int(problem.documents.document[problem.sentences[sentence]])
        loss = value - problem.value(kept & (problem.sentence_of != sentence))
        pieces.append(Piece(piece, document, source.start, source.end, loss))
    return pieces


def _notes(problem: Problem, kept: Bools) -> list[str]:
    notes, main = [], int(problem.point.argmax())
    if not problem.answers.is_covered:
        notes.append("the text does not seem to cover the query, so this is a general summary")
    least, unit = problem.least_size(main), "words" if problem.measure == WORDS else "characters"
    if problem.point[main] > _LIKELY and not kept[problem.roots[main]] and problem.budget < least < np.inf:
        notes.append(f"what seems to be the main point does not fit: it needs about {least:.0f} {unit}")
    return notes


def _judge(problem: Problem, score: Callable[[str], float] | None) -> Callable[[Bools], float]:
    return (lambda kept: _checked(score)(problem.text(kept))) if score else problem.value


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
