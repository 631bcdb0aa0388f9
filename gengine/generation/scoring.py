"""Scores the user's own lines, and finds the constraints that they break."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, overload

import numpy as np

from gengine.errors import InputError
from gengine.generation.battery import LineBattery
from gengine.generation.brief import Printer, brief_for
from gengine.generation.constraints import ALONE, Checker, Surroundings, rules_for
from gengine.generation.functions import Functions, Scorers, with_functions
from gengine.generation.results import Line
from gengine.generation.spec import Spec, SpecLike
from gengine.generation.spec.keys import Rhyme, draft
from gengine.generation.spec.poems import line_spec, rhyme_partners
from gengine.generation.spec.wording import holds
from gengine.lm.english.printed import core, folded_words
from gengine.runtime.parallel import chunked, one_blas_thread
from gengine.scorers.registry import PROVENANCE
from gengine.settings.values import BadValue

LINES_AT_ONCE = 200


@overload
def score(spec: SpecLike, texts: str, *, scorers: Scorers = None, **keys: Any) -> Line: ...
@overload
def score(spec: SpecLike, texts: Iterable[str], *, scorers: Scorers = None, **keys: Any) -> list[Line]: ...
def score(spec: SpecLike, texts: str | Iterable[str], *, scorers: Scorers = None, **keys: Any) -> Line | list[Line]:
    """Each text's scores under a spec, and the hard constraints that it breaks. One text gives one result."""
    loaded, functions = with_functions(spec, scorers, keys)
    results = score_texts(loaded, checked_texts(texts, "score"), functions)
    return results[0] if isinstance(texts, str) else results


def checked_texts(texts: object, verb: str) -> Iterator[str]:
    for text in texts if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]:
        try:
            yield draft(text)
        except BadValue as error:
            raise InputError(f"cannot {verb} {str(text)[:40]!r}: {error}") from None


def score_texts(spec: Spec, texts: Iterable[str], functions: Functions) -> list[Line]:
    if spec.lines:
        return [_score_poem(spec, text, functions) for text in texts]
    return [line for some in chunked(texts, LINES_AT_ONCE) for line in _score_lines(spec, some, functions)]


def lines_of_poem(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if core(line)]


def demands_on(poem: Spec, texts: Sequence[str], at: int) -> tuple[Spec, Surroundings]:
    """What a poem asks of one of its lines: its own keys, the outer entries that it holds, and the earlier rhymes."""
    own = poem.lines[at]
    spec = Spec(pack=poem.pack, weights=poem.weights) if "text" in own else line_spec(poem, own)
    held = [entry for entry in poem.include if holds(texts[at], entry)]
    rhymes = tuple(Rhyme(folded_words(texts[other])[-1]) for other in rhyme_partners(poem, at) if other < at)
    return replace(spec, include=(*spec.include, *held)), Surroundings(rhymes, earlier=tuple(texts[:at]))


def _score_poem(spec: Spec, text: str, functions: Functions) -> Line:
    texts, lines = lines_of_poem(text), []
    broken = [f"include: lacks {entry}" for entry in spec.include if not holds(text, entry)]
    if len(texts) != len(spec.lines):
        broken.append(f"lines: has {len(texts)}, not {len(spec.lines)}")
    for at, (own, line) in enumerate(zip(spec.lines, texts, strict=False)):
        wanted, surroundings = demands_on(spec, texts, at)
        lines += _score_lines(wanted, [line], functions, surroundings)
        broken += [f"{violation} (line {at + 1})" for violation in lines[-1].violations]
        if own.get("text", line) != line:
            broken.append(f"text: differs from the spec (line {at + 1})")
    return Line.mean(text, lines, violations=tuple(broken))


@one_blas_thread
def _score_lines(
    spec: Spec, texts: Sequence[str], functions: Functions, surroundings: Surroundings = ALONE
) -> list[Line]:
    weights = dict(spec.weights) | dict.fromkeys(PROVENANCE, 0.0)
    brief = brief_for(replace(spec, drafts=(), weights=weights), texts, surroundings.earlier)
    printer = Printer.of(brief)
    battery = LineBattery(brief, printer, functions.scorers)
    checker = Checker(brief, rules_for(brief, printer, functions, surroundings))
    raw = battery.finish(battery.parser.parse(texts), np.zeros((len(texts), len(battery.names))))
    return [
        Line.of(text, battery, values, violations=tuple(checker.violations(text)))
        for text, values in zip(texts, raw, strict=True)
    ]
