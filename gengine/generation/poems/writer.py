"""Poems: one search a line, with the topic, the rhymes and the words already used carried along."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from statistics import mode
from typing import Any

from gengine.errors import GengineError, NotFound, Unsatisfiable
from gengine.generation.brief import Brief, brief_for
from gengine.generation.brief.brief import speller_for
from gengine.generation.brief.kinds import recognised
from gengine.generation.brief.prose import read_prose
from gengine.generation.brief.subject import subject_of
from gengine.generation.constraints import Rules, Surroundings
from gengine.generation.drafts.mending import Repair
from gengine.generation.drafts.repairing import mend_poem
from gengine.generation.drafts.source import notes_on
from gengine.generation.functions import Functions
from gengine.generation.poems.models import Model, models_for
from gengine.generation.results import Line
from gengine.generation.scoring import score_texts
from gengine.generation.spec import Spec
from gengine.generation.spec.keys import MAX_PROSE, Required, Rhyme
from gengine.generation.spec.poems import line_spec, rhyme_partners, rhyme_rivals
from gengine.generation.spec.template import ONE, SOME
from gengine.generation.spec.wording import holds
from gengine.generation.writer import PAGE, Writer
from gengine.lm.english.printed import folded_words
from gengine.lm.pack.lexicon import Speller
from gengine.scorers.generation.provenance import trust_in
from gengine.scorers.registry import PROVENANCE, SCORERS

_ATTEMPTS = 4
_CHOICES_PER_LINE, _LINES_TRIED, _MODELS_TRIED = 3, 4, 6
_REMEMBERED_LINES = 400


def _has_bound_ending(line: Spec) -> bool:
    return bool(
        line.rhyme or -1 in line.positions or (line.template and line.template.pieces[-1].text not in (ONE, SOME))
    )


def _is_quoted(line: Line) -> bool:
    return line.pattern == line.text


class PoemWriter:
    def __init__(self, spec: Spec, functions: Functions) -> None:
        self._spec, self._functions = spec, functions
        self._given = {at: line["text"] for at, line in enumerate(spec.lines) if "text" in line}
        self._open = {at: line_spec(spec, line) for at, line in enumerate(spec.lines) if "text" not in line}
        self._earlier: list[str] = []
        self.shortfall: str | None = None
        self.notes: list[str] = []
        self.weights: dict[str, float] = {}
        if not self._open:
            raise Unsatisfiable(
                "lines cannot be met: every line is given as text, so there is nothing to write", ["lines"]
            )
        told = " ".join(filter(None, [spec.about, *(text.rstrip(",;:") + "." for text in self._given.values())]))
        subject = subject_of(replace(spec, about=told[:MAX_PROSE]))
        self._refusal = subject.refusal() if subject.grave and not spec.sensitive else None
        if self._refusal and not spec.drafts:
            raise self._refusal
        self._rules: dict[int, Rules] = {}
        for at, line in self._open.items():
            same = (self._rules[other] for other in self._rules if self._open[other] == line)
            self._rules[at] = next(same, None) or self._check(line, f"line {at + 1}")
        owed = [entry for entry in spec.include if not any(holds(text, entry) for text in self._given.values())]
        self._homes = {entry: self._homes_of(entry) for entry in owed}

    def _check(self, line: Spec, name: str) -> Rules:
        try:
            writer = Writer(replace(line, sensitive=line.sensitive or bool(self._spec.drafts)), self._functions)
        except Unsatisfiable as error:
            raise Unsatisfiable(f"{name}: {error}", error.keys) from None
        self.weights |= writer.weights
        self.notes += [note for note in writer.notes if note not in self.notes]
        return writer.rules

    def _homes_of(self, entry: Required) -> list[int]:
        """The lines that have room for one of the poem's required entries."""
        homes, errors = [], []
        for at, line in self._open.items():
            try:
                self._check(replace(line, include=(*line.include, entry)), "in every line")
                homes.append(at)
            except Unsatisfiable as error:
                errors.append(error)
        if not homes:
            raise errors[0]
        return homes

    def pages(self) -> Iterator[list[Line]]:
        page = self._drafts()[: self._spec.count]
        written, failures = len(page), 0
        self._earlier += [line for poem in page for line in poem.text.splitlines()]
        reason: GengineError | None = self._refusal
        models = iter(self._models() if written < self._spec.count and not self._refusal else ())
        while written < self._spec.count and failures < _ATTEMPTS + written and not self._refusal:
            try:
                page.append(self._next_poem(written + failures, models))
                written += 1
            except NotFound as error:
                failures, reason = failures + 1, error
            if len(page) >= (1 if self._spec.neural else PAGE):
                yield sorted(page, key=lambda poem: -poem.score)
                page = []
        if not written:
            raise self._refusal or NotFound(f"no poem was found in this search: {reason}")
        yield sorted(page, key=lambda poem: -poem.score)
        if written < self._spec.count:
            self.shortfall = f"found {written} of {self._spec.count} poems: {reason}"

    def _drafts(self) -> list[Line]:
        """Poems go whole, so their drafts cannot be a source of lines."""
        spec = self._spec
        repairs: list[Repair] = []
        poems: dict[str, Line] = {}
        for draft in dict.fromkeys(spec.drafts):
            if sum(repair.ok and not repair.changes for repair in repairs) < spec.count:
                repairs.append(mend_poem(spec, draft, self._functions))
        self.notes += notes_on([repair for repair in repairs if not repair.ok])
        weight = spec.weights.get("draft", SCORERS["draft"].weight)
        for repair in sorted((repair for repair in repairs if repair.ok), key=lambda repair: bool(repair.changes)):
            (poem,), trust = (
                score_texts(spec, [repair.text], self._functions),
                trust_in(bool(repair.changes), repair.cost),
            )
            about: dict[str, Any] = {
                "source": "repair" if repair.changes else "draft",
                "draft": repair.draft,
                "seed": spec.seed,
            }
            about["weak"] = repair.weak
            shares, raw = poem.scores | {"draft": weight * trust}, poem.raw | {"draft": trust}
            poems.setdefault(poem.text, Line.summed(poem.text, shares, raw, changes=tuple(repair.changes), **about))
        return sorted(poems.values(), key=lambda poem: -poem.score)

    def _models(self) -> list[Model]:
        if self._spec.neural and not next(iter(self._rules.values())).screen.needs_a_pattern:
            return []
        return models_for(self._spec, self._brief, self._rules, self._given)

    @cached_property
    def _topic(self) -> tuple[str, ...]:
        """A poem is also about its required words, and follows on from its given lines."""
        spec, speller = self._spec, self._speller
        wanted = [wording.text for entry in spec.include for wording in entry.any if wording.text.islower()]
        given = [topic for text in self._given.values() for topic in read_prose(text, speller).topics[:1]]
        spelt = [word.lower() for word in spec.of if speller.pack.find(word) and not recognised(word.title())]
        # An acrostic of a name is in praise of that person.
        named = spelt or ["praise"] * bool(spec.of)
        return (*spec.topic, *wanted, *given[:4]) or (
            () if read_prose(spec.about or "", speller).topics else tuple(named)
        )

    @cached_property
    def _brief(self) -> Brief:
        return brief_for(replace(next(iter(self._open.values())), topic=self._topic))

    def _homes_in(self, model: Model | None, attempt: int) -> dict[Required, int]:
        homes: dict[Required, int] = {}
        for entry, places in self._homes.items():
            # With no model, each entry goes to the emptiest line, starting from a different one in each poem.
            turn = attempt % len(places)
            best = [at for at in model.homes_for(entry, self._brief) if at in places][:1] if model else []
            homes[entry] = min(best or places[turn:] + places[:turn], key=list(homes.values()).count)
        return homes

    def _next_poem(self, attempt: int, models: Iterator[Model]) -> Line:
        """After a whole poem of the bank, if one of the next few can take the spec's words."""
        for model in islice(models, _MODELS_TRIED):
            with suppress(NotFound):
                return self._poem(attempt, model)
        if next(iter(self._rules.values())).screen.subject.is_surely_a_harm and not self._spec.sensitive:
            raise NotFound("on a harm only a whole poem of the bank is safe to follow; give drafts, or use --chat")
        return self._poem(attempt, None)

    def _poem(self, attempt: int, model: Model | None) -> Line:
        texts, by_place, homes = dict(self._given), {}, self._homes_in(model, attempt)
        patterns = model.patterns if model else {}
        specs = {
            at: replace(spec, include=(*spec.include, *(entry for entry, home in homes.items() if home == at)))
            for at, spec in self._open.items()
        }
        # A model's lines go first, and then those whose ending is bound, so that their partners can rhyme with them.
        for at in sorted(self._open, key=lambda at: (at not in patterns, not _has_bound_ending(self._open[at]))):
            by_place[at] = self._line(specs[at], at, texts, attempt, patterns.get(at))
            texts[at] = by_place[at].text
        if model and len(patterns) == len(self._spec.lines) and all(map(_is_quoted, by_place.values())):
            at, by_place[at] = self._a_change(model, specs, texts, attempt)
            texts[at] = by_place[at].text
        lines = list(by_place.values())
        self._earlier = [*self._earlier, *(line.text for line in lines)][-_REMEMBERED_LINES:]
        # Each line was steered by those before it, so the whole is scored afresh, as `score` would score it.
        poem = score_texts(self._spec, ["\n".join(texts[at] for at in sorted(texts))], self._functions)[0]
        made = Line.mean("", lines)
        shares = poem.scores | {name: share for name, share in made.scores.items() if name in PROVENANCE}
        raw = {name: (made.raw | poem.raw)[name] for name in shares}
        # Lines from different poems seldom follow on, which only an acrostic can afford.
        follows = bool(self._spec.of) or (not self._given and all(line.raw.get("sequence") for line in lines))
        follows |= all(line.source == "neural" for line in lines[not self._given :])
        weak, source = any(line.weak for line in lines) or not follows, mode(line.source for line in lines)
        return Line.summed(poem.text, shares, raw, source=source, weak=weak, seed=self._spec.seed)

    def _a_change(self, model: Model, specs: dict[int, Spec], texts: dict[int, str], attempt: int) -> tuple[int, Line]:
        """No poem is delivered as the bank has it."""
        changes = []
        for at in model.easiest_to_change(self._brief)[:_LINES_TRIED]:
            with suppress(NotFound):
                others = {other: text for other, text in texts.items() if other != at}
                changes.append((at, self._line(specs[at], at, others, attempt, model.patterns[at], may_quote=False)))
        if not changes:
            raise NotFound("no word of the nearest poem could be changed")
        return max(changes, key=lambda change: change[1].provenance)

    def _rhymes(self, index: int, texts: dict[int, str]) -> tuple[Rhyme, ...]:
        rhyme = self._open[index].rhyme
        endings = (folded_words(texts[at])[-1] for at in rhyme_partners(self._spec, index) if at in texts)
        return tuple(Rhyme(word, rhyme.kind if rhyme else "perfect") for word in endings)

    def _line(
        self, spec: Spec, index: int, texts: dict[int, str], attempt: int, model: int | None, may_quote: bool = True
    ) -> Line:
        used = [word for text in texts.values() for word in self._content_words(text)]
        spec = replace(
            spec,
            topic=tuple(dict.fromkeys([*spec.topic, *self._topic])) or tuple(used[:4]),
            unlike=(*spec.unlike, *(self._earlier if model is None else ()), *texts.values()),
            count=_CHOICES_PER_LINE if model is None else 1,
            seed=(spec.seed + attempt * 1009 + index) % 2**63 if model is None else 0,
        )
        reserved = [word for entry in self._spec.include for word in self._content_words(str(entry))]
        rhymes = self._rhymes(index, texts)
        surroundings = Surroundings(
            rhymes,
            needs_rhymes=bool(rhyme_partners(self._spec, index)) and not rhymes and not spec.rhyme and model is None,
            spent=(*used, *reserved) if model is None else (),
            rival_endings=tuple(folded_words(texts[at])[-1] for at in rhyme_rivals(self._spec, index) if at in texts),
            is_in_a_poem=True,
            earlier=tuple(texts[at] for at in sorted(texts) if at < index),
            runs_on=spec.style == "verse" and index + 1 in self._open,
            may_quote=may_quote and spec.style == "verse" and len(self._spec.lines) > 1,
            model=model,
        )
        try:
            return next(Writer(spec, self._functions, surroundings).pages())[0]
        except Unsatisfiable as error:
            # Other lines would leave other choices, so this proves nothing about the poem.
            after = f", to rhyme with {' and '.join(rhyme.word for rhyme in rhymes)}" if rhymes else ""
            raise NotFound(f"no word fitted {' and '.join(error.keys)} in line {index + 1}{after}") from None

    @cached_property
    def _speller(self) -> Speller:
        return speller_for(self._spec)

    def _content_words(self, text: str) -> list[str]:
        content = self._speller.pack.content
        return [word for word in folded_words(text) if content[self._speller.readings(word)[0].lexeme]]
