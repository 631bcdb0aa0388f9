"""Scores the user's own lines, and finds the constraints that they break."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, product
from typing import Any, overload
from unicodedata import normalize

import numpy as np

from gengine.errors import InputError
from gengine.generation.battery import Functions, LineBattery
from gengine.generation.brief import Brief, Printer, brief_for
from gengine.generation.brief.brief import speller_for
from gengine.generation.constraints import ALONE, Rules, Surroundings, rules_for
from gengine.generation.results import Line
from gengine.generation.spec import Spec, SpecLike, load_spec
from gengine.generation.spec.keys import Rhyme
from gengine.generation.spec.poems import line_spec, rhyme_partners
from gengine.generation.spec.wording import NearRepeats, holds
from gengine.lm.english.printed import core, folded_words
from gengine.lm.english.traits import MAX_WORD_CHARACTERS
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.lexicon import Reading
from gengine.lm.syntax.word_trees import words_and_marks
from gengine.runtime.parallel import chunked, one_blas_thread
from gengine.scorers.registry import PROVENANCE

MAX_SCORED_WORDS = 120
_MAX_PRONUNCIATIONS = 512
_LINES_AT_ONCE = 200


@overload
def score(spec: SpecLike, texts: str, *, scorers: Functions | None = None, **keys: Any) -> Line: ...
@overload
def score(spec: SpecLike, texts: Iterable[str], *, scorers: Functions | None = None, **keys: Any) -> list[Line]: ...
def score(
    spec: SpecLike, texts: str | Iterable[str], *, scorers: Functions | None = None, **keys: Any
) -> Line | list[Line]:
    """Each text's scores under a spec, and the hard constraints that it breaks. One text gives one result."""
    loaded, functions = load_spec(spec, **keys), scorers or {}
    checked = map(_checked, texts if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts])
    if loaded.lines:
        results = [score_poem(loaded, text, functions) for text in checked]
    else:
        results = [line for some in chunked(checked, _LINES_AT_ONCE) for line in _score_lines(loaded, some, functions)]
    return results[0] if isinstance(texts, str) else results


def _checked(text: object) -> str:
    if not isinstance(text, str) or not core(text):
        raise InputError(f"cannot score {str(text)[:40]!r}: expected a line with at least one word")
    for line in text.splitlines():
        if len(line.split()) > MAX_SCORED_WORDS or max(map(len, line.split()), default=0) > MAX_WORD_CHARACTERS:
            raise InputError(f"a line may have {MAX_SCORED_WORDS} words, of {MAX_WORD_CHARACTERS} characters each")
    return normalize("NFC", text).strip()


def score_poem(spec: Spec, text: str, functions: Functions) -> Line:
    texts = [line for line in text.splitlines() if core(line)]
    broken = [f"include: lacks {entry}" for entry in spec.include if not holds(text, entry)]
    if len(texts) != len(spec.lines):
        broken.append(f"lines: has {len(texts)}, not {len(spec.lines)}")
    lines = []
    for at, (own, line) in enumerate(zip(spec.lines, texts, strict=False)):
        rhymes = tuple(Rhyme(folded_words(texts[other])[-1]) for other in rhyme_partners(spec, at) if other < at)
        wanted = Spec(pack=spec.pack, weights=spec.weights) if "text" in own else line_spec(spec, own)
        wanted = replace(wanted, include=(*wanted.include, *(entry for entry in spec.include if holds(line, entry))))
        lines += _score_lines(wanted, [line], functions, Surroundings(rhymes))
        broken += [f"{violation} (line {at + 1})" for violation in lines[-1].violations]
        if own.get("text", line.strip()) != line.strip():
            broken.append(f"text: differs from the spec (line {at + 1})")
    return Line.mean(text, lines, violations=tuple(broken))


@one_blas_thread
def _score_lines(
    spec: Spec, texts: Sequence[str], functions: Functions, surroundings: Surroundings = ALONE
) -> list[Line]:
    speller, split = speller_for(spec), [words_and_marks(text) for text in texts]
    typed: list[Reading] = []
    pronunciations: dict[str, range] = {}
    for word in dict.fromkeys(chain.from_iterable(words for words, _ in split)):
        (usual, *others), count = speller.readings(word), len(speller.pronunciations(word))
        pronunciations[word] = range(len(typed), len(typed) + count)
        typed += [usual._replace(variant=variant) for variant in range(count)] + others
    brief = brief_for(replace(spec, weights=dict(spec.weights) | dict.fromkeys(PROVENANCE, 0.0)), typed)
    printer = Printer.of(brief)
    battery, rules = LineBattery(brief, printer, functions), rules_for(brief, printer, surroundings)
    parsed, unlike = battery.parser.parse(texts), NearRepeats(spec.unlike)
    raw = np.column_stack([scorer.score(parsed) for scorer in battery.scorers.values()] or [np.zeros((len(texts), 0))])

    results = []
    for text, values, (words, marks) in zip(texts, raw, split, strict=True):
        # In a line of capitals, `TO` is first of all a word, and only then initials.
        ways = [pronunciations[word][:: -1 if text.isupper() and len(word) == 2 else 1] for word in words]
        # A row for each way to pronounce the line, since one way must meet all the sound constraints.
        rows = np.array(list(islice(product(*ways), _MAX_PRONUNCIATIONS))) + len(brief.lexicon) - len(typed)
        zeros = np.zeros(len(rows), dtype=int)
        lines = Lines(zeros, rows, np.tile(marks, (len(rows), 1)), zeros + len(words), zeros)
        violations = tuple(_violations(brief, rules, unlike, text, lines))
        results.append(Line.of(text, battery, values, violations=violations))
    return results


def _violations(brief: Brief, rules: Rules, unlike: NearRepeats, text: str, ways: Lines) -> Iterator[str]:
    spec, lexicon = brief.spec, brief.lexicon
    yield from (f"include: lacks {entry}" for entry in spec.include if not holds(text, entry))
    if excluded := rules.exclusion.found_in(text):
        yield f"exclude: has {excluded}"
    if unlike.nearly_repeats(text):
        yield "unlike: repeats one of those lines, or all but a word of it"
    # A placeholder is as wide as its sample.
    width = len(text) + sum(int(lexicon.trait("characters")[word]) - len(lexicon.text(word)) for word in ways.words[0])
    if spec.characters and width not in spec.characters:
        yield f"characters: has {width}, needs {spec.characters}"
    others = [rule for rule in rules.of_spec if rule.name not in ("characters", "exclude")]
    failed = np.array([~rule.allows(ways) for rule in others], dtype=bool).reshape(-1, len(ways))
    best = failed.sum(axis=0).argmin(keepdims=True)
    for rule, fails in zip(others, failed[:, best[0]], strict=True):
        if fails:
            yield f"{rule.name}: {rule.fault(ways.take(best), lexicon)}"
