"""Finds the drafts in a list as people and models write one: with a preamble, numbers, quotes and remarks."""

import json
import re

from gengine.lm.english.printed import core

_THINKING = re.compile(
    r"\A.*</(think|thinking|reasoning|thought)>|<(think|thinking|reasoning|thought)>.*\Z", re.I | re.S
)
_LABEL = r"(?:line|option|slogan|headline|description|[hd]) ?\d{1,3}[.:]"
_MARKER = re.compile(rf"\**(?:\(?\d{{1,3}}[.)]|{_LABEL})\**(?:\s+|$)|[-*•+]\s+(?:\[[ x]\]\s+)?", re.I)
_HEADING = re.compile(r"#+ .*|```.*|.*:\**|[-*_=]{3,}|\W*(?:poem|haiku|verse|version|limerick|option) \d+\b.*", re.I)
_CHATTER = re.compile(
    r"(?:(?:sure|certainly|okay|of course)[,!.] )?here(?: are|'s| is) "
    r".*\b(?:lines?|slogans?|options?|poems?|sentences?|proverbs?|ideas?)\b.*|(?:sure|certainly|okay|of course)[!.]"
    r"|(?:(?:sure|okay)[,!.] )?here you (?:go|are)\W*"
    r"|.*\b(?:as an ai|i(?: can't| cannot| won't|(?: am|'m) unable to) (?:help with|assist|write|create|provide))\b.*"
    r"|(?:let me know if|(?:i )?hope (?:these|this|that) help|i hope (?:these|this)).*"
    r"|(?:would you like (?:me|more)|note:).*",
    re.I,
)
_COUNT = r"[~≈]?\d+ (?:char|word|syllable|letter)\w*"
_REMARK = re.compile(rf"\s*(?:[*_]*[(\[](?:\d{{1,3}}|[^()]*{_COUNT}[^()]*)[)\]][*_]*|[-–—|] {_COUNT}|[✓✔✅])\s*$", re.I)
_QUOTED = re.compile(r"(?:\*\*)?[\"“]([^\"“”]*)[\"”](?:\*\*)?(?:,|\s+[-–—(].*)?|\*\*([^*]*)\*\*(?:\s+[-–—(].*)?")
_WRAPPED = re.compile(r"\*([^*]*)\*|_([^_]*)_|`([^`]*)`|['‘](.*)['’]")


def stanzas_in(text: str, is_reply: bool = False) -> list[list[str]]:
    """The lines, in the groups that blank lines, headings and numbers make of them."""
    text = _THINKING.sub("", text)
    if entries := _json_list(text):
        return [entry.splitlines() for entry in entries]
    stanzas: list[list[str]] = [[]]
    is_listed = [False]
    for line in map(str.strip, text.splitlines()):
        marker = _MARKER.match(line)
        content = line[marker.end() :] if marker else line
        is_draft = (
            core(content)
            and not _HEADING.fullmatch(content)
            and (marker or not _CHATTER.fullmatch(content.replace("’", "'")))
        )
        if marker or not is_draft:
            stanzas.append([])
            is_listed.append(bool(marker))
        if is_draft:
            stanzas[-1].append(_bare(content))
    found = [(lines, listed) for lines, listed in zip(stanzas, is_listed, strict=True) if lines]
    if sum(listed for _, listed in found) < 2:
        return [lines for lines, _ in found]
    # Beside a list, a lone line on top is a title. In a model's reply, any lone line is talk.
    is_talk = [not listed and len(lines) == 1 and (is_reply or at == 0) for at, (lines, listed) in enumerate(found)]
    return [lines for (lines, _), talk in zip(found, is_talk, strict=True) if not talk]


def as_drafts(stanzas: list[list[str]], lines_each: int) -> list[str]:
    """Single lines, or else poems of so many lines. A stanza of another size stays, for the check to refuse."""
    if not lines_each:
        return [line for stanza in stanzas for line in stanza]
    stanzas = [[part for line in stanza for part in re.split(r"\s+/\s+", line)] for stanza in stanzas]
    if all(len(stanza) < lines_each for stanza in stanzas) and sum(map(len, stanzas)) % lines_each == 0:
        stanzas = [[line for stanza in stanzas for line in stanza]]
    poems = []
    for stanza in stanzas:
        size = lines_each if len(stanza) % lines_each == 0 else len(stanza)
        poems += ["\n".join(stanza[at : at + size]) for at in range(0, len(stanza), size)]
    return poems


def _json_list(text: str) -> list[str]:
    try:
        value = json.loads(text[text.index("[") : text.rindex("]") + 1])
    except (ValueError, RecursionError):
        return []
    return [entry for entry in value if isinstance(entry, str) and core(entry)]


def _bare(line: str) -> str:
    # A revision is often shown after the line that it replaces.
    line = re.split(r"\s(?:→|->|=>)\s", line)[-1]
    while (shorter := _REMARK.sub("", line)) != line and core(shorter):
        # A bare number is a remark only if it is about the line's own length, unlike that of `Tea bags (80)`.
        if (bare := re.fullmatch(r"\W*(\d+)\W*", line[len(shorter) :])) and int(bare[1]) > 1.3 * len(shorter):
            break
        line = shorter
    while wrapped := _QUOTED.fullmatch(line) or _WRAPPED.fullmatch(line):
        line = wrapped[wrapped.lastindex or 0].strip()
    return line
