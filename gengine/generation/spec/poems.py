"""What a poem's spec asks of each of its lines."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gengine.generation.spec.forms import request_in
from gengine.generation.spec.model import Spec


def line_spec(poem: Spec, own: Mapping[str, Any]) -> Spec:
    """A line inherits the poem's keys, but not its `include`, which may land in any line. Exclusions add up."""
    inherited: dict[str, Any] = {"style": poem.style or ("verse" if poem.pack is None else None), "include": ()}
    keys = inherited | dict(own) | {"exclude": poem.exclude + own.get("exclude", ())}
    about = request_in(poem.about)[1].strip(" ,") if poem.about else None
    return replace(poem, **keys, about=about, lines=(), drafts=(), rhyme_scheme=None, form=None, of=())


def rhyme_partners(poem: Spec, index: int) -> list[int]:
    scheme = poem.rhyme_scheme or "-" * len(poem.lines)
    return [at for at, letter in enumerate(scheme) if letter == scheme[index] != "-" and at != index]


def rhyme_rivals(poem: Spec, index: int) -> list[int]:
    """The lines of another letter, which must not rhyme with this one."""
    scheme = poem.rhyme_scheme or "-" * len(poem.lines)
    return [at for at, letter in enumerate(scheme) if letter != scheme[index] and "-" not in (letter, scheme[index])]
