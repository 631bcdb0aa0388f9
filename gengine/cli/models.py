"""What the `train` and `evaluate` commands share."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from gengine.cli.compiling import warn_if_compiling
from gengine.cli.terminal import note, progress_bars
from gengine.errors import InputError
from gengine.lm.pack.store import Table, check_replaceable, save_model
from gengine.runtime.files import read_lines
from gengine.runtime.progress import Progress

T = TypeVar("T")


def some(examples: Iterable[T], paths: list[Path]) -> list[T]:
    if not (found := list(examples)):
        raise InputError(f"{', '.join(map(str, paths))} holds no sentence")
    return found


@contextmanager
def training(arguments: Namespace, name: str, command: str) -> Iterator[tuple[Progress, list[Table]]]:
    """Yields a list for the model's tables, and saves them. Whatever would stop that is found before training."""
    check_replaceable(arguments.out)
    card = "".join(f"{line}\n" for line in read_lines(arguments.card)) if arguments.card else ""
    tables: list[Table] = []
    with warn_if_compiling(), progress_bars() as progress:
        yield progress, tables
    save_model(arguments.out, {"name": name}, tables, card)
    note(f"wrote {arguments.out}; use it with gengine {command} --model {arguments.out}")


def print_figures(figures: dict[str, float]) -> None:
    for name, value in figures.items():
        print(f"{name}\t{value:.2f}")
