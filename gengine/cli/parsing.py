"""`gengine parse`, `gengine train parser` and `gengine evaluate parser`."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from numba.core import event

from gengine.cli.terminal import note, printable, progress_bars
from gengine.errors import InputError
from gengine.lm.conllu import Sentence, format_conllu, read_conllu
from gengine.lm.files import read_lines
from gengine.lm.parser.model import load_parser
from gengine.lm.parser.training import EPOCHS, evaluate_parser, train_parser
from gengine.lm.store import ENGLISH, check_replaceable, new_store, save_table
from gengine.search.parallel import parallel_map

_BLOCK_CHARACTERS = 1_000_000


class _CompileNotice(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, event: Any) -> None:
        if not self.said and sys.stderr.isatty():
            note("compiling the parser, which takes a few seconds the first time only")
        self.said = True

    def on_end(self, event: Any) -> None:
        pass


@contextmanager
def warn_if_compiling() -> Iterator[None]:
    with event.install_listener("numba:compile", _CompileNotice()):
        yield


def parse(arguments: Namespace) -> int:
    run = partial(_parse_block, arguments.model or ENGLISH, arguments.tokenized)
    show = printable if sys.stdout.isatty() else str
    with warn_if_compiling():
        for conllu in parallel_map(run, _blocks(read_lines(arguments.file), arguments.tokenized), arguments.jobs):
            sys.stdout.write(show(conllu))
    return 0


def _blocks(lines: Iterable[str], tokenized: bool) -> Iterator[tuple[int, str]]:
    """Text and its offset, cut where a sentence ends if there is such a place."""
    block: list[str] = []
    offset = size = 0
    for line in lines:
        block.append(line)
        size += len(line) + 1
        ends = tokenized or line.rstrip()[-1:] in ".!?" or size >= 4 * _BLOCK_CHARACTERS
        if ends and size >= _BLOCK_CHARACTERS:
            yield offset, "\n".join(block)
            block, offset, size = [], offset + size, 0
    yield offset, "\n".join(block)


def _parse_block(model: Path, tokenized: bool, block: tuple[int, str]) -> str:
    (offset, text), parser = block, load_parser(model)
    if tokenized:
        sentences = parser.parse_tokens([tokens for line in text.split("\n") if (tokens := line.split())])
    else:
        sentences = parser.parse(text, offset)
    return "".join(map(format_conllu, sentences))


def _trees(paths: list[Path]) -> list[Sentence]:
    if not (trees := list(chain.from_iterable(map(read_conllu, paths)))):
        raise InputError(f"{', '.join(map(str, paths))} holds no sentence")
    return trees


def train(arguments: Namespace) -> int:
    from gengine.lm.build.word_classes import induce_word_classes

    check_replaceable(arguments.out)
    trees, english = _trees(arguments.data), load_parser()
    with progress_bars() as progress:
        classes = induce_word_classes(read_lines(arguments.raw)) if arguments.raw else english.classes
        parser = train_parser(trees, classes, english.morphology, epochs=arguments.epochs or EPOCHS, progress=progress)
    with new_store(arguments.out, {"name": "parser", "sentences": len(trees)}) as folder:
        for table in parser.tables():
            save_table(table, folder)
    note(f"wrote {arguments.out}; use it with gengine parse --model {arguments.out}")
    return 0


def evaluate(arguments: Namespace) -> int:
    with warn_if_compiling():
        figures = evaluate_parser(load_parser(arguments.model or ENGLISH), _trees(arguments.data))
    for name, value in figures.items():
        print(f"{name}\t{value:.2f}")
    return 0
