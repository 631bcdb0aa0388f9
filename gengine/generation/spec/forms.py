"""Named forms, which expand to the other keys of a spec."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

import yaml

from gengine.generation.spec import keys
from gengine.settings.values import BadValue, at

_REQUEST = re.compile(
    r"(?:^\W*|(?P<aside>(?<=[.!?] )(?=an? ))|\b(?:write|make up|give me|compose|create|need|want|like) )"
    r"(?:[\w-]+ ){0,3}?(?P<name>haiku|limerick|quatrain|sonnet|acrostic|mnemonic|search[ -]ad|poem|slogan|tagline"
    r"|proverb|sentence|verse)s?"
    r"(?: (?:about|for|on|with|using|of|to remember|to|that)\b|\s*:|(?(aside)[.!]?)$)",
    re.IGNORECASE,
)
_STYLES = {"slogan": "slogan", "tagline": "slogan", "proverb": "proverb", "sentence": "plain", "verse": "verse"}


@cache
def forms() -> dict[str, dict[str, Any]]:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())


def request_in(about: str) -> tuple[dict[str, Any], str]:
    """The form or the style that a brief such as `a haiku about rain` asks for, and the rest of the brief."""
    if not (found := _REQUEST.search(about)):
        return {}, about
    name = found["name"].lower().replace(" ", "-").replace("poem", "quatrain")
    rest = about[found.end() :].strip(" :.")
    if name in ("acrostic", "mnemonic"):
        words = re.findall(r"[^\W\d_]+", re.sub(r"\band\b|\bthe\b", "", rest))
        named = [word for word in words if word[0].isupper()] or words
        return {"form": name, "of": named[-1:] if name == "acrostic" else words}, ""
    return {"style": _STYLES[name]} if name in _STYLES else {"form": name}, f"{about[: found.start()]}, about {rest}"


def labels_of(form: str | None) -> list[str]:
    """`Headline 1` and so on, for a form whose lines are separate texts."""
    columns = forms()[form].get("columns", {}) if form else {}
    return [f"{label} {number}" for label, column in columns.items() for number in range(1, column["count"] + 1)]


def expansion(form: str, of: tuple[str, ...], own_lines: tuple[Mapping[str, Any], ...]) -> dict[str, Any]:
    """The keys that a form stands for. The spec's own `lines` are laid over the form's, from the first on."""
    given = dict(forms()[form])
    if not of and (given.get("initials") or "each_letter" in given):
        raise BadValue(
            f"form: {form} needs `of`, such as {'[Mercury, Venus, Earth]' if 'initials' in given else 'EMMA'}", "form"
        )
    with at("of"):
        if "initials" in given:
            given["initials"] = keys.initials(of)
        elif "each_letter" in given:
            line = given.pop("each_letter")
            given["lines"] = [line | {"first_letter": letter} for letter in keys.letters(of)]
        elif of:
            raise BadValue(f"form: {form} does not take this; give its subject under topic or about")
    for column in given.pop("columns", {}).values():
        line = {key: value for key, value in column.items() if key != "count"}
        given["lines"] = given.get("lines", []) + [line] * column["count"]
    lines = given.get("lines", [{}] * len(given.get("rhyme_scheme", "")))
    if len(own_lines) > len(lines):
        raise BadValue(f"form: {form} has {len(lines) or 1}, not {len(own_lines)}", "lines")
    pairs: Iterable[tuple[Mapping[str, Any], ...]] = zip_longest(lines, own_lines, fillvalue={})
    return given | {"lines": [own if "text" in own else {**line, **own} for line, own in pairs]}
