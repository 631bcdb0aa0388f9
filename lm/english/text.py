"""An English tokenizer and sentence splitter that keep offsets.

Tokens follow Universal Dependencies (`do n't`, `Ann 's`), except that a hyphenated word stays whole.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from gengine.lm.english.markup import CITATION, block_marker


class Span(NamedTuple):
    """`text` is `source[start:end]`."""

    text: str
    start: int
    end: int


# These lead into what follows, so they never end a sentence.
_LEADING = r"Mr|Mrs|Ms|Dr|Prof|Gen|Col|Lt|Sgt|Capt|Sen|Rep|Gov|Rev|Mt|St|Fig|Rs|[Aa]pprox|vs|cf|ca|e\.g|i\.e"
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
  | (?<!°)[A-HJ-Z]\.(?=\ [A-Z])
  | \d+(?:[.,:/]\d+)+(?:-?[^\W\d]+)*
  | (?<=\w){_CLITIC}
  | (?<=[\w.]\ )'(?:s|d|m|re|ve|ll)(?=\ )
  | [Cc]an(?=not\b)
  | {_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|[-'’&](?=\w)))*
  | \.{{2,}} | -{{2,}} | [!?]+ | `` | ''
  | \S
    """,
    re.VERBOSE,
)
_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
# Wrapped prose may break before a dash or a number, which then looks like a list's marker.
_MARKER_OR_PROSE = re.compile(r"[-–+] +[^A-Z\[]|\d+\. |\(\d|\d{3}")
_BROKEN_HYPHEN = re.compile(r"(?<=\w)-\r?\n[ \t]*(?=\w)")
_CAPITAL = re.compile(r"[A-Z]")
_USUAL_SENTENCE, _LONGEST_SENTENCE = 15, 200
_WRAP_WIDTHS, _RAGGED = range(36, 133), 4
_STOP = re.compile(r"\.+|[!?]+|…")
_MAY_STOP = re.compile(rf"(?!(?:{_LEADING})\.$)(?:(?:{_TRAILING})\.|(?:[A-Za-z]\.){{2,}})")
_OPENERS = re.compile(
    r"The|An?|I|It|He|She|We|They|You|This|That|These|There|But|In|If|When|However|Do|Please|Our|Your"
)
_LEADS_ON = frozenset("a an the of to in on at by for from with and or but".split())
_CLOSERS = frozenset("\"'”’)]»")
_SUFFIX = r"Com|Org|Net|Edu|Gov|Io|Co|Ai|Uk|Js|Py|Md|Txt|Pdf|Docx?|Xlsx?|Pptx?|Csv|Json|Xml|Html?|Jpe?g|Png|Zip|Exe"
# A stop that lost its space stands between two plain words, which are no part of a longer name, a path or a call.
_WORD_BEFORE_STOP = re.compile(
    rf"""(?<![^\s("“$£€])(?!(?:{_LEADING})\.)(\w[^\W_]*(?:[-'’,][^\W_]+)*[%)”]?)[.!?]["”)]?\Z"""
)
_WORD_AFTER_STOP = re.compile(rf"(?!(?:{_SUFFIX})\b)(?:[A-Z][a-z]+|[AI])(?:[-'’][a-z]+)*[,:]?\s")
_FEWEST_TOKENS_BEFORE_STOP, _LONGEST_WORD = 3, 40


def token_texts(text: str) -> list[str]:
    return _TOKEN.findall(text)


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    found = _TOKEN.finditer(text, start, len(text) if end is None else end)
    return [Span(match.group(), *match.span()) for match in found]


def tokenize_sentences(text: str, cased: bool = True) -> Iterator[list[Span]]:
    """The tokens of each sentence. A blank line ends a sentence; a single line break does not.

    Unless the text is `cased`, a sentence may open in lower case.
    """
    for paragraph in _PARAGRAPH.finditer(text):
        tokens = tokenize(text, *paragraph.span())
        first, stop, previous, cited_until = 0, "", -1, 0
        for index, token in enumerate(tokens):
            attached = index > 0 and tokens[index - 1].end == token.start
            # Citation marks after a stop belong to the sentence that it ends.
            if stop and attached and token.start >= cited_until and (marks := CITATION.match(text, token.start)):
                cited_until = marks.end()
            if token.end <= cited_until:
                continue
            # In lower case, `s. aureus` is a name.
            anything_opens = not cased and stop in (".", "!", "?") and len(tokens[previous - 1].text) > 1
            if stop and attached and token.start != cited_until:
                opens = index - first > _FEWEST_TOKENS_BEFORE_STOP and _lost_its_space(text, token)
            else:
                opens = bool(stop) and not (attached and token.text in _CLOSERS)
                opens = opens and (anything_opens or _opens_sentence(stop, token.text))
            if opens:
                yield tokens[first:index]
                first = index
            if token.text[-1] in ".!?…" and (_STOP.fullmatch(token.text) or _MAY_STOP.fullmatch(token.text)):
                stop = token.text
            elif not (attached and token.text in _CLOSERS):
                stop = ""
            previous = index
        yield tokens[first:]


def split_sentences(text: str) -> list[Span]:
    spans = ((tokens[0].start, tokens[-1].end) for tokens in tokenize_sentences(text))
    return [Span(text[start:end], start, end) for start, end in spans]


def document_sentences(text: str) -> Iterator[Span]:
    """Of prose that may be hard-wrapped, or hold headings and lists. Each sentence's text has single spaces."""
    cased = len(_CAPITAL.findall(text, 0, 20_000)) * 1_000 > min(len(text), 20_000)
    for start, end in _unwrapped(text, cased):
        start += block_marker(text[start:end])
        for tokens in chain.from_iterable(map(_readable, tokenize_sentences(text[start:end], cased))):
            first, last = start + tokens[0].start, start + tokens[-1].end
            yield Span(" ".join(_BROKEN_HYPHEN.sub("-", text[first:last]).split()), first, last)


def _readable(tokens: list[Span]) -> Iterator[list[Span]]:
    """Text without sentence marks, such as a transcript, is cut at pauses or else at a sentence's usual length."""
    start = 0
    if len(tokens) > _LONGEST_SENTENCE:
        for at, token in enumerate(tokens[:-1], 1):
            if at - start >= _USUAL_SENTENCE * (1 if token.text in ",;:" else 2):
                yield tokens[start:at]
                start = at
    yield tokens[start:]


def _unwrapped(text: str, cased: bool) -> Iterator[tuple[int, int]]:
    """A line runs on if the next starts in lower case, or if the next one's first word would not have fitted."""
    for paragraph in _PARAGRAPH.finditer(text):
        lines = list(_LINE.finditer(text, *paragraph.span()))
        width = max((len(line.group()) for line in lines if " " in line.group()), default=0)
        start, in_list = lines[0].start(), block_marker(lines[0].group()) > 0
        for line, following in pairwise(lines):
            full = len(line.group()) + 1 + len(following.group().split(None, 1)[0]) > width - _RAGGED
            runs_on = (full and width in _WRAP_WIDTHS) or (cased and following.group()[0].islower())
            runs_on = runs_on or (cased and line.group().rsplit(None, 1)[-1] in _LEADS_ON)
            is_item = block_marker(following.group()) > 0
            opens_item = is_item and (in_list or not _MARKER_OR_PROSE.match(following.group()))
            if not runs_on or opens_item or line.group()[0] == "#":
                yield start, line.end()
                start, in_list = following.start(), is_item
        yield start, lines[-1].end()


def _lost_its_space(text: str, token: Span) -> bool:
    """Whether the token opens a sentence, though it touches the stop before it: `in June.Workers were`."""
    if not _WORD_AFTER_STOP.match(text, token.start):
        return False
    before = _WORD_BEFORE_STOP.search(text, max(token.start - _LONGEST_WORD, 0), token.start)
    if not before or len(before[1]) == 1:
        return False
    return not _MAY_STOP.fullmatch(before[0]) or _opens_sentence(before[0], token.text)


def _opens_sentence(stop: str, token: str) -> bool:
    if stop[0].isalpha():
        return bool(_OPENERS.fullmatch(token))
    return not token[0].islower() and token not in ",;:"
