"""`gengine parse`, `gengine train parser` and `gengine evaluate parser`."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from gengine.cli.compiling import warn_if_compiling
from gengine.cli.models import print_figures, some, training
from gengine.lm.pack.store import ENGLISH
from gengine.lm.parser.model import load_parser, load_transition_parser
from gengine.lm.parser.training import EPOCHS, evaluate_parser, train_parser
from gengine.lm.syntax.conllu import Sentence, format_conllu, read_conllu
from gengine.runtime.files import read_lines
from gengine.runtime.parallel import parallel_map
from gengine.settings.cells import printable

_BLOCK_CHARACTERS = 1_000_000


def parse(arguments: Namespace) -> int:
    run = partial(_parse_block, arguments.model, arguments.tokenized)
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


def _parse_block(model: Path | None, tokenized: bool, block: tuple[int, str]) -> str:
    (offset, text), parser = block, load_parser(model)
    if tokenized:
        sentences = parser.parse_tokens([tokens for line in text.split("\n") if (tokens := line.split())])
    else:
        sentences = parser.parse(text, offset)
    return "".join(map(format_conllu, sentences))


def _trees(paths: list[Path]) -> list[Sentence]:
    return some(chain.from_iterable(map(read_conllu, paths)), paths)


def train(arguments: Namespace) -> int:
    from gengine.lm.build.word_classes import induce_word_classes

    with training(arguments, "parser", "parse") as (progress, tables):
        trees, english = _trees(arguments.data), load_transition_parser(ENGLISH)
        classes = induce_word_classes(read_lines(arguments.raw)) if arguments.raw else english.classes
        parser = train_parser(trees, classes, english.morphology, epochs=arguments.epochs or EPOCHS, progress=progress)
        tables += parser.tables()
    return 0


def evaluate(arguments: Namespace) -> int:
    with warn_if_compiling():
        figures = evaluate_parser(load_parser(arguments.model), _trees(arguments.data))
    print_figures(figures)
    return 0
