"""`gengine summarize` and `gengine train extractor`."""

from argparse import Namespace
from dataclasses import asdict

from gengine.cli.compiling import warn_if_compiling
from gengine.cli.formats import Output
from gengine.cli.models import some, training
from gengine.cli.terminal import note
from gengine.runtime.files import STANDARD_INPUT, name_of, read_text, text_files
from gengine.summarization import api

_COLUMNS = ("text", "file", "start", "end", "score")
_KEYS = ("max_words", "max_chars", "query", "method", "extract_only", "lang", "model")


def summarize(arguments: Namespace) -> int:
    paths = [file for path in arguments.files for file in text_files(path)] or [STANDARD_INPUT]
    texts = [read_text(path, api.MAX_CHARACTERS) for path in paths]
    with warn_if_compiling():
        summary = api.summarize(
            texts, weights=dict(arguments.weights), **{key: getattr(arguments, key) for key in _KEYS}
        )
    for message in summary.notes:
        note(message)
    rows = [
        asdict(piece) | {"file": name_of(paths[piece.document]), "notes": summary.notes} for piece in summary.pieces
    ]
    Output(arguments.format, _COLUMNS, explain=False).write(rows)
    return 0


def train(arguments: Namespace) -> int:
    from gengine.summarization.training import read_examples, train_extractor, train_role_models

    with training(arguments, "extractor", "summarize") as (progress, tables):
        files = [some(read_examples(path, arguments.lang), [path]) for path in arguments.data]
        tables.append(train_extractor(files, arguments.lang, progress))
        if arguments.lang == "en" and (roles := train_role_models(files, progress)):
            tables.append(roles)
    return 0
