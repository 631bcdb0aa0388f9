"""Parses the sources in parallel, in shards that a later run finds and reuses."""

import hashlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gengine.errors import InputError
from gengine.lm.build.recipe import Source
from gengine.lm.build.sources import Line, read_source
from gengine.lm.pack.store import ENGLISH, MANIFEST, Store, checksum, save_model
from gengine.lm.parser.model import load_transition_parser
from gengine.lm.syntax.word_trees import WordTrees, parse_words
from gengine.runtime.parallel import Jobs, chunked_by_size, parallel_map
from gengine.runtime.progress import Progress

_CHARACTERS_PER_SHARD = 1_500_000


class Shard(NamedTuple):
    source: int
    bank_lines: list[Line]
    """Empty unless the source is a bank."""
    folder: Path
    lines: int
    words: int

    @property
    def sections(self) -> list[str]:
        return [line.kind for line in self.bank_lines]

    def trees(self) -> WordTrees:
        return Store(self.folder).load(WordTrees)


def parse_sources(
    sources: list[Source], parser: Path | None, work: Path, jobs: Jobs, progress: Progress
) -> list[Shard]:
    """Workers only parse, and this process keeps the files, so a cluster needs no shared disk."""
    shards: list[tuple[int, list[Line], Path]] = []
    version = checksum((parser or ENGLISH) / MANIFEST)

    def unparsed() -> Iterator[tuple[Path, list[Line]]]:
        for index, source in enumerate(sources):
            for lines in chunked_by_size(read_source(source), lambda line: len(line.text) + 1, _CHARACTERS_PER_SHARD):
                content = "\n".join([version, str(index), *map("\t".join, lines)])
                folder = work / hashlib.sha256(content.encode()).hexdigest()[:20]
                shards.append((index, lines if lines[0].tags else [], folder))
                if not folder.exists():
                    yield folder, lines

    for folder, trees in progress(parallel_map(partial(_parse, parser), unparsed(), jobs), "Parsing"):
        save_model(folder, {"lines": len(trees.plain), "words": len(trees.entry)}, [trees])
    if not shards:
        raise InputError("the corpus holds no sentence")
    return [Shard(*shard, **Store(shard[2]).about) for shard in shards]


def _parse(parser: Path | None, task: tuple[Path, list[Line]]) -> tuple[Path, WordTrees]:
    folder, lines = task
    tags = [tag for line in lines for tag in line.tags.split()]
    return folder, parse_words(load_transition_parser(parser or ENGLISH), [line.text for line in lines], tags)


def sample_of(shards: list[Shard], words: int) -> list[Shard]:
    """Shards from all over the corpus, with about this many words in all."""
    count = max(len(shards) * words // sum(shard.words for shard in shards), 1)
    return shards if count >= len(shards) else [shards[at * len(shards) // count] for at in range(count)]
