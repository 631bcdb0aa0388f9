"""Notes and progress bars on standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from gengine.settings.cells import printable

if TYPE_CHECKING:
    from gengine.runtime.progress import Progress

T = TypeVar("T")


def note(message: str) -> None:
    print(f"gengine: {printable(message)}", file=sys.stderr)


@contextmanager
def progress_bars() -> Iterator["Progress"]:
    """Bars on a terminal; elsewhere a line for each stage."""
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}"),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeElapsedColumn(),
    )
    with rich.Progress(*columns, console=Console(stderr=True), disable=not sys.stderr.isatty()) as bars:

        def track(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
            if bars.disable:
                note(description)
            task, done = bars.add_task(description, total=total), 0
            for step in steps:
                yield step
                done += 1
                bars.update(task, completed=done)
            bars.update(task, total=done)

        yield track
