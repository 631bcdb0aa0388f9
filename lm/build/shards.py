"""Parses the sources in parallel, in shards that a later run finds and reuses."""

import hashlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gengine.errors import InputError
from gengine.lm.build.recipe import Source
from gengine.lm.build.sources import Line, read_source
from gengine.lm.parser.model import load_parser
from gengine.lm.progress import Progress
from gengine.lm.store import MANIFEST, Store, checksum, new_store, save_table
from gengine.lm.word_trees import WordTrees, parse_words
from gengine.search.parallel import chunked, parallel_map

_LINES_PER_SHARD = 25_000


class Shard(NamedTuple):
    source: int
    kinds: list[str]
    """For a bank, each line's section."""
    folder: Path

    def trees(self) -> WordTrees:
        return Store(self.folder).load(WordTrees)


def parse_sources(sources: list[Source], parser: Path, work: Path, jobs: int | None, progress: Progress) -> list[Shard]:
    def chunks() -> Iterator[tuple[int, list[Line]]]:
        for index, source in enumerate(sources):
            yield from ((index, lines) for lines in chunked(read_source(source), _LINES_PER_SHARD))

    parse = partial(_parse_shard, parser, work)
    shards = list(progress(parallel_map(parse, chunks(), jobs), f"Parsing ({_LINES_PER_SHARD:,} lines a step)"))
    if not shards:
        raise InputError("the corpus holds no sentence")
    return shards


def _parse_shard(parser: Path, work: Path, chunk: tuple[int, list[Line]]) -> Shard:
    source, lines = chunk
    content = "\n".join([checksum(parser / MANIFEST), str(source), *map("\t".join, lines)])
    folder = work / hashlib.sha256(content.encode()).hexdigest()[:20]
    if not folder.exists():
        tags = [tag for line in lines for tag in line.tags.split()]
        with new_store(folder, {}) as scratch:
            save_table(parse_words(load_parser(parser), [line.text for line in lines], tags), scratch)
    return Shard(source, [line.kind for line in lines] if lines[0].tags else [], folder)
