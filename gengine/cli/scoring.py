"""`gengine score`."""

from argparse import Namespace
from collections.abc import Iterable
from itertools import groupby

from gengine.cli.flags import spec_keys
from gengine.cli.formats import Output
from gengine.errors import InputError
from gengine.generation import scoring
from gengine.generation.spec import load_spec
from gengine.lm.english.printed import core
from gengine.runtime.files import STANDARD_INPUT, read_lines
from gengine.runtime.parallel import chunked

_COLUMNS = ("id", "text", "score", "violations", "scores", "raw")


def score(arguments: Namespace) -> int:
    spec = load_spec(arguments.spec, **spec_keys(arguments))
    texts: Iterable[str] = arguments.texts or filter(core, read_lines(STANDARD_INPUT))
    if spec.lines and not arguments.texts:
        texts = (
            "\n".join(poem) for filled, poem in groupby(read_lines(STANDARD_INPUT), lambda x: bool(x.strip())) if filled
        )
    output = Output(arguments.format, _COLUMNS, explain=True)
    statuses = set()
    for chunk in chunked(texts, 100):
        lines = scoring.score(spec, chunk)
        output.write([{"id": spec.id} | {key: getattr(line, key) for key in _COLUMNS[1:]} for line in lines])
        statuses |= {int(bool(line.violations)) for line in lines}
    if not statuses:
        raise InputError("there is no line to score")
    return max(statuses)
