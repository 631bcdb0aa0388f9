"""An English tokenizer and sentence splitter that keep offsets.

Tokens follow Universal Dependencies (`do n't`, `Ann 's`), except that a hyphenated word stays whole.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Span(NamedTuple):
    """`text` is `source[start:end]`."""

    text: str
    start: int
    end: int


# These lead into what follows, so they never end a sentence.
_LEADING = r"Mr|Mrs|Ms|Dr|Prof|Gen|Col|Lt|Sgt|Capt|Sen|Rep|Gov|Rev|Mt|St|Fig|[Aa]pprox|vs|cf|ca|e\.g|i\.e"
# These end one only before a word that usually opens one.
_TRAILING = r"Inc|Ltd|Co|Corp|Jr|Sr|Ave|Blvd|Dept|etc|al|Jan|Feb|Apr|Aug|Sept?|Oct|Nov|Dec|Ph\.D"
_LETTER = r"[\w\u0300-\u036f]"
_CLITIC = rf"(?i:n['’]t|['’](?:s|d|m|re|ve|ll))(?!{_LETTER})"

_TOKEN = re.compile(
    rf"""
    [A-Za-z]+(?<![Cc]annot)(?=\s)
  | (?:https?://|www\.)[^\s<>"]*[\w/]
  | \w[\w.+-]{{0,63}}@\w[\w-]*(?:\.\w[\w-]*)+
  | \{{\w+\}}
  | (?:{_LEADING}|{_TRAILING})\.(?!\w)
  | No\.(?=\ ?\d)
  | (?:[A-Za-z]\.){{2,}}(?!\w)
  | [A-HJ-Z]\.(?=\ [A-Z])
  | \d+(?:[.,:/]\d+)+(?:-?[^\W\d]+)*
  | (?<=\w){_CLITIC}
  | [Cc]an(?=not\b)
  | {_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|[-'’&](?=\w)))*
  | \.{{2,}} | -{{2,}} | [!?]+
  | \S
    """,
    re.VERBOSE,
)
_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_STOP = re.compile(r"\.+|[!?]+|…")
_MAY_STOP = re.compile(rf"(?!(?:{_LEADING})\.$)(?:(?:{_TRAILING})\.|(?:[A-Za-z]\.){{2,}})")
_OPENERS = re.compile(r"The|An?|I|It|He|She|We|They|You|This|That|These|There|But|In|If|When|However")
_CLOSERS = frozenset("\"'”’)]»")


def token_texts(text: str) -> list[str]:
    return _TOKEN.findall(text)


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    found = _TOKEN.finditer(text, start, len(text) if end is None else end)
    return [Span(match.group(), *match.span()) for match in found]


def tokenize_sentences(text: str) -> Iterator[list[Span]]:
    """The tokens of each sentence. A blank line ends a sentence; a single line break does not."""
    for paragraph in _PARAGRAPH.finditer(text):
        tokens = tokenize(text, *paragraph.span())
        first, stop = 0, ""
        for index, token in enumerate(tokens):
            attached = index > 0 and tokens[index - 1].end == token.start
            if stop and not attached and _opens_sentence(stop, token.text):
                yield tokens[first:index]
                first = index
            if _STOP.fullmatch(token.text) or _MAY_STOP.fullmatch(token.text):
                stop = token.text
            elif not (attached and token.text in _CLOSERS):
                stop = ""
        yield tokens[first:]


def split_sentences(text: str) -> list[Span]:
    spans = ((tokens[0].start, tokens[-1].end) for tokens in tokenize_sentences(text))
    return [Span(text[start:end], start, end) for start, end in spans]


def _opens_sentence(stop: str, token: str) -> bool:
    if stop[0].isalpha():
        return bool(_OPENERS.fullmatch(token))
    return not token[0].islower() and token not in ",;:"
