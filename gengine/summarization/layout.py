"""Splits a text where its layout does: at headings, at speakers' turns, and round lists that must stay whole."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from gengine.lm.english.markup import block_marker, speaker_label
from gengine.summarization.english_cuts import WORD
from gengine.summarization.english_words import ends_a_sentence, is_a_name, tag_of

_LINE = re.compile(r"[^\r\n]*+\r?\n?")
_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?"
_STAMP = re.compile(rf"[\[(]?(?:[\d/.-]{{3,10}},? )?{_TIME}[\])]?(?: [-–—])? ?")
# As chat programs and help desks write it: `Imran (IT), Mon 13:45`.
_SPEAKER_ALONE = re.compile(
    rf"(?P<name>[A-Z][\w.'’-]{{0,30}}(?: [A-Z][\w.'’-]{{0,30}}){{0,2}}(?: \([^()]{{1,30}}\))?)"
    rf"(?::|(?:[,\s]\s?[-–—|·]?.{{0,20}}?)[\[(]?{_TIME}[\])]?)"
)
_NICKNAME = re.compile(r"<[@+]?([^\W\d][\w-]{0,30})> (?=\w)")
_FORBIDS = re.compile(r"n['’]t\b|\b(?:not|never|no|avoid|forbidden|prohibited|banned|myths?)\b", re.I)
_WIDEST_WRAP, _LONGEST_LEAD_IN, _FEWEST_IN_A_CHAT = 132, 200, 3


@dataclass
class Block:
    """Lines that read on from one another."""

    start: int
    end: int
    body: int
    """Where the words start, after any marker, time and label."""
    paragraph: int
    label: str = ""
    """As it is printed: `Tom: `."""
    is_turn: bool = False
    """Whether the label is a speaker's, and so belongs to every sentence."""
    is_item: bool = False
    is_numbered: bool = False
    is_heading: bool = False
    is_one_sentence: bool = False


def blocks_of(text: str) -> list[Block]:
    blocks = list(_single_lines(text))
    _find_turns(text, blocks)
    return list(_with_forbidding_lists_whole(text, list(_joined(text, blocks))))


def _single_lines(text: str) -> Iterator[Block]:
    paragraph = 0
    for found in _LINE.finditer(text):
        line = found.group().rstrip()
        if not WORD.search(line):
            paragraph += 1
            continue
        marker = line[: block_marker(line)]
        start, rest = found.start() + len(marker), line[len(marker) :]
        block = Block(start, found.start() + len(line), start, paragraph)
        block.is_heading, block.is_item = "#" in marker, bool(marker.strip("# \t"))
        block.is_numbered = any(map(str.isdigit, marker))
        stamp = _STAMP.match(rest)
        after_stamp = stamp.end() if stamp else 0
        if not block.is_heading and (size := speaker_label(rest[after_stamp:])):
            label = rest[after_stamp : after_stamp + size]
            block.body, block.label = start + after_stamp + size, _STAMP.sub("", label).rstrip(": \t") + ": "
            block.is_turn = bool(stamp or _STAMP.search(label))
        elif nickname := _NICKNAME.match(rest, after_stamp):
            block.body, block.label, block.is_turn = start + nickname.end(), f"{nickname[1]}: ", True
        yield block


def _find_turns(text: str, lines: list[Block]) -> None:
    """A label is a speaker's if it comes again or holds a name. Otherwise it is a field, such as `Status: `."""
    for line, following in pairwise(lines):
        alone = _SPEAKER_ALONE.fullmatch(text, line.start, line.end)
        if alone and following.paragraph == line.paragraph and not (following.label or following.is_item):
            name = alone["name"]
            if _STAMP.search(alone.group()) or any(map(is_a_name, WORD.findall(name))):
                line.body, line.label, line.is_turn = line.end, f"{name}: ", True
    labelled = [line for line in lines if line.label]
    counts = Counter(line.label for line in labelled)
    names = {label for label in counts if is_a_name(WORD.findall(label.partition("(")[0])[-1])}
    speakers = {line.label for line in labelled if line.is_turn or counts[line.label] > 1}
    speakers |= {line.label for line in labelled if line.label in names and _has_a_stop(text, line)}
    speakers |= names if len(names) >= _FEWEST_IN_A_CHAT and not speakers else set()
    speakers |= {
        line.label
        for line, following in pairwise(lines)
        if line.label in names and following.label in speakers and line.paragraph == following.paragraph
    }
    among_speakers = False
    for line in labelled:
        among_speakers = among_speakers or (line.label in speakers and len(speakers) > 1)
        line.is_turn = among_speakers or line.label in speakers or (bool(speakers) and _has_a_stop(text, line))


def _has_a_stop(text: str, line: Block) -> bool:
    return ends_a_sentence(text[line.body : line.end])


def _joined(text: str, lines: list[Block]) -> Iterator[Block]:
    is_wrapped = any(_breaks_a_sentence(text, *pair) for pair in pairwise(lines))
    turns_ends = [_has_a_stop(text, line) for line, following in pairwise(lines) if following.is_turn]
    is_a_chat = 2 * sum(turns_ends) < len(turns_ends)
    block = None
    for previous, line in zip([None, *lines], lines, strict=False):
        if block and previous and _reads_on(text, block, previous, line, is_wrapped):
            if not (is_a_chat and block.is_turn and previous.body < previous.end):
                block.end = line.end
                continue
            # In a chat, each line is a message of its own.
            line.label, line.is_turn = block.label, True
        if block:
            yield block
        block = line
    if block:
        yield block


def _breaks_a_sentence(text: str, line: Block, following: Block) -> bool:
    if line.paragraph != following.paragraph or following.label or following.is_item or line.is_heading:
        return False
    is_open = line.end - line.start <= _WIDEST_WRAP and not _has_a_stop(text, line)
    return is_open and text[following.start].islower()


def _reads_on(text: str, block: Block, previous: Block, line: Block, is_wrapped: bool) -> bool:
    """Within a block, the sentence splitter decides which line breaks end a sentence."""
    if line.paragraph != previous.paragraph or line.is_heading or previous.is_heading or line.is_turn:
        return False
    last_words = text[max(previous.end - 40, previous.start) : previous.end]
    leads_on = last_words.endswith(",") or tag_of((WORD.findall(last_words) or ["."])[-1]) in ("DT", "IN", "TO", "CC")
    in_mid_sentence = not ends_a_sentence(last_words) and (leads_on or is_wrapped)
    if line.is_item:
        # Wrapped prose may break before a dash or a number.
        return is_wrapped and in_mid_sentence and not block.is_item and not last_words.endswith(":")
    if line.label:
        return is_wrapped and in_mid_sentence and leads_on
    first_word = WORD.search(text, line.start, line.end)
    opens_on_a_name = bool(first_word and (is_a_name(first_word.group()) or first_word.group().isdigit()))
    return block.is_turn or is_wrapped or in_mid_sentence or (opens_on_a_name and len(text) < 2 * _WIDEST_WRAP)


def _with_forbidding_lists_whole(text: str, blocks: list[Block]) -> Iterator[Block]:
    """Without a lead-in such as `Do not:`, the items would say the opposite."""
    whole = None
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if whole and block.is_item:
            whole.end = block.end
            continue
        if whole:
            yield whole
        lead_in = text[max(block.start, block.end - _LONGEST_LEAD_IN) : block.end]
        leads_a_list = following and following.is_item and not block.is_item and lead_in.endswith(":")
        whole = block if leads_a_list and _FORBIDS.search(lead_in) else None
        if whole:
            whole.is_one_sentence, whole.is_heading = True, False
        else:
            yield block
    if whole:
        yield whole
