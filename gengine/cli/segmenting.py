"""`gengine segment`, `gengine train segmenter` and `gengine evaluate segmenter`."""

import sys
from argparse import Namespace
from functools import partial
from itertools import chain
from typing import Any

from gengine.cli.compiling import warn_if_compiling
from gengine.cli.formats import Output
from gengine.cli.models import print_figures, some, training
from gengine.lm.chinese.model import load_model
from gengine.runtime.files import is_stored, read_blocks, read_lines
from gengine.runtime.parallel import parallel_map, threaded_map
from gengine.segmentation.evaluation import evaluate_segmentation, read_segmented, training_words, unsegmented
from gengine.segmentation.segmenter import Segmenter
from gengine.segmentation.user_words import dictionary_entries
from gengine.settings.cells import printable


def _settings(arguments: Namespace) -> dict[str, Any]:
    encoding = arguments.dict_encoding or arguments.encoding
    flag = "--dict-encoding, or with --encoding if the text has it too"
    entries = [entry for path in arguments.dict for entry in dictionary_entries(read_lines(path, encoding, flag))]
    keys = {key: getattr(arguments, key) for key in ("standard", "model", "kenlm")}
    return keys | {"weights": dict(arguments.weights), "entries": entries}


def _segmenter(entries: list[tuple[str, bool]], **keys: Any) -> Segmenter:
    segmenter = Segmenter(**keys)
    segmenter.user_words.add(entries)
    return segmenter


def _spaced_elsewhere(settings: dict[str, Any], text: str) -> str:
    return _segmenter(**settings).spaced(text)


def segment(arguments: Namespace) -> int:
    with warn_if_compiling():
        segmenter = _segmenter(**(settings := _settings(arguments)))
        if arguments.n_best or arguments.format not in (None, "plain"):
            _write_rows(segmenter, arguments)
            return 0
        blocks, open_line = read_blocks(arguments.file, arguments.encoding), False
        if isinstance(arguments.jobs, str):
            texts = parallel_map(partial(_spaced_elsewhere, settings), blocks, arguments.jobs)
        else:
            texts = threaded_map(segmenter.spaced, blocks, arguments.jobs if is_stored(arguments.file) else 1)
        for text in texts:
            if open_line and text and not text.startswith("\n"):
                sys.stdout.write(" ")
            sys.stdout.write(printable(text) if sys.stdout.isatty() else text)
            sys.stdout.flush()
            open_line = text[-1] != "\n" if text else open_line
    return 0


def _write_rows(segmenter: Segmenter, arguments: Namespace) -> None:
    ranked = bool(arguments.n_best) or arguments.format == "table"
    columns = ("line", "rank", "text", "score", "scores") if ranked else ("line", "text", "offsets")
    output = Output(arguments.format, columns, explain=ranked)
    for number, text in enumerate(read_lines(arguments.file, arguments.encoding), 1):
        if ranked:
            readings = enumerate(segmenter.readings(text, arguments.n_best or 1), 1)
            output.write([{"line": number, "rank": rank, "text": " ".join(r.words), **vars(r)} for rank, r in readings])
        else:
            offsets = segmenter.offsets(text).tolist()
            words = [text[start:end] for start, end in offsets]
            output.write([{"line": number, "text": " ".join(words), "words": words, "offsets": offsets}])


def _sentences(arguments: Namespace) -> list[list[str]]:
    return some(
        (words for path in arguments.data for words in read_segmented(path, arguments.encoding)), arguments.data
    )


def train(arguments: Namespace) -> int:
    from gengine.lm.build.script import build_script
    from gengine.segmentation.training import train_segmenter

    with training(arguments, "segmenter", "segment") as (progress, tables):
        raw = chain.from_iterable(read_lines(path, arguments.encoding) for path in arguments.raw)
        script = build_script() if arguments.from_scratch else load_model().script
        model = train_segmenter(_sentences(arguments), script, raw, progress)
        tables += [model.script, model.weights]
    return 0


def evaluate(arguments: Namespace) -> int:
    gold = _sentences(arguments)
    with warn_if_compiling():
        found = _segmenter(**_settings(arguments)).words_of_each(map(unsegmented, gold))
        known = training_words(load_model(arguments.model), set(chain.from_iterable(gold)))
    print_figures(evaluate_segmentation(gold, [" ".join(words).split() for words in found], known))
    return 0
