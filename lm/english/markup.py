"""Tells a text from its markup: escape codes, citation marks, inline Markdown, labels and block markers.

markdown-it-py keeps no places for inline text, and reads `2*3*4` as emphasis, so marks are paired here.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class Plain(NamedTuple):
    """`offsets[i]` is the place in the source of `text[i]`. Only the space that stands for a `<br>` is new."""

    text: str
    offsets: Sequence[int]


class _Cut(NamedTuple):
    start: int
    end: int
    # Something that took a word's place takes one of the spaces around it too.
    is_word: bool = False


_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NUMBERS = r"[1-9]\d{0,2}(?:(?:, ?|[-–])[1-9]\d{0,2})*+"
_NOTE = r"\^[\w-]+|(?:note|nb) \d+|(?i:(?:[a-z]+ ){1,2}needed|(?:by )?whom?\?|when\?)"
# What may be a citation mark. Straight after a stop it is one.
CITATION = re.compile(rf"(?:\[(?:{_NUMBERS}|{_NOTE})\])++|[{_RAISED}]++(?:[,˒⁻–][{_RAISED}]++)*+")

_MAY_BE_MARKUP = re.compile(rf"[\x1b\x9b*_`~\[<{_RAISED}]")
_ESCAPE_CODE = re.compile(
    r"""
    \x1b\[9m[^\x1b\r\n]*                        # with the text that it strikes out
  | (?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]          # colours and cursor moves
  | \x1b[\]PX^_][^\x07\x1b\r\n]*+(?:\x07|\x1b\\)  # titles and links
  | \x1b(?:[!-/]*+[0-~])?
    """,
    re.VERBOSE,
)

_ITEM_NUMBER = r"\d{1,3}\.|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)"
_BLOCK = rf"(?:(?:[-*+•◦▪‣–]|{_ITEM_NUMBER}|\#{{1,6}}|\[[ xX]\]|[☐☑☒])[ \t]+|>+(?:[ \t]+|$|(?=[^\W\d])))"
_BLOCK_MARKER = re.compile(rf"[ \t]*{_BLOCK}*")
_LONGEST_MARKER = 40

_TARGET = r"""\((?:[^\s()]|\([^\s()]*+\))*+(?:[ ]"[^"\r\n]*+")?\)"""
_ATTRIBUTES = r"""(?:[ ]+[\w-]+=(?:"[^"<\r\n]*+"|'[^'<\r\n]*+'|[^\s<>"']++))*+[ ]*"""
_STRIKING_TAGS = ("s", "del", "strike")
_TAGS = "|".join([*_STRIKING_TAGS, *"a abbr b cite code em font i ins kbd mark small span strong sub tt u".split()])
# A part that fails stops at the next of its own opening marks, which keeps the scan linear.
_MARK = re.compile(
    rf"""
    (?P<verbatim>
        ^[ ]{{0,3}}```[^`\n]*+\n(?s:.*?)^[ ]{{0,3}}```+
      | ^\[[^\[\]\n]++\]:(?=[ ])
      | (?:://|\bwww\.)(?:(?:(?!~~)[^\s<>"`\[\]]|\[\w*+\])*(?:[^\W_{_RAISED}]|/))?
      | \{{[^{{}}\n]*+\}} | \*\|\w++\|\*
      | (?:\\[^\W_][\w.-]*+)++\\?
      | (?<=\w\.)_++\w++ | \b_\w++(?=\(|\.\w)
    )
  | (?P<block>\n(?=[ \t\r]*+\n|[ \t]*+(?!>){_BLOCK}))
  | (?P<escaped>\\[*_`~\[\]<])
  | (?<![\w`])(?P<code>`(?![ ])[^`\n]++(?<![ ])`|``(?![ ])(?:[^`\n]|`(?!`))++(?<![ ])``|```[^`\n]++```)(?!`)
  | (?P<autolink><https?://[^\s<>]++>)
  | (?P<linked_citation>\[(?:\d{{1,3}}|\[\d{{1,3}}\])\](?=\([^\s()]*[/\#]){_TARGET}|<sup>(?:\[\w{{1,3}}\])++</sup>)
  | (?P<citation>(?:{CITATION.pattern.replace(" ", "[ ]")})|<sup>{_NUMBERS.replace(" ", "[ ]")}</sup>)
  | (?P<ordinal><sup>(?:st|nd|rd|th)</sup>)
  | (?P<bracket>!?\[)
  | (?P<link_end>\](?:{_TARGET})?)
  | (?P<emphasis>\*++|_++)
  | (?P<strike>~++)
  | (?P<line_break>(?i:<br[ ]?/?>))
  | (?P<tag></?(?P<name>(?i:{_TAGS})){_ATTRIBUTES}>)
    """,
    re.VERBOSE | re.MULTILINE,
)
_DEFINITION = re.compile(r"^(\[[^\[\]\n^]++\]): ", re.MULTILINE)
_REFERENCE = re.compile(r"\[[^\[\]\n]++\]")
_LINE_BREAK = re.compile(r"(?i:<br ?/?>)")
_SPACES = re.compile(r"[ \t]*")
_WITHIN_LINE = re.compile(r"[^\r\n]+")

# These see the `_CONTEXT` characters before a mark.
_CONTEXT = 40
_WORD_BEFORE = re.compile(r"(?<![\w.])[^\W\d_]{3,}\Z|(?<![\w.])\d+%?\Z")
_NEEDS_NOUN = re.compile(r"(?:\b(?i:in|of|by|to|from|see|is|and)|=) \Z")
_TAKES_FOOTNOTE = re.compile(r"""(?:[.,;:!?…"”’]|\b(?!(?:inch|f[eo]+t|mile|yard|\w*met[er]{2})e?s?\Z)[^\W\d_]{4,})\Z""")
_AT_STOP = re.compile(r"[.!?](?!\w)")
_CODE_GOES_ON = re.compile(r"\(|\.\w| ?=")

_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?"
_LABEL = re.compile(
    rf"(?:(?:\[[\d/., -]{{0,12}}{_TIME}\]|\({_TIME}\)|{_TIME}(?: -)?) )?"
    r"(?P<name>@?[^\W\d][\w.'’-]{0,30}(?: [\w#][\w.'’-]{0,30}){0,3})"
    rf"(?: ?\([^()\n]{{1,40}}\)| \[[^\[\]\n]{{1,40}}\]| {_TIME})?:[ \t]+"
)
_DATELINE = re.compile(r"[A-Z][A-Z .'’]{2,30}(?:, [A-Z][\w. ]{1,25}){0,2}(?: \([\w ]{1,30}\))? (?:[-–—]|--) ")
_NAME_PARTICLES = frozenset("al bin da de del der di la le of van von".split())


def plain(text: str) -> Plain:
    """A line or a document without escape codes, citation marks, inline markup and what is struck out.

    Line breaks, block markers, fenced code, addresses, `{placeholders}` and marks that have no partner stay.
    """
    whole = Plain(text, range(len(text)))
    if not _MAY_BE_MARKUP.search(text):
        return whole
    # Escape codes go first, since they may stand inside any other mark.
    shown = _without(whole, [_Cut(*code.span()) for code in _ESCAPE_CODE.finditer(text)])
    cuts = _Marks(shown.text).cuts()
    return _without(shown, [_with_spare_space(shown.text, cut) for cut in _merged(shown.text, cuts)])


def speaker_label(line: str) -> int:
    """The length of an opening label such as `Tom: `, `[10:02] priya_k: ` or `Update: `, or else 0."""
    label = _LABEL.match(line)
    if not label:
        return 0
    *words, last = label["name"].split()
    if any(word.endswith(".") and len(word) > len("Prof.") for word in words):
        return 0  # A sentence has ended.
    # Of several words, one in lower case makes a clause: `He said: `.
    is_clause = words and (last[0].islower() or any(w[0].islower() and w not in _NAME_PARTICLES for w in words))
    return 0 if is_clause else label.end()


def dateline(line: str) -> int:
    """The length of an opening such as `OSLO, Jan 14 (Reuters) - `, or else 0. `WARNING - ` has the same form."""
    found = _DATELINE.match(line)
    return found.end() if found else 0


def block_marker(line: str) -> int:
    """The length of the opening indent, bullets, number, checkbox, `> ` and `## `, or else 0."""
    marker = _BLOCK_MARKER.match(line)
    return marker.end() if marker else 0


class _Marks:
    """One pass over a text, which pairs each closing mark with the nearest open one of its kind."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.references = {name.lower() for name in _DEFINITION.findall(text)}
        self.open_marks: defaultdict[str, list[_Cut]] = defaultdict(list)
        self.open_tags: defaultdict[str, list[_Cut]] = defaultdict(list)
        self.citations: list[_Cut] = []
        self.subscripts_or_citations: list[_Cut] = []

    def cuts(self) -> list[_Cut]:
        cuts = [cut for mark in _MARK.finditer(self.text) for cut in self._read(mark)]
        # `rates[2]` is a citation only in a text that cites.
        return cuts + (self.citations + self.subscripts_or_citations if self.citations else [])

    def _read(self, mark: re.Match[str]) -> Iterable[_Cut]:
        start, end = mark.span()
        match mark.lastgroup:
            case "block":
                self.open_marks.clear()
            case "escaped":
                return [_Cut(start, start + 1)]
            case "code":
                ticks = len(mark.group()) - len(mark.group().lstrip("`"))
                return [_Cut(start, start + ticks), _Cut(end - ticks, end)]
            case "autolink":
                return [_Cut(start, start + 1), _Cut(end - 1, end)]
            case "ordinal":
                return [_Cut(start, start + len("<sup>")), _Cut(end - len("</sup>"), end)]
            case "linked_citation":
                self.citations.append(_Cut(start, end, is_word=True))
            case "citation":
                self._citation(start, end)
            case "bracket":
                self.open_marks["["].append(_Cut(start, end))
            case "link_end":
                return self._link(start, end)
            case "emphasis":
                return self._emphasis(start, end)
            case "strike":
                return self._strike(start, end)
            case "line_break":
                return [_Cut(start, end, is_word=True)]
            case "tag":
                return self._tag(mark["name"].lower(), start, end)
        return ()

    def _around(self, start: int, end: int) -> tuple[str, str]:
        return self.text[start - 1] if start else " ", self.text[end : end + 1] or " "

    def _citation(self, start: int, end: int) -> None:
        cut, mark = _Cut(start, end, is_word=True), self.text[start:end]
        before, after = self._around(start, end)
        context = self.text[max(start - _CONTEXT, 0) : start].rstrip("*_")
        if mark[0] != "[":
            # Otherwise it is a power or an isotope: m², 10⁶, ¹⁴C.
            is_citation = bool(_TAKES_FOOTNOTE.search(context)) and not after.isalnum()
        elif not mark[1].isdigit():
            is_citation = True
        elif before.isalnum() or before == "]":
            word = None if _CODE_GOES_ON.match(self.text, end) else _WORD_BEFORE.search(context)
            is_citation = bool(word and (not word.group()[0].islower() or _AT_STOP.match(self.text, end)))
            if word and not is_citation:
                self.subscripts_or_citations.append(cut)
            # `[sic][1]`, but not `a[i][1]`.
            is_citation = is_citation or (before == "]" and context.rpartition("[")[0][-1:] in " ")
        else:
            # The sentence needs the mark in `as shown in [3]`.
            is_citation = not _NEEDS_NOUN.search(context)
        if is_citation:
            self.citations.append(cut)

    def _link(self, start: int, end: int) -> Iterable[_Cut]:
        if not self.open_marks["["]:
            return ()
        opener, target = self.open_marks["["].pop(), self.text[start + 1 : end]
        if not target:
            reference = _REFERENCE.match(self.text, end)
            if not reference or reference.group().lower() not in self.references:
                return ()
            end = reference.end()
        elif self._around(opener.start, end)[0].isalnum() and "/" not in target:
            return ()  # A call: `handlers[name](event)`.
        return [opener, _Cut(start, end, is_word=opener.end == start)]

    def _emphasis(self, start: int, end: int) -> Iterator[_Cut]:
        """Unlike Markdown's, it never opens or closes inside a word, a sum or a file's name."""
        if end - start > len("***"):
            return
        sign, (before, after) = self.text[start], self._around(start, end)
        openers = self.open_marks[sign]
        in_word = after.isalnum() and (before.isalnum() or sign == "_")
        if openers and not (before.isspace() or before in "([/" or in_word):
            for place in range(start, min(end, start + len(openers))):
                yield from (openers.pop(), _Cut(place, place + 1))
        elif not (before.isalnum() or before in ")]/" or after.isspace() or after in ")],;:/"):
            is_file_pattern = after == "." and not self.text.startswith("..", end)
            if not is_file_pattern:
                openers.extend(_Cut(place, place + 1) for place in range(start, end))

    def _strike(self, start: int, end: int) -> Iterator[_Cut]:
        before, after = self._around(start, end)
        openers = self.open_marks["~~"]
        if end - start == len("~~~~") and openers:
            return  # One stroke ends where the next begins.
        if end - start == len("~~"):
            if openers and (not before.isspace() or after.isspace()):
                yield _Cut(openers.pop().start, end, is_word=True)
            elif not after.isspace():
                openers.append(_Cut(start, end))

    def _tag(self, name: str, start: int, end: int) -> Iterable[_Cut]:
        openers = self.open_tags[name]
        if self.text[start + 1] != "/":
            openers.append(_Cut(start, end))
        elif openers and name in _STRIKING_TAGS:
            return [_Cut(openers.pop().start, end, is_word=True)]
        elif openers:
            return [openers.pop(), _Cut(start, end)]
        return ()


def _merged(text: str, cuts: list[_Cut]) -> Iterator[_Cut]:
    """In order, apart, and each within a line. Words that go together take the spaces between them."""
    merged: list[_Cut] = []
    for cut in sorted(cuts):
        if merged:
            last = merged[-1]
            if cut.start <= last.end or (last.is_word and cut.is_word and not text[last.end : cut.start].strip(" ")):
                merged[-1] = _Cut(last.start, max(last.end, cut.end), last.is_word or cut.is_word)
                continue
        merged.append(cut)
    for cut in merged:
        yield from (_Cut(*part.span(), cut.is_word) for part in _WITHIN_LINE.finditer(text, cut.start, cut.end))


def _with_spare_space(text: str, cut: _Cut) -> _Cut:
    if not cut.is_word:
        return cut
    before, after = text[cut.start - 1] if cut.start else "\n", text[cut.end : cut.end + 1] or "\n"
    if before in " \t\r\n([“" and (spaces := _SPACES.match(text, cut.end)) and spaces.group():
        return cut._replace(end=spaces.end())
    if before == " " and after in "\r\n.,;:!?)]”":
        line = text[max(cut.start - _LONGEST_MARKER, 0) : cut.start].rpartition("\n")[2]
        if block_marker(line) < len(line):
            return cut._replace(start=cut.start - 1)
    return cut


def _without(source: Plain, cuts: Sequence[_Cut]) -> Plain:
    if not cuts:
        return source
    text, pieces, kept_from = source.text, [], 0
    offsets: list[int] = []
    for start, end, is_word in cuts:
        pieces.append(text[kept_from:start])
        offsets += source.offsets[kept_from:start]
        joins_words = start and text[start - 1].strip() and text[end : end + 1].strip()
        if is_word and joins_words and _LINE_BREAK.search(text, start, end):
            pieces.append(" ")
            offsets.append(source.offsets[start])
        kept_from = end
    return Plain("".join(pieces) + text[kept_from:], [*offsets, *source.offsets[kept_from:]])
