"""Files of sentences with their compressions or headlines."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

from gengine.errors import InputError
from gengine.runtime.files import name_of, read_lines


class Pair(NamedTuple):
    text: str
    targets: list[str]
    more: dict[str, Any]
    """The row's other fields."""


def json_rows(path: Path) -> Iterator[tuple[str, Any]]:
    """Each row of a JSON Lines file, with its place. A row that is no object comes as its text."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            place = f"{name_of(path)}:{number}"
            try:
                yield place, json.loads(line) if line.lstrip().startswith('{"') else line
            except (ValueError, RecursionError) as error:
                raise InputError(f"{place}: not valid JSON ({error})") from None


def read_pairs(path: Path) -> Iterator[Pair]:
    """A row is JSON with `text` and `compressions` or `headline`; or a sentence, a tab and its short form."""
    for place, row in json_rows(path):
        if isinstance(row, str):
            row = dict(zip(("text", "headline"), row.strip().split("\t"), strict=False))
        targets = row.get("compressions") or row.get("compression") or row.get("headline")
        texts = [row.get("text"), *(targets if isinstance(targets, list) else [targets])]
        if not all(isinstance(text, str) and text.strip() for text in texts):
            raise InputError(
                f"{place}: expected JSON with text and compressions or headline, or two texts with a tab between"
            )
        yield Pair(texts[0], texts[1:], row)


def restored_tokens(pair: Pair) -> list[str]:
    """Of a text in tokens. If it was lower-cased and masked but has its tags, it is made to look as it was written."""
    forms, tags = pair.text.split(), str(pair.more.get("pos", "")).split()
    if not pair.text.islower() or len(tags) != len(forms):
        return forms
    forms = [{"##": "20", "<unk>": "zorbel"}.get(form, form) for form in forms]
    return [form[0].upper() + form[1:] if at == 0 or tags[at][:3] == "NNP" else form for at, form in enumerate(forms)]


def aligned(source: list[str], target: list[str]) -> list[int]:
    """The places in `source` of the target's tokens, as far as they occur there in order."""
    blocks = SequenceMatcher(None, source, target, autojunk=False).get_matching_blocks()
    return [at for start, _, size in blocks for at in range(start, start + size)]
