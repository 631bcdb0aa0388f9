"""Writes a form whose lines are separate texts, such as the headlines and descriptions of a search ad."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from statistics import mode

from gengine.errors import NotFound, Unsatisfiable
from gengine.generation.brief.brief import speller_for
from gengine.generation.brief.prose import read_prose
from gengine.generation.protocols import Author
from gengine.generation.results import Line
from gengine.generation.spec import Spec
from gengine.generation.spec.keys import Required
from gengine.generation.spec.poems import line_spec
from gengine.generation.spec.wording import NearRepeats, holds

# A draft belongs to the first column that it misses by no more than this many characters.
_MENDABLE = 10
_LINES_AN_ENTRY = 3


class ColumnWriter:
    """Each run of like lines is one request to `author_for`, so every source can serve it."""

    def __init__(self, spec: Spec, author_for: Callable[[Spec], Author]) -> None:
        self._spec, self._author_for = spec, author_for
        named = (Required((wording,)) for wording in read_prose(spec.about or "", speller_for(spec)).entries)
        self._entries = [*spec.include, *named]
        self._used: list[str] = []
        self.shortfall: str | None = None
        self.notes: list[str] = []
        self.weights: dict[str, float] = {}

    def pages(self) -> Iterator[list[Line]]:
        for number in range(self._spec.count):
            try:
                yield [self._whole(first=not number)]
            except NotFound as error:
                if not number:
                    raise
                self.shortfall = f"found {number} of {self._spec.count}: {error}"
                return

    def _whole(self, first: bool) -> Line:
        spec = self._spec
        parts: dict[str, Line] = {}
        drafts, owed = list(spec.drafts) if first else [], list(spec.include)
        runs = [list(run) for _, run in groupby(range(len(spec.lines)), spec.lines.__getitem__)]
        for run in runs:
            own = spec.lines[run[0]]
            if "text" in own:
                lines = [Line(own["text"], 0, {}, {}, source="draft")]
            else:
                part = replace(line_spec(spec, own), count=len(run))
                words = (wording.text for entry in spec.include for wording in entry.any if wording.text.islower())
                part = part if part.topic or part.about else replace(part, topic=tuple(words))
                most = part.characters.max + _MENDABLE if part.characters and run is not runs[-1] else None
                mine = [draft for draft in drafts if most is None or len(draft) <= most]
                lines, drafts = self._run(replace(part, drafts=tuple(mine))), [d for d in drafts if d not in mine]
            parts |= {spec.labels[at]: line for at, line in zip(run, lines, strict=False)}
            self._used += [line.text for line in lines]
            owed = [entry for entry in owed if not any(holds(line.text, entry) for line in lines)]
        if owed:
            raise NotFound(f"no line of the {spec.form} was found for {owed[0]}")
        if missing := [label for label in spec.labels if label not in parts]:
            self.shortfall = f"found nothing on the brief for {', '.join(missing)}; ask a chat model (--chat)"
        texts = {label: line.text for label, line in parts.items()}
        if weak := [label for label, line in parts.items() if line.weak]:
            self.notes += [f"read these with care, as they are weak: {', '.join(weak)}"] if first else []
        about = {
            "parts": texts,
            "weak": 2 * len(weak) > len(parts),
            "source": mode(line.source for line in parts.values()),
        }
        return Line.mean("\n".join(texts.values()), list(parts.values()), seed=spec.seed, **about)

    def _run(self, part: Spec) -> list[Line]:
        """The drafts, then a few lines for each name, figure and required word, and then the rest."""
        found = self._lines(replace(part, count=part.count + 3))
        each = max(min(_LINES_AN_ENTRY, part.count // (len(self._entries) + 1)), 1)
        by_entry = [self._with(entry, part, found, each) for entry in self._entries]
        ranked = [lines[0] for lines in by_entry if lines] + [line for line in found if line.draft]
        ranked += [line for lines in by_entry for line in lines[1:]] + found
        chosen, seen = [], NearRepeats()
        for line in ranked:
            if not (seen.repeats(line.text) if line.draft else seen.nearly_repeats(line.text)):
                seen.add(line.text)
                chosen.append(line)
        if not chosen:
            raise NotFound("no line on the brief was found; loosen the spec, or ask a chat model (--chat)")
        return chosen[: part.count]

    def _with(self, entry: Required, part: Spec, found: list[Line], count: int) -> list[Line]:
        if len(lines := [line for line in found if holds(line.text, entry)]) >= count:
            return lines[:count]
        try:
            return lines + self._lines(
                replace(part, include=(*part.include, entry), drafts=(), count=count - len(lines))
            )
        except Unsatisfiable:
            # It may fit a longer line.
            return lines

    def _lines(self, part: Spec) -> list[Line]:
        author = self._author_for(replace(part, unlike=(*part.unlike, *self._used)))
        try:
            lines = [line for page in author.pages() for line in page]
        except NotFound:
            return []
        self.weights |= author.weights
        # A chat model may repeat a headline among its descriptions.
        news = (note for note in author.notes if not any(repr(text) in note for text in self._used))
        self.notes += [note for note in news if note not in self.notes]
        return lines
