"""Reading users' text files."""

import io
import lzma
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from gengine.errors import InputError

MAX_LINE_CHARACTERS = 1_000_000
STANDARD_INPUT = Path("-")


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_lines(path: Path) -> Iterator[str]:
    """Lines of a UTF-8 file (`.xz` too; `-` is standard input), without their endings or a BOM."""
    try:
        with _open(path) as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(f"{name_of(path)}:{number}: over {MAX_LINE_CHARACTERS:,} characters")
                if "\0" in line:
                    raise InputError(f"{name_of(path)} is not UTF-8 text; save it as UTF-8")
                yield line.rstrip("\n")
    except UnicodeDecodeError:
        raise InputError(f"{name_of(path)} is not UTF-8 text; save it as UTF-8") from None
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise InputError(f"cannot read {name_of(path)}: {getattr(error, 'strerror', None) or error}") from None


def _open(path: Path) -> IO[str]:
    if path == STANDARD_INPUT:
        return io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig")
    if path.suffix.lower() == ".xz":
        return lzma.open(path, "rt", encoding="utf-8-sig")
    return path.open(encoding="utf-8-sig")
