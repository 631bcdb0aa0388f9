"""`gengine compress` and `gengine headline`, and their `train` and `evaluate`."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from gengine.cli.compiling import warn_if_compiling
from gengine.cli.formats import Output, Row
from gengine.cli.models import print_figures, some, training
from gengine.cli.terminal import note
from gengine.compression import api
from gengine.compression.compressor import Compression, Compressor
from gengine.compression.evaluation import evaluate_compression
from gengine.compression.headlines import headline_writer
from gengine.compression.lines import Shortener, shortened
from gengine.compression.spec import CompressionSpec, load_compression_spec
from gengine.lm.compressor.network import load_compressor
from gengine.lm.compressor.pairs import read_pairs
from gengine.lm.syntax.conllu import is_conllu, read_conllu
from gengine.lm.syntax.trees import given_trees
from gengine.runtime.files import is_stored, name_of, read_batches
from gengine.runtime.parallel import chunked, parallel_map

_COLUMNS = ("line", "rank", "text", "ok", "reason", "score", "scores", "offsets", "shortest")
_KEYS = ("max_words", "max_chars", "ratio", "keep", "query", "count", "guards", "model", "mode")
# Below this size, starting more processes costs more than it saves.
_BYTES_FOR_WORKERS = 600_000


def compress(arguments: Namespace) -> int:
    return _shorten_each(arguments, False)


def headline(arguments: Namespace) -> int:
    return _shorten_each(arguments, True)


def _keys(arguments: Namespace) -> dict[str, Any]:
    given = {key: getattr(arguments, key, None) for key in _KEYS} | {"weights": dict(arguments.weights)}
    keys = {key: value for key, value in given.items() if value not in (None, [], {})}
    spec = getattr(arguments, "spec", None)
    if not spec:
        return keys
    mode, defaults = keys.pop("mode", None), asdict(CompressionSpec())
    loaded = asdict(load_compression_spec(spec.absolute(), **keys))
    # A trained headline model refuses keys that it cannot honour, so only those that were set go on.
    return {key: value for key, value in loaded.items() if value != defaults[key]} | ({"mode": mode} if mode else {})


def _shortener(as_headline: bool, keys: dict[str, Any]) -> Shortener:
    return headline_writer(**keys) if as_headline else Compressor(load_compression_spec(**keys)).compress


def _shorten_each(arguments: Namespace, as_headline: bool) -> int:
    keys, path, status = _keys(arguments), arguments.file, 0
    _shortener(as_headline, keys)
    output = Output(arguments.format, _COLUMNS, arguments.explain)
    small = not is_stored(path) or (path.is_file() and path.stat().st_size < _BYTES_FOR_WORKERS)
    with warn_if_compiling():
        batches = parallel_map(
            partial(_shorten, as_headline, keys), _batches(path), arguments.jobs or (1 if small else None)
        )
        number = 0
        # A note, such as that an entry of `keep` is absent, is worth a line only if it holds for the whole input.
        notes: list[str] | None = None
        for results in batches:
            rows = []
            for result in results:
                number += 1
                rows += [_row(number, rank, each) for rank, each in enumerate([result, *result.alternatives], 1)]
                if result.offsets:
                    notes = result.notes if notes is None else [text for text in notes if text in result.notes]
                if result.reason:
                    note(f"{name_of(path)}:{number}: {result.reason}")
                    status = 1
            output.write(rows)
    for text in notes or ():
        note(text)
    return status


def _batches(path: Path) -> Iterator[list[Any]]:
    """Of lines, each batch as soon as it arrives; or of sentences, if the file is CoNLL-U."""
    blocks = read_batches(path)
    first = next(blocks, [])
    if is_conllu(first):
        return chunked(read_conllu(path, chain(first, chain.from_iterable(blocks))), api.BATCH)
    return (batch for lines in chain([first], blocks) for batch in chunked(lines, api.BATCH))


def _shorten(as_headline: bool, keys: dict[str, Any], batch: list[Any]) -> list[Compression]:
    shorten = _shortener(as_headline, keys)
    return shortened(batch, shorten) if isinstance(batch[0], str) else shorten(given_trees(batch))


def _row(number: int, rank: int, result: Compression) -> Row:
    fields = {
        key: getattr(result, key)
        for key in ("text", "ok", "reason", "score", "scores", "offsets", "source", "shortest")
    }
    return {"line": number, "rank": rank, **fields}


def train(arguments: Namespace) -> int:
    from gengine.compression.training import EPOCHS, train_compressor

    with training(arguments, "compressor", "compress") as (progress, tables):
        files = [some(read_pairs(path), [path]) for path in arguments.data]
        start = None if arguments.from_scratch else load_compressor()
        tables.append(train_compressor(files, start, arguments.epochs or EPOCHS, progress))
    return 0


def train_headline(arguments: Namespace) -> int:
    from gengine.compression.headline_training import EPOCHS, train_headliner

    with training(arguments, "headline", "headline") as (progress, tables):
        pairs = some(chain.from_iterable(map(read_pairs, arguments.data)), arguments.data)
        tables.append(train_headliner(pairs, arguments.encoder, arguments.epochs or EPOCHS, progress))
    return 0


def evaluate(arguments: Namespace) -> int:
    pairs = some(chain.from_iterable(map(read_pairs, arguments.data)), arguments.data)
    with warn_if_compiling():
        results = api.compress([pair.text for pair in pairs], **_keys(arguments))
    print_figures(evaluate_compression(pairs, results))
    return 0
