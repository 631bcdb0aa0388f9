"""The validated spec."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from gengine.errors import SpecError
from gengine.generation.spec import keys
from gengine.generation.spec.forms import expansion, forms, labels_of, request_in
from gengine.generation.spec.keys import Required, Rhyme, Vocabulary
from gengine.generation.spec.template import Template, template
from gengine.lm.english.phonetics import Phones
from gengine.lm.neural import DEFAULT_MODEL
from gengine.lm.pack.tables import COLORS, EMOTIONS
from gengine.scorers.registry import SOUNDS
from gengine.settings import values
from gengine.settings.values import BadValue, Size, at, choice, listed, record, text, whole

VERSION = 1
DEFAULT_BEAM, DEFAULT_COUNT = 32, 10
MAX_BEAM = 1024
MAX_COUNT = 100_000
MAX_REQUIRED = 12
MAX_POEM_LINES = 64
CASES = ("sentence", "title", "lower", "upper")
ALIASES = {"colour": "color", "metre": "meter"}
_EMOTION_ALIASES = {"happy": "joy", "happiness": "joy", "sad": "sadness", "angry": "anger"}


@dataclass(frozen=True, kw_only=True)
class Spec:
    """What a line must contain, how long it is, and how it should sound and feel. See docs/spec.md.

    Each key takes any form that it takes in YAML, and is checked and normalised on construction.
    """

    version: int = VERSION
    id: str | int | None = None
    about: str | None = None
    form: str | None = None
    of: tuple[str, ...] = ()
    style: str | None = None
    include: tuple[Required, ...] = ()
    exclude: tuple[str, ...] = ()
    words: Size | None = None
    characters: Size | None = None
    syllables: Size | None = None
    word_length: Size | None = None
    meter: str | None = None
    rhyme: Rhyme | None = None
    initials: str | None = None
    first_letter: str | None = None
    avoid_letters: str | None = None
    positions: Mapping[int, str] = field(default_factory=dict)
    template: Template | None = None
    vocabulary: Vocabulary | None = None
    pronounce: Mapping[str, Phones] = field(default_factory=dict)
    placeholders: Mapping[str, str] = field(default_factory=dict)
    unlike: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    drafts: tuple[str, ...] = ()
    case: str = "sentence"
    end: str = "auto"
    topic: tuple[str, ...] = ()
    emotion: str | None = None
    color: str | None = None
    sounds: tuple[str, ...] = ()
    sensitive: bool = False
    weights: Mapping[str, float] = field(default_factory=dict)
    neural: str | None = None
    search: Mapping[str, int] = field(default_factory=dict)
    pack: Path | None = None
    kenlm: Path | None = None
    count: int = None  # type: ignore[assignment]
    """Ten, unless the form says otherwise."""
    seed: int = 0
    lines: tuple[Mapping[str, Any], ...] = ()
    rhyme_scheme: str | None = None
    locate: Callable[[BadValue], SpecError] = field(default=lambda error: error, repr=False, compare=False)
    """Adds the file and line to a fault that shows only once the pack is open."""

    def __post_init__(self) -> None:
        for key in fields(self)[:-1]:
            value = getattr(self, key.name)
            if value is None or (isinstance(value, str | list | tuple | dict) and not value):
                value = key.default_factory() if callable(key.default_factory) else key.default
            else:
                with at(key.name):
                    value = _READERS[key.name](value)
            object.__setattr__(self, key.name, value)
        if self.about and not (self.form or self.lines or self.rhyme_scheme):
            self._fill_in(request_in(self.about)[0])
        if self.form:
            expanded = expansion(self.form, self.of, self.lines)
            object.__setattr__(self, "lines", ())
            self._fill_in(expanded)
        elif self.of:
            raise BadValue("this goes with form: acrostic or form: mnemonic", "of")
        self._fill_in({"count": DEFAULT_COUNT})
        if self.rhyme_scheme and self.lines and len(self.rhyme_scheme) != len(self.lines):
            raise BadValue(f"{len(self.rhyme_scheme)} letters for {len(self.lines)} lines", "rhyme_scheme")
        if self.rhyme_scheme and not self.lines:
            object.__setattr__(self, "lines", ({},) * len(self.rhyme_scheme))
        with at("drafts"):
            object.__setattr__(self, "drafts", keys.drafts(self.drafts, self.lines_a_draft) if self.drafts else ())

    def _fill_in(self, defaults: Mapping[str, Any]) -> None:
        for key, value in defaults.items():
            if value and not getattr(self, key):
                with at(key):
                    object.__setattr__(self, key, _READERS[key](value))

    @property
    def labels(self) -> list[str]:
        """Of each line, if the lines are separate texts and no poem."""
        return labels_of(self.form)

    @property
    def lines_a_draft(self) -> int:
        """0 unless the drafts are poems."""
        return 0 if self.labels else len(self.lines)

    @property
    def beam(self) -> int:
        return self.search.get("beam", DEFAULT_BEAM)

    def given(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in KEYS}


KEYS = tuple(key.name for key in fields(Spec)[:-1])
WHOLE_POEM_KEYS = (
    "version",
    "id",
    "count",
    "seed",
    "lines",
    "rhyme_scheme",
    "drafts",
    "form",
    "of",
    "about",
    "sensitive",
)


def _version(value: object) -> int:
    if whole(value, 1, 10**6) > VERSION:
        raise BadValue(f"this gengine reads specs up to version {VERSION}; upgrade it")
    return VERSION


def _poem_line(value: object) -> Mapping[str, Any]:
    given = record(value or {}, [*(key for key in KEYS if key not in WHOLE_POEM_KEYS), "text"], ALIASES)
    if "text" in given:
        if len(given) > 1:
            raise BadValue("a line given as text takes no other key")
        with at("text"):
            return {"text": keys.phrase(given["text"])}
    checked = Spec(**given)
    return {key: getattr(checked, key) for key in given}


def _poem_lines(value: object) -> tuple[Mapping[str, Any], ...]:
    if isinstance(value, str | int):
        value = [{}] * whole(value, 1, MAX_POEM_LINES)
    entries = [entry or {} for entry in value] if isinstance(value, list | tuple) else value
    return listed(entries, _poem_line, MAX_POEM_LINES)


def _rhyme_scheme(value: object) -> str:
    scheme = text(value).upper().replace(" ", "")
    if not re.fullmatch(rf"[A-Z-]{{1,{MAX_POEM_LINES}}}", scheme):
        raise BadValue("expected a letter a line, such as ABAB, with - for a line that need not rhyme")
    return scheme


def _constraints(value: object) -> tuple[str, ...]:
    if isinstance(value, Mapping) or any(map(callable, value if isinstance(value, list | tuple) else [value])):
        raise BadValue("a spec holds only installed names; pass functions as a keyword: constraints={'name': function}")
    return listed(value, text, 100)


def _neural(value: object) -> str | None:
    given = str(value) if isinstance(value, bool) else text(value)
    switches = dict.fromkeys(("true", "yes", "on"), DEFAULT_MODEL) | dict.fromkeys(("false", "no", "off"))
    return switches.get(given.lower(), given)


def _optional(choices: tuple[str, ...], aliases: Mapping[str, str]) -> Callable[[object], str | None]:
    return lambda value: None if text(value).lower() in ("none", "null", "~") else choice(value, choices, aliases)


_READERS: dict[str, Callable[[Any], Any]] = {
    "version": _version,
    "id": lambda value: value if type(value) is int else text(value),
    "about": keys.prose,
    "form": lambda value: choice(re.sub("[ _]", "-", text(value)), forms()),
    "of": lambda value: listed(value, keys.phrase, MAX_POEM_LINES),
    "sensitive": values.flag,
    "first_letter": keys.letter,
    "style": lambda value: text(value).lower(),
    "include": lambda value: tuple(dict.fromkeys(listed(value, keys.required, MAX_REQUIRED))),
    "exclude": lambda value: keys.phrases(value, 10_000),
    **dict.fromkeys(("words", "characters", "syllables", "word_length"), values.size),
    "meter": keys.meter,
    "rhyme": keys.rhyme,
    "initials": keys.initials,
    "avoid_letters": keys.letters,
    "positions": keys.positions,
    "template": template,
    "vocabulary": keys.vocabulary,
    "pronounce": keys.pronunciations,
    "placeholders": keys.placeholders,
    "unlike": keys.lines_of,
    "constraints": _constraints,
    # Read last, since that depends on whether they are poems.
    "drafts": lambda value: value,
    "case": lambda value: choice(value, CASES),
    "end": keys.ending,
    "topic": lambda value: keys.phrases(value, 200),
    "emotion": _optional(EMOTIONS, _EMOTION_ALIASES),
    "color": _optional(COLORS, {"grey": "gray"}),
    "sounds": lambda value: listed(value, lambda sound: choice(sound, SOUNDS), 20),
    "weights": values.weights_of,
    "neural": _neural,
    "search": lambda value: {key: whole(beam, 1, MAX_BEAM) for key, beam in record(value, ["beam"]).items()},
    **dict.fromkeys(("pack", "kenlm"), lambda value: value if isinstance(value, Path) else Path(text(value))),
    "count": lambda value: whole(value, 1, MAX_COUNT),
    "seed": lambda value: whole(value, -(2**63), 2**64 - 1),
    "lines": _poem_lines,
    "rhyme_scheme": _rhyme_scheme,
}
