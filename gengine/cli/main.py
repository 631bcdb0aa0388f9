"""The entry point: runs a command, and turns every expected failure into a message and an exit status."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from gengine.cli.arguments import parse_arguments
from gengine.cli.terminal import note
from gengine.errors import GengineError

_INTERRUPTED, _BROKEN_PIPE = 130, 141
_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def program() -> int:
    """`main` in a process of its own. The collector would otherwise take a fifth of a short run, to free nothing."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    status = main()
    gc.freeze()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
    module, _, function = arguments.run.partition(":")
    try:
        status: int = getattr(import_module(f"gengine.cli.{module}"), function)(arguments)
        sys.stdout.flush()
    except GengineError as error:
        note(str(error))
        return error.status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Or Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except OSError as error:
        note(f"{error.filename or 'output'}: {error.strerror or error}")
        return 2
    return status
