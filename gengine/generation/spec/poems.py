"""What a poem's spec asks of each of its lines."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gengine.generation.spec.model import Spec


def line_spec(poem: Spec, own: Mapping[str, Any]) -> Spec:
    """A line inherits the poem's keys, but not its `include`, which may land in any line. Exclusions add up."""
    inherited: dict[str, Any] = {"style": poem.style or ("verse" if poem.pack is None else None), "include": ()}
    keys = inherited | dict(own) | {"exclude": poem.exclude + own.get("exclude", ())}
    return replace(poem, **keys, lines=(), drafts=(), rhyme_scheme=None)


def rhyme_partners(poem: Spec, index: int) -> list[int]:
    scheme = poem.rhyme_scheme or "-" * len(poem.lines)
    return [at for at, letter in enumerate(scheme) if letter == scheme[index] != "-" and at != index]
