"""Reads a source as lines to parse."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from gengine.errors import InputError
from gengine.lm.build.recipe import Source
from gengine.lm.conllu import UNKNOWN, Sentence, Token
from gengine.lm.files import read_lines
from gengine.lm.printed import core
from gengine.lm.text import split_sentences, token_texts

MAX_LINE_WORDS = 120
_TEXT_FILE = re.compile(r".*\.(?:txt|text|md)(?:\.xz)?", re.IGNORECASE)
# A line this short is kept whole even if it is two sentences: `Less fuss. More flavor.`
_SHORT_LINE_WORDS = 12
_WRAPPED_LINE_CHARACTERS = 60
_BULLET = re.compile(r"^(?:[-*•>]+|#+|\d+[.)])\s+")


class Line(NamedTuple):
    text: str
    tags: str = ""
    kind: str = ""


def text_files(path: Path) -> list[Path]:
    """The file itself, or the text files under a folder."""
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("*") if _TEXT_FILE.fullmatch(file.name) and file.is_file())
    if not files:
        raise InputError(f"{path} holds no .txt or .md file")
    return files


def read_source(source: Source) -> Iterator[Line]:
    if source.layout == "bank":
        yield from read_bank(source.path)
        return
    lines = (unicodedata.normalize("NFC", line).replace("—", " — ") for line in read_lines(source.path))
    for text in lines if source.layout == "lines" else _sentences(lines):
        if core(text) and len(text.split()) <= MAX_LINE_WORDS:
            yield Line(text)


def read_bank(folder: Path) -> Iterator[Line]:
    """Lines in sections headed `# kind: ...`, where `general` is no kind. A tab and Penn tags may follow a line."""
    if not folder.is_dir():
        raise InputError(f"cannot read the bank {folder}: no such folder")
    for path in sorted(folder.glob("*.tsv")):
        kind = ""
        for number, row in enumerate(read_lines(path), 1):
            if row.startswith("# kind:"):
                kind = "" if row.split(":")[1].strip() == "general" else f"{folder.name}/{path.name}:{number}"
            elif row.strip() and not row.startswith("#"):
                text, _, tags = row.strip().partition("\t")
                tags = tags or " ".join(UNKNOWN for _ in token_texts(text))
                if len(tags.split()) != len(token_texts(text)):
                    raise InputError(f"{path}:{number}: expected one tag for each of {token_texts(text)}")
                yield Line(text, tags, kind)


def tagged_sentences(lines: Iterable[Line]) -> Iterator[Sentence]:
    for line in (line for line in lines if not line.tags.startswith(UNKNOWN)):
        tags = iter(line.tags.split())
        for sentence in split_sentences(line.text):
            yield [Token(form, xpos=next(tags)) for form in token_texts(sentence.text)]


def _sentences(lines: Iterable[str]) -> Iterator[str]:
    for paragraph in _unwrapped(lines):
        if len(paragraph.split()) <= _SHORT_LINE_WORDS:
            yield paragraph
        else:
            yield from (sentence.text for sentence in split_sentences(paragraph))


def _unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """Join a long line to the next if it stops in mid-sentence. Short lines, such as slogans, stand alone."""
    pieces: list[str] = []
    for line in lines:
        text = _BULLET.sub("", line.strip())
        wrapped = (
            pieces and len(pieces[-1]) >= _WRAPPED_LINE_CHARACTERS and pieces[-1].rstrip("\"'”’)")[-1:] not in ".!?"
        )
        if pieces and not (wrapped and text and text == line.strip()):
            yield " ".join(pieces)
            pieces = []
        pieces += [text] if text else []
    yield " ".join(pieces)
