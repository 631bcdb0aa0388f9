"""Scores the user's own lines, and finds the constraints that they break."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any, overload
from unicodedata import normalize

import numpy as np

from gengine.errors import InputError
from gengine.generation.api import Scorers
from gengine.generation.constraints.assembly import Surroundings
from gengine.generation.constraints.sizes import Characters, Total, WordCount
from gengine.generation.constraints.wording import NearRepeats, holds
from gengine.generation.constraints.words import WordRule
from gengine.generation.poems import line_spec, rhyme_partners
from gengine.generation.request import Request
from gengine.generation.results import Line
from gengine.generation.spec import Spec, SpecLike, load_spec
from gengine.generation.spec.keys import Rhyme
from gengine.lm.english.grammar import TAG
from gengine.lm.english.printed import core, folded_words
from gengine.lm.english.traits import MAX_WORD_CHARACTERS
from gengine.lm.hypotheses.lines import Lines, Skeletons
from gengine.lm.pack.lexicon import Reading, Speller
from gengine.lm.pack.pack import load_pack
from gengine.lm.pack.store import ENGLISH
from gengine.lm.syntax.roles import cues_of, find_roles
from gengine.lm.syntax.word_trees import parse_words
from gengine.search.protocols import Constraint

MAX_SCORED_WORDS = 120
_MAX_PRONUNCIATIONS = 512
# These compare a line with the pattern that it grew from, and the user's line has none.
_NEED_A_PATTERN = dict.fromkeys(("frame", "kinship", "ties", "setting", "graft", "idiom", "shape", "novelty"), 0.0)


@overload
def score(spec: SpecLike, texts: str, *, scorers: Scorers = None, **keys: Any) -> Line: ...
@overload
def score(spec: SpecLike, texts: Iterable[str], *, scorers: Scorers = None, **keys: Any) -> list[Line]: ...
def score(spec: SpecLike, texts: str | Iterable[str], *, scorers: Scorers = None, **keys: Any) -> Line | list[Line]:
    """Each text's scores under a spec, and the hard constraints that it breaks. One text gives one result."""
    loaded = load_spec(spec, **keys)
    loaded = replace(loaded, weights=dict(loaded.weights) | _NEED_A_PATTERN)
    judge = _score_poem if loaded.lines else _score_line
    results = [
        judge(loaded, _checked(text), scorers)
        for text in (texts if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts])
    ]
    return results[0] if isinstance(texts, str) else results


def _checked(text: object) -> str:
    if not isinstance(text, str) or not core(text):
        raise InputError(f"cannot score {str(text)[:40]!r}: expected a line with at least one word")
    for line in text.splitlines():
        if len(line.split()) > MAX_SCORED_WORDS or max(map(len, line.split()), default=0) > MAX_WORD_CHARACTERS:
            raise InputError(f"a line may have {MAX_SCORED_WORDS} words, of {MAX_WORD_CHARACTERS} characters each")
    return normalize("NFC", text).strip()


def _score_poem(spec: Spec, text: str, scorers: Scorers) -> Line:
    texts = [line for line in text.splitlines() if core(line)]
    broken = [f"include: lacks {entry}" for entry in spec.include if not holds(text, entry)]
    broken += [f"lines: has {len(texts)}, not {len(spec.lines)}"] if len(texts) != len(spec.lines) else []
    lines = []
    for at, (own, line) in enumerate(zip(spec.lines, texts, strict=False)):
        rhymes = [Rhyme(folded_words(texts[other])[-1]) for other in rhyme_partners(spec, at) if other < at]
        given = "text" in own
        wanted = Spec(pack=spec.pack, weights=spec.weights) if given else line_spec(spec, own)
        wanted = replace(wanted, include=(*wanted.include, *(entry for entry in spec.include if holds(line, entry))))
        lines.append(_score_line(wanted, line, scorers, rhymes))
        broken += [f"{violation} (line {at + 1})" for violation in lines[-1].violations]
        broken += [f"text: differs from the spec (line {at + 1})"] if given and own["text"] != line.strip() else []
    return Line.mean(text, lines, violations=tuple(broken))


def _score_line(spec: Spec, text: str, scorers: Scorers, rhymes: Iterable[Rhyme] = ()) -> Line:
    from gengine.lm.parser.model import load_transition_parser

    trees = parse_words(load_transition_parser(ENGLISH), [text])
    words = [word for word in map(core, text.split()) if word]
    tags = [TAG[trees.entries[entry].split(" ")[1]] for entry in trees.entry]
    speller = Speller(load_pack(spec.pack), spec.pronounce, spec.placeholders)
    typed: list[Reading] = []
    variants = []
    for word, tag in zip(words, tags, strict=True):
        count = len(speller.pronunciations(word))
        # In a line of capitals, `TO` is first of all a word, and only then initials.
        variants.append(range(len(typed), len(typed) + count)[:: -1 if text.isupper() and len(word) == 2 else 1])
        typed += [speller.reading(word, tag)._replace(variant=variant) for variant in range(count)]
    request = Request(spec, scorers or {}, also_typed=typed, surroundings=Surroundings(tuple(rhymes)))

    # A row for each way to pronounce the line, since one way must meet all the sound constraints.
    rows = np.array(list(islice(product(*variants), _MAX_PRONUNCIATIONS))) + len(request.lexicon) - len(typed)
    skeletons = Skeletons.blank(np.full(len(rows), len(words)), np.tile(trees.mark, (len(rows), 1)))
    roles = find_roles(np.array(tags), cues_of(words), trees.head, trees.dependency)
    skeletons.heads[:], skeletons.relations[:] = roles.heads + np.arange(len(words)), roles.relations
    skeletons.usage[:] = roles.usage
    lines = skeletons.lines(rows)
    rules = [rule for rule in request.rules.of_spec if not isinstance(rule, Characters) and rule.name != "exclude"]
    failed = np.array([~rule.allows(lines) for rule in rules], dtype=bool).reshape(-1, len(rows))
    best = int(failed.sum(axis=0).argmin())
    line = lines.take(np.array([best]))
    broken = [
        f"{rule.name}: {_how(rule, line, request)}" for rule, fails in zip(rules, failed[:, best], strict=True) if fails
    ]
    request.scored_text = text
    raw = request.battery.begin(line).raw[0]
    return Line.of(text, request.battery, raw, violations=(*_text_violations(request, text, line), *broken))


def _text_violations(request: Request, text: str, line: Lines) -> Iterator[str]:
    spec = request.spec
    yield from (f"include: lacks {entry}" for entry in spec.include if not holds(text, entry))
    if excluded := request.rules.exclusion.found_in(text):
        yield f"exclude: has {excluded}"
    if NearRepeats(spec.unlike).nearly_repeats(text):
        yield "unlike: repeats one of those lines, or all but a word of it"
    # A placeholder is as wide as its sample.
    words = line.words[0].tolist()
    width = len(text) + sum(int(request.lexicon.trait("characters")[w]) - len(request.lexicon.text(w)) for w in words)
    if spec.characters and width not in spec.characters:
        yield f"characters: has {width}, needs {spec.characters}"


def _how(rule: Constraint[Lines], line: Lines, request: Request) -> str:
    if isinstance(rule, WordCount):
        return f"has {line.length[0]} words, needs {rule.size}"
    if isinstance(rule, Total):
        return f"has {rule.so_far(line)[0]} syllables, needs {rule.size}"
    if not isinstance(rule, WordRule):
        return "does not fit"
    words = line.words[0] if rule.position is None else line.word_at(rule.position)
    wrong = [request.lexicon.text(word) for word in words.tolist() if word and not rule.allowed[word]]
    place = "" if rule.position is None else f" at position {rule.position}"
    return f"has {', '.join(wrong) or 'no word'}{place}"
