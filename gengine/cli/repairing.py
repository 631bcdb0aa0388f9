"""`gengine repair`."""

from argparse import Namespace

from gengine.cli.compiling import warn_if_compiling
from gengine.cli.formats import Output, changes_in_words
from gengine.cli.scoring import spec_and_texts
from gengine.cli.terminal import note
from gengine.errors import InputError
from gengine.generation.drafts import repairing
from gengine.runtime.parallel import chunked

_COLUMNS = ("id", "text", "ok", "draft", "changes", "reason", "weak")


def repair(arguments: Namespace) -> int:
    spec, texts = spec_and_texts(arguments)
    output, statuses = Output(arguments.format, _COLUMNS, explain=False), set()
    with warn_if_compiling():
        for chunk in chunked(texts, 100):
            results = repairing.repair(spec, chunk)
            statuses |= {int(not result.ok) for result in results}
            if output.is_plain:
                # What a pipe gets must all meet the spec.
                for result in (result for result in results if result.changes or not result.ok):
                    shown = " / ".join(result.draft.splitlines())
                    note(f"{shown!r}: {result.reason or changes_in_words(result.changes)}{' (weak)' * result.weak}")
                results = [result for result in results if result.ok]
            output.write([{"id": spec.id} | result.to_dict() for result in results])
    if not statuses:
        raise InputError("there is no line to repair")
    return max(statuses)
