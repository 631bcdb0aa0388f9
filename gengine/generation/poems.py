"""Poems: one search a line, with the topic, the rhymes and the words already used carried along."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from statistics import mode

from gengine.errors import NotFound, Unsatisfiable
from gengine.generation.brief.brief import speller_for
from gengine.generation.constraints.assembly import Surroundings
from gengine.generation.drafts.mending import Repair
from gengine.generation.drafts.repairing import mend_poem
from gengine.generation.drafts.source import notes_on
from gengine.generation.functions import Functions
from gengine.generation.results import Line
from gengine.generation.scoring import score_texts
from gengine.generation.spec import Spec
from gengine.generation.spec.keys import Required, Rhyme
from gengine.generation.spec.poems import line_spec, rhyme_partners
from gengine.generation.spec.template import ONE, SOME
from gengine.generation.spec.wording import holds
from gengine.generation.writer import PAGE, Writer
from gengine.lm.english.printed import folded_words
from gengine.lm.pack.lexicon import Speller
from gengine.scorers.generation.provenance import trust_in
from gengine.scorers.registry import PROVENANCE, SCORERS

_ATTEMPTS = 4
_CHOICES_PER_LINE = 3
_REMEMBERED_LINES = 400


def _has_bound_ending(line: Spec) -> bool:
    return bool(
        line.rhyme or -1 in line.positions or (line.template and line.template.pieces[-1].text not in (ONE, SOME))
    )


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
        for at, line in self._open.items():
            self._check(line, f"line {at + 1}")
        owed = [entry for entry in spec.include if not any(holds(text, entry) for text in self._given.values())]
        self._homes = {entry: self._homes_of(entry) for entry in owed}

    def _check(self, line: Spec, name: str) -> None:
        try:
            writer = Writer(line, self._functions)
        except Unsatisfiable as error:
            raise Unsatisfiable(f"{name}: {error}", error.keys) from None
        self.weights |= writer.weights
        self.notes += [note for note in writer.notes if note not in self.notes]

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
        while written < self._spec.count and failures < _ATTEMPTS + written:
            try:
                page.append(self._poem(written + failures))
                written += 1
            except NotFound as error:
                failures, reason = failures + 1, error
            if len(page) >= PAGE:
                yield sorted(page, key=lambda poem: -poem.score)
                page = []
        if not written:
            raise NotFound(f"no poem was found in this search: {reason}")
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
            about = {"source": "repair" if repair.changes else "draft", "draft": repair.draft, "seed": spec.seed}
            shares, raw = poem.scores | {"draft": weight * trust}, poem.raw | {"draft": trust}
            poems.setdefault(poem.text, Line.summed(poem.text, shares, raw, changes=tuple(repair.changes), **about))
        return sorted(poems.values(), key=lambda poem: -poem.score)

    def _poem(self, attempt: int) -> Line:
        texts, lines = dict(self._given), []
        homes: dict[Required, int] = {}
        for entry, places in self._homes.items():
            # Each entry goes to the emptiest line, starting from a different one in each poem.
            turn = attempt % len(places)
            homes[entry] = min(places[turn:] + places[:turn], key=list(homes.values()).count)
        # A line whose ending is already bound goes first, so that its partners can rhyme with it.
        for at in sorted(self._open, key=lambda at: not _has_bound_ending(self._open[at])):
            spec = self._open[at]
            spec = replace(spec, include=(*spec.include, *(entry for entry, home in homes.items() if home == at)))
            lines.append(self._line(spec, at, texts, attempt))
            texts[at] = lines[-1].text
        self._earlier = [*self._earlier, *(line.text for line in lines)][-_REMEMBERED_LINES:]
        # Each line was steered by those before it, so the whole is scored afresh, as `score` would score it.
        poem = score_texts(self._spec, ["\n".join(texts[at] for at in sorted(texts))], self._functions)[0]
        made = Line.mean("", lines)
        shares = poem.scores | {name: share for name, share in made.scores.items() if name in PROVENANCE}
        raw = {name: (made.raw | poem.raw)[name] for name in shares}
        return Line.summed(poem.text, shares, raw, source=mode(line.source for line in lines), seed=self._spec.seed)

    def _line(self, spec: Spec, index: int, texts: dict[int, str], attempt: int) -> Line:
        partners = rhyme_partners(self._spec, index)
        endings = [folded_words(texts[at])[-1] for at in partners if at in texts]
        used = [word for text in texts.values() for word in self._content_words(text)]
        wanted = [wording.text for entry in self._spec.include for wording in entry.any]
        spec = replace(
            spec,
            topic=(*spec.topic, *wanted) or tuple(used[:4]),
            unlike=(*spec.unlike, *self._earlier, *texts.values()),
            count=_CHOICES_PER_LINE,
            seed=(spec.seed + attempt * 1009 + index) % 2**63,
        )
        kind = spec.rhyme.kind if spec.rhyme else "perfect"
        reserved = [word for entry in self._spec.include for word in self._content_words(str(entry))]
        rhymes = tuple(Rhyme(word, kind) for word in endings)
        surroundings = Surroundings(rhymes, bool(partners) and not rhymes and not spec.rhyme, (*used, *reserved))
        try:
            return next(Writer(spec, self._functions, surroundings).pages())[0]
        except Unsatisfiable as error:
            # Other lines would leave other choices, so this proves nothing about the poem.
            after = f", to rhyme with {' and '.join(endings)}" if endings else ""
            raise NotFound(f"no word fitted {' and '.join(error.keys)} in line {index + 1}{after}") from None

    @cached_property
    def _speller(self) -> Speller:
        return speller_for(self._spec)

    def _content_words(self, text: str) -> list[str]:
        content = self._speller.pack.content
        return [word for word in folded_words(text) if content[self._speller.readings(word)[0].lexeme]]
