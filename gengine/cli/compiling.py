"""Says so when numba compiles, since the first run after an install would otherwise look hung."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from gengine.cli.terminal import note


class _CompileNotice(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, event: Any) -> None:
        if not self.said and sys.stderr.isatty():
            note("compiling, which takes some seconds the first time only")
        self.said = True

    def on_end(self, event: Any) -> None:
        pass


@contextmanager
def warn_if_compiling() -> Iterator[None]:
    with event.install_listener("numba:compile", _CompileNotice()):
        yield
