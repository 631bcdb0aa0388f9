"""`gengine tune`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from gengine.cli.flags import spec_keys
from gengine.errors import InputError, SpecError
from gengine.generation import tuning
from gengine.generation.results import Line
from gengine.lm.english.printed import core
from gengine.runtime.files import name_of, read_lines


def tune(arguments: Namespace) -> int:
    weights = tuning.tune(arguments.spec, _lines(arguments.liked), _lines(arguments.disliked), **spec_keys(arguments))
    print("weights:", *(f"  {name}: {weight}" for name, weight in weights.items()), sep="\n")
    return 0


def _lines(path: Path) -> Iterator[Line | str]:
    """Plain lines, or rows of `generate --format jsonl`."""
    for number, line in enumerate(read_lines(path), 1):
        if line.lstrip().startswith('{"'):
            try:
                yield tuning.saved_line(json.loads(line))
            except (ValueError, SpecError, RecursionError):
                raise InputError(
                    f"{name_of(path)}:{number}: expected a row of gengine generate --format jsonl"
                ) from None
        elif core(line):
            yield line
