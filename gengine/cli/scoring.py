"""`gengine score`."""

import os
from argparse import Namespace
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from gengine.cli.flags import spec_keys
from gengine.cli.formats import Output
from gengine.errors import InputError
from gengine.generation import scoring
from gengine.generation.spec import Spec, load_spec
from gengine.lm.english.printed import core
from gengine.runtime.files import STANDARD_INPUT, read_lines
from gengine.runtime.parallel import chunked

_COLUMNS = ("id", "text", "score", "violations", "scores", "raw")


def spec_and_texts(arguments: Namespace) -> tuple[Spec, Iterable[str]]:
    """The first argument is the spec if it is a file, or is named like one."""
    texts, first = arguments.texts, "".join(arguments.texts[:1])
    has_spec = first.lower().endswith((".yaml", ".yml", ".json")) or os.path.isfile(first) or first.startswith("/dev/")  # noqa: PTH113
    spec = load_spec(Path(first) if has_spec else None, **spec_keys(arguments))
    if texts := (texts[1:] if has_spec else texts) or spec.drafts:
        return spec, texts
    if not spec.lines:
        return spec, filter(core, read_lines(STANDARD_INPUT))
    stanzas = groupby(read_lines(STANDARD_INPUT), lambda line: bool(line.strip()))
    return spec, ("\n".join(lines) for is_poem, lines in stanzas if is_poem)


def score(arguments: Namespace) -> int:
    spec, texts = spec_and_texts(arguments)
    output = Output(arguments.format, _COLUMNS, explain=True)
    statuses = set()
    for chunk in chunked(texts, 100):
        lines = scoring.score(spec, chunk)
        output.write([{"id": spec.id} | {key: getattr(line, key) for key in _COLUMNS[1:]} for line in lines])
        statuses |= {int(bool(line.violations)) for line in lines}
    if not statuses:
        raise InputError("there is no line to score; to give one after a flag that takes a list, put -- before it")
    return max(statuses)
