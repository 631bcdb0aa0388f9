"""Reading users' text files."""

import codecs
import io
import lzma
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from gengine.errors import InputError

MAX_LINE_CHARACTERS = 1_000_000
STANDARD_INPUT = Path("-")
_TEXT_FILE = re.compile(r".*\.(?:txt|text|md|markdown|conllu)(?:\.xz)?", re.IGNORECASE)
_BLOCK_BYTES = 1 << 19


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def text_files(path: Path) -> list[Path]:
    """The file itself, or the text files under a folder."""
    if not path.is_dir():
        return [path]
    named = (file for file in path.rglob("*") if _TEXT_FILE.fullmatch(file.name) and file.is_file())
    files = sorted(file for file in named if not any(part[0] == "." for part in file.relative_to(path).parts))
    if not files:
        raise InputError(f"{path} holds no .txt, .md or .conllu file")
    return files


def is_stored(path: Path) -> bool:
    """Whether reading ahead is harmless: nobody waits for an answer before sending the next line."""
    return sys.stdin.seekable() if path == STANDARD_INPUT else path.is_file()


def read_lines(path: Path, encoding: str | None = None, flag: str = "--encoding") -> Iterator[str]:
    """Lines of a file (`.xz` too; `-` is standard input), without their endings or a BOM.

    Pass `encoding`, even if it is UTF-8, where the user can choose it with `flag`.
    """
    return (line for lines in read_batches(path, encoding, flag) for line in lines)


def read_batches(path: Path, encoding: str | None = None, flag: str = "--encoding") -> Iterator[list[str]]:
    """The lines of `read_lines`, as many at a time as have arrived."""
    number, rest = 0, ""
    for text in _decoded(path, encoding, flag):
        *lines, rest = (rest + text).split("\n")
        if max(map(len, [*lines[:1], rest])) > MAX_LINE_CHARACTERS:
            raise InputError(f"{name_of(path)}:{number + 1}: over {MAX_LINE_CHARACTERS:,} characters")
        number += len(lines)
        yield from [lines] if lines else []
    yield from [[rest]] if rest else []


def read_text(path: Path, limit: int) -> str:
    """The whole of a file of up to `limit` characters."""
    pieces, size = [], 0
    for text in _decoded(path, None):
        pieces.append(text)
        if (size := size + len(text)) > limit:
            raise InputError(f"{name_of(path)} has over {limit:,} characters")
    return "".join(pieces)


def read_blocks(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Whole lines with their breaks, as soon as they arrive. A very long line is cut at a pause, if it has one."""
    rest, closed = "", True
    for text in _decoded(path, encoding):
        rest += text
        end = rest.rfind("\n") + 1
        if not end and len(rest) > MAX_LINE_CHARACTERS:
            end = max(map(rest.rfind, "。，！？ \t")) + 1 or len(rest)
        if end:
            yield rest[:end]
            rest, closed = rest[end:], rest[end - 1] == "\n"
    yield from [rest + "\n"] if rest or not closed else []


def _decoded(path: Path, encoding: str | None, flag: str = "--encoding") -> Iterator[str]:
    name = (encoding or "utf-8").upper()
    mend = (
        "save it as UTF-8, or " * (name == "UTF-8") + f"name its encoding with {flag}"
        if encoding
        else "save it as UTF-8"
    )
    try:
        "".encode(name)
        codec = "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(codec)(), translate=True)
    except (LookupError, ValueError):
        raise InputError(f"{encoding} is no text encoding; try utf-8, gb18030, big5 or utf-16") from None
    try:
        with _open(path) as stream:
            while True:
                block = stream.read1(_BLOCK_BYTES)
                if "\0" in (text := decoder.decode(block, final=not block)):
                    raise UnicodeError
                yield text
                if not block:
                    return
    except UnicodeError:
        raise InputError(f"{name_of(path)} is not {name} text; {mend}") from None
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise InputError(f"cannot read {name_of(path)}: {getattr(error, 'strerror', None) or error}") from None


def _open(path: Path) -> Any:
    if path == STANDARD_INPUT:
        return nullcontext(sys.stdin.buffer)
    return lzma.open(path) if path.suffix.lower() == ".xz" else path.open("rb")
