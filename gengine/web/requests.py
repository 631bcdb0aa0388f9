"""What a request may ask for. Nothing here names a file or a model, and effort is bounded."""

from collections.abc import Mapping
from typing import Any

from gengine.generation.spec.model import ALIASES, KEYS, Spec
from gengine.generation.spec.schema import LOCAL_KEYS
from gengine.settings.values import BadValue, at, record, whole

MAX_BODY_BYTES = 1_000_000
MAX_LINES, MAX_POEM_LINES, MAX_RATED, MAX_SENTENCES, MAX_SUMMARY_WORDS = 30, 24, 300, 200, 1_000
MAX_DRAFTS = 100


def safe_spec(value: object) -> dict[str, Any]:
    spec = _line_keys(value)
    with at("lines"):
        lines = spec.get("lines") or len(str(spec.get("rhyme_scheme") or "")) or 0
        size = len(lines) if isinstance(lines, list) else whole(lines, 0, MAX_POEM_LINES)
        if size > MAX_POEM_LINES:
            raise BadValue(f"a request may ask for poems of up to {MAX_POEM_LINES} lines")
        if isinstance(lines, list):
            spec["lines"] = [_line_keys(line or {}) for line in lines]
    # A form, even one that only the prose names, has lines and a count of its own.
    shaped = Spec(**{key: spec[key] for key in ("about", "form", "of", "lines", "rhyme_scheme") if key in spec})
    if (size := len(shaped.lines)) > MAX_POEM_LINES:
        raise BadValue(f"a request may ask for poems of up to {MAX_POEM_LINES} lines", "of")
    most = MAX_POEM_LINES // size if size else MAX_LINES
    with at("count"):
        spec["count"] = min(most, shaped.count) if spec.get("count") is None else whole(spec["count"], 1, most)
    return spec


def _line_keys(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise BadValue("expected an object of spec keys", "spec")
    keys = record(value, [*KEYS, "text"], ALIASES)
    for key in (key for key in LOCAL_KEYS if key in keys):
        raise BadValue("a request may not set this", key)
    for key in ("unlike", "drafts"):
        if not isinstance(keys.get(key, []), list):
            raise BadValue("a request gives the lines themselves, as a list", key)
    if sum(len(str(draft).splitlines()) for draft in keys.get("drafts", [])) > MAX_DRAFTS:
        raise BadValue(f"a request may have {MAX_DRAFTS} lines of drafts", "drafts")
    vocabulary = keys.get("vocabulary", [])
    if not isinstance(vocabulary, list | int) and not (isinstance(vocabulary, dict) and list(vocabulary) == ["top"]):
        raise BadValue("a request gives a list of words, or {top: N}", "vocabulary")
    return keys


def texts_in(body: Mapping[str, Any], key: str, limit: int) -> list[str]:
    texts = body.get(key)
    if not isinstance(texts, list) or len(texts) > limit or not all(isinstance(text, str) for text in texts):
        raise BadValue(f"expected a list of up to {limit:,} texts", key)
    return texts
