"""`gengine generate`."""

import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from gengine.cli.flags import spec_keys
from gengine.cli.formats import Output, Row
from gengine.cli.terminal import note, progress_bars
from gengine.errors import GengineError, InputError, SpecError
from gengine.generation import api
from gengine.generation.chat.connection import model_for
from gengine.generation.functions import Functions
from gengine.generation.results import Line
from gengine.generation.spec import Spec, load_spec
from gengine.generation.spec.loading import relative_to
from gengine.runtime.files import name_of, read_lines
from gengine.runtime.parallel import chunked, parallel_map
from gengine.runtime.progress import silent

_COLUMNS = ("id", "rank", "text", "score", "scores", "weak")
# Up to this many lines are ranked as a whole; more are streamed, each page in its own order.
# So are a neural model's, to someone who is waiting.
_RANKED_AS_A_WHOLE = 500
_SPECS_PER_TASK = 8


def generate(arguments: Namespace) -> int:
    keys = spec_keys(arguments)
    if arguments.spec and _is_prose(arguments.spec):
        keys, arguments.spec = {"about": arguments.spec} | keys, None
    arguments.spec = arguments.spec and Path(arguments.spec)
    chat = os.environ.get("GENGINE_CHAT") if arguments.chat is None else arguments.chat
    chat = None if not chat or chat.lower() == "none" else chat
    if arguments.batch:
        return _batch(arguments, keys, chat)
    spec = load_spec(arguments.spec, **keys)
    output = Output(arguments.format, spec.labels or _COLUMNS, arguments.explain, "csv" if spec.labels else "plain")
    written = noted = 0
    with progress_bars() if chat else nullcontext(silent) as progress:
        author = api.author_for(spec, Functions(), chat, progress)
        streams = not chat and (spec.count > _RANKED_AS_A_WHOLE or (bool(spec.neural) and sys.stdout.isatty()))
        pages = api.candid_pages(author, False) if streams else [api.ranked(spec, author, bool(chat))]
    for page in pages:
        for message in author.notes[noted:]:
            note(message)
        output.write(_rows(spec.id, page, written + 1))
        written, noted = written + len(page), len(author.notes)
    if author.shortfall:
        note(author.shortfall)
    return 0


def _is_prose(argument: str) -> bool:
    ends_like_a_file = re.search(r"\.(?:ya?ml|jsonl?|txt)$", argument, re.IGNORECASE)
    # Unlike Path's, this test does not raise for a name that is too long.
    return " " in argument.strip() and not ends_like_a_file and not os.path.exists(argument)  # noqa: PTH110


def _rows(spec_id: object, lines: Iterable[Line], first_rank: int = 1) -> list[Row]:
    rows = ({"id": spec_id, "rank": rank} | line.to_dict() for rank, line in enumerate(lines, first_rank))
    return [{key: value for key, value in row.items() if key != "violations"} for row in rows]


def _batch(arguments: Namespace, keys: dict[str, Any], chat: str | None) -> int:
    """A line's keys replace the spec file's, and flags replace both."""
    defaults = load_spec(arguments.spec.absolute()).given() if arguments.spec else {}
    keys = relative_to(keys, Path.cwd())
    shared = load_spec(defaults, **keys)
    output = Output(arguments.format, (*_COLUMNS[:-1], "error", "code", "weak"), arguments.explain, in_a_pipe="jsonl")
    numbered = ((number, line) for number, line in enumerate(read_lines(arguments.batch), 1) if line.strip())
    run = partial(_run_specs, arguments.batch, arguments.batch.absolute().parent, defaults, keys, chat)
    if chat:
        note(f"sending each brief to {model_for(chat).place}")
    # One neural model uses every core, and a copy for each would fill the memory.
    size, jobs = (1, arguments.jobs or 1) if shared.neural else (_SPECS_PER_TASK, arguments.jobs)
    statuses = set()
    for rows, messages, status in chain.from_iterable(parallel_map(run, chunked(numbered, size), jobs)):
        output.write(rows if output.shows_errors or not status else [])
        for message in messages:
            note(message)
        statuses.add(status)
    if not statuses:
        raise InputError(f"{name_of(arguments.batch)} holds no spec")
    return max(statuses)


def _run_specs(
    path: Path,
    folder: Path,
    defaults: dict[str, Any],
    keys: dict[str, Any],
    chat: str | None,
    lines: list[tuple[int, str]],
) -> list[tuple[list[Row], list[str], int]]:
    """For each spec: its rows, its notes and its exit status."""
    outcomes = []
    for number, line in lines:
        place, spec_id = f"{name_of(path)}:{number}", number
        try:
            given = relative_to(_json_object(line), folder)
            spec_id = given["id"] if isinstance(given.get("id"), str | int) else number
            spec: Spec = load_spec(load_spec(defaults, **given), **keys)
            results = api.generate(spec, chat=chat)
            messages = [f"{place}: {message}" for message in (*results.notes, results.shortfall) if message]
            outcomes.append((_rows(spec_id if spec.id is None else spec.id, results), messages, 0))
        except GengineError as error:
            outcomes.append(
                ([{"id": spec_id, "error": str(error), "code": error.code}], [f"{place}: {error}"], error.status)
            )
    return outcomes


def _json_object(line: str) -> dict[str, Any]:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(mapping := dict(pairs)) < len(pairs):
            raise ValueError("a key is given twice")
        return mapping

    try:
        value = json.loads(line, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise SpecError(f"not valid JSON ({error}); a batch has one whole spec on each line") from None
    if not isinstance(value, dict):
        raise SpecError('expected one spec on the line, such as {"include": ["coffee"]}')
    return value
