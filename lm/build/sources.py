"""Reads a source as lines to parse."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gengine.errors import InputError
from gengine.lm.build.recipe import Source
from gengine.lm.english.printed import core
from gengine.lm.english.text import split_sentences, token_texts
from gengine.lm.pack.tables import OPEN, ORDINARY, PROMISE
from gengine.lm.syntax.conllu import UNKNOWN, Sentence, Token, read_conllu, text_of
from gengine.runtime.files import read_blocks, read_lines

if TYPE_CHECKING:
    from markdown_it.token import Token as Markup

MAX_LINE_WORDS = 120
# A line this short is kept whole even if it is two sentences: `Less fuss. More flavor.`
_SHORT_LINE_WORDS = 12
_WRAPPED_LINE_CHARACTERS, _MOST_WRAPPED_LINES = 60, 1_000
_FRONT_MATTER = re.compile(r"\A---\n\w[^\n]*:.*?\n---\n", re.DOTALL)
_PROSE, _MOST_MARKDOWN = ("text", "code_inline"), 2_000_000
_DIRECTION = re.compile(r"\[[^][]*\]|\([^()]*\)|\*[^*\s][^*]*\*(?!\*)|<[^<>]*>")
_QUOTES = re.compile(r"[\"“”«»„]|(?<!\w)['‘](?=\w.*['’](?!\w))|(?<=[,.!?])['’]")
_DOTS = re.compile(r"\s*(?:\.{3,}|…)(?=(\s+[a-z])?)")
_PLACE_MARKS = re.compile(r"[][*]")
_BULLET = re.compile(r"^(?:[-*•>]+|#+|\d+[.)])\s+")


class Line(NamedTuple):
    text: str
    tags: str = ""
    kind: str = ""
    """Where its section of a bank begins, a tab, and that section's title."""
    places: str = ""
    """For a bank, a digit for each word: its index in `PLACES`."""
    poem: str = ""
    """Where the poem that it is part of begins."""
    merit: str = ""
    """`+` for one of a bank's best lines, and `-` for a flat one."""


def read_source(source: Source) -> Iterator[Line]:
    if source.layout == "bank":
        yield from read_bank(source.path)
        return
    for path in source.files or [source.path]:
        kind = path.name.lower().removesuffix(".xz").rpartition(".")[2]
        lines = _READERS.get(kind, read_lines)(path)
        lines = (unicodedata.normalize("NFC", line).replace("—", " — ") for line in lines)
        lines = lines if source.layout == "lines" else map(_as_spoken, lines)
        for text in lines if source.layout == "lines" or kind == "conllu" else _sentences(lines):
            if core(text) and len(text.split()) <= MAX_LINE_WORDS:
                yield Line(text)


def _as_spoken(line: str) -> str:
    """Without stage directions, quotation marks and trailing dots, none of which a pattern can hold."""
    spoken = _QUOTES.sub("", _DIRECTION.sub("", line))
    spoken = _DOTS.sub(lambda dots: "," if dots[1] else ".", spoken.lstrip(".… "))
    return re.sub(r"\s+(?=[,.!?;:](?:\s|$))", "", spoken) if spoken != line.lstrip() else line


def _conllu_lines(path: Path) -> Iterator[str]:
    """Only the text is taken, since a pack's arcs must all come from one parser."""
    return (text_of(sentence) for sentence in read_conllu(path, needs_trees=False))


def _markdown_lines(path: Path) -> Iterator[str]:
    """The prose, without code, tables, images, addresses or front matter. It is read a few blocks at a time."""
    from markdown_it import MarkdownIt

    markdown, rest, is_first = MarkdownIt("commonmark").enable(["table", "strikethrough"]), "", True
    for block in chain(read_blocks(path), [None]):
        rest += _FRONT_MATTER.sub("", block) if is_first and block else block or ""
        tokens, is_first = markdown.parse(rest), False
        # The last paragraph or fence may go on in the next block.
        open_from = max((t.map[0] for t in tokens if t.level == 0 and t.map), default=0)
        done = open_from if block and len(rest) < _MOST_MARKDOWN else len(rest)
        for opener, token in pairwise(tokens):
            if token.type == "inline" and opener.tag not in ("th", "td") and (token.map or [0])[0] < done:
                yield from [*"".join(_prose(token.children or [])).split("\n"), ""]
        rest = "\n".join(rest.split("\n")[done:])


def _prose(tokens: "list[Markup]") -> Iterator[str]:
    struck = 0
    for token in tokens:
        if token.tag == "s":
            struck += token.nesting
        elif token.type.endswith("break"):
            yield "\n"
        elif token.type in _PROSE and not struck:
            yield token.content


_READERS: dict[str, Callable[[Path], Iterator[str]]] = {
    "md": _markdown_lines,
    "markdown": _markdown_lines,
    "conllu": _conllu_lines,
}


def read_bank(folder: Path) -> Iterator[Line]:
    """docs/packs.md gives the format."""
    if not folder.is_dir():
        raise InputError(f"cannot read the bank {folder}: no such folder")
    for path in sorted(folder.glob("*.tsv")):
        kind = poem = ""
        for number, row in enumerate(read_lines(path), 1):
            here = f"{folder.parent.name}/{folder.name}/{path.name}:{number}"
            if row.startswith("# kind:"):
                title = row.removeprefix("# kind:").strip()
                kind = "" if title == "general" else f"{here}\t{title}"
            if not row.strip() or row.startswith("#"):
                poem = here if path.name.startswith("poems") else ""
                continue
            marked, tags, merit = [*row.strip().split("\t"), "", ""][:3]
            text = _PLACE_MARKS.sub("", marked)
            tags = tags or " ".join(UNKNOWN for _ in token_texts(text))
            if len(tags.split()) != len(token_texts(text)):
                raise InputError(f"{path}:{number}: expected one tag for each of {token_texts(text)}")
            places = (
                OPEN if "[" in run else PROMISE if "*" in run else ORDINARY for run in marked.split() if core(run)
            )
            yield Line(text, tags, kind, "".join(map(str, places)), poem, merit)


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
        if pieces and not (wrapped and len(pieces) < _MOST_WRAPPED_LINES and text and text == line.strip()):
            yield " ".join(pieces)
            pieces = []
        if text:
            pieces.append(text)
    yield " ".join(pieces)
