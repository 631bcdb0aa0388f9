"""An English document's content: its sentences, without titles, bylines, captions, or the trimmings of a mail."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gengine.lm.english.markup import dateline, plain, speaker_label
from gengine.lm.english.text import Span, document_sentences
from gengine.summarization.documents import Sentence
from gengine.summarization.english_words import TOKEN, ends_a_sentence, is_a_name, tag_of
from gengine.summarization.layout import Block, blocks_of
from gengine.summarization.mail import Mail, read_mail

# Fenced code, the numbers and times of subtitles, front matter, and the rows of tables.
_NOT_PROSE = re.compile(
    r"""^```[^`]*(?:`{1,2}[^`]+)*+```
      | ^\s?(?:\d+\r?\n)?[\d:.,]{9,12}[ ]-->[ ][\d:.,]{9,12}.*\s* | \AWEBVTT.*
      | \A---\r?\n(?:[\w-]+:.*\n)++--- | ^\|.*\|\r?$""",
    re.MULTILINE | re.VERBOSE,
)
_FIELD = re.compile(r"(?:[^\s:]{1,30} ){0,3}[^\s:]{0,30}[^\s:\d]: ")
_CREDIT = re.compile(rf"{_FIELD.pattern}|[(\[©]")
_COPYRIGHT = re.compile(r"(?:©|\([Cc]\) \d{4}|Copyright (?:©|\([Cc]\)|\d{4}))")
# A heading's words seldom make a clause, which these tags are signs of.
_CLAUSE_TAGS = frozenset(("AUX", "MD", "CONTR", "PRP"))
# In words.
_SHORTEST_CLAUSE, _LONGEST_CREDIT, _LONGEST_HEADING, _LONGEST_HEADLINE = 5, 8, 16, 24
# In characters: all that stands above the first sentence.
_LONGEST_TITLE = 300


class _Read(NamedTuple):
    block: Block
    spans: list[Span]


def content_of(source: str) -> list[Sentence]:
    """A text that seems to have no content, such as a title or a quotation alone, is all content."""
    text, offsets = plain(source)
    text = _NOT_PROSE.sub(lambda found: " " * len(found.group()), text)
    sentences = list(_content(read_mail(text))) or [Sentence(*span) for span in document_sentences(text)]
    return [one._replace(start=offsets[one.start], end=offsets[one.end - 1] + 1) for one in sentences]


def _content(mail: Mail) -> Iterator[Sentence]:
    read = [_Read(block, spans) for block in blocks_of(mail.text) if (spans := _spans(mail.text, block))]
    is_prose, title, heading, has_begun = _is_prose(read), mail.subject, "", False
    for at, (block, spans) in enumerate(read):
        if _is_a_caption(block, spans) or _COPYRIGHT.match(spans[0].text):
            continue
        is_a_heading = block.is_heading or _heads_what_follows(read, at, has_begun or block.start >= mail.start)
        for span in spans:
            is_marked = block.is_item or block.is_turn or block.is_one_sentence
            in_mail = span.start >= mail.start
            is_a_phrase = not is_marked and _is_a_phrase(span.text, has_begun, in_mail)
            is_a_phrase = is_a_phrase and (is_prose or (at == 0 and not in_mail))
            is_a_field = bool(block.label or _FIELD.match(span.text))
            if is_a_phrase or is_a_heading:
                title, heading = title if has_begun else f"{title} {span.text}"[:_LONGEST_TITLE], span.text
            if is_a_heading or (is_a_phrase and not is_a_field and _starts_a_line(mail.text, span, block)):
                continue
            has_begun = has_begun or not is_a_phrase
            yield _labelled(span, block)._replace(title=title, heading=heading, is_aside=is_a_phrase)


def _labelled(span: Span, block: Block) -> Sentence:
    """A speaker's label goes with each sentence of the turn, and any other label with the sentence that it opens."""
    opens_the_block = span.start == block.body
    if block.label and (opens_the_block or block.is_turn):
        start = block.start if opens_the_block else span.start
        return Sentence(block.label + span.text, start, span.end, block.label, block.paragraph)
    span = _without_dateline(span) if opens_the_block else span
    return Sentence(*span, span.text[: speaker_label(span.text)], block.paragraph)


def _without_dateline(span: Span) -> Span:
    """Only if it names a place: `MYTH - ` and `UPDATE - ` say something."""
    size = dateline(span.text)
    words = TOKEN.findall(span.text[:size])
    is_a_place = any(mark in span.text[:size] for mark in ",(") or any(map(is_a_name, words))
    return Span(span.text[size:], span.start + size, span.end) if size and is_a_place else span


def _spans(text: str, block: Block) -> list[Span]:
    body = text[block.body : block.end]
    if block.is_one_sentence:
        return [Span(" ".join(body.split()), block.body, block.end)]
    spans = [Span(span.text, block.body + span.start, block.body + span.end) for span in document_sentences(body)]
    return [spans[0]._replace(start=block.body), *spans[1:]] if spans and block.label else spans


def _is_prose(read: list[_Read]) -> bool:
    """Whether the writer marks content: with stops, as a list's items, or as turns. What is unmarked is then not."""
    balance = 0
    for block, spans in read:
        for span in spans:
            is_marked = block.is_item or block.is_turn or ends_a_sentence(span.text)
            balance += len(span.text) * (2 if is_marked else -1)
    return balance > 0


def _starts_a_line(text: str, span: Span, block: Block) -> bool:
    return span.start == block.body or text[max(span.start - 8, 0) : span.start].rstrip(" \t").endswith("\n")


def _is_a_phrase(text: str, has_begun: bool, in_mail: bool) -> bool:
    """Whether it is a heading or the like, and not a sentence that lacks its stop."""
    if ends_a_sentence(text):
        return False
    words = TOKEN.findall(text)
    if not has_begun and not in_mail:
        return len(words) <= _LONGEST_HEADLINE
    if len(words) > _LONGEST_HEADING:
        return False
    shortest = _SHORTEST_CLAUSE - 1 if in_mail else _SHORTEST_CLAUSE
    if len(words) < shortest or text.endswith(":") or "|" in text or _is_in_title_case(words):
        return True
    tags = list(map(tag_of, words))
    return tags[0] == "WH" or text[0] in "'‘[" or not (in_mail or _CLAUSE_TAGS.intersection(tags))


def _heads_what_follows(read: list[_Read], at: int, has_begun: bool) -> bool:
    """Of a line that is marked as content: a numbered heading, a question over its answer, or a title with a mark."""
    block, spans = read[at]
    if at + 1 == len(read) or len(spans) > 1 or block.is_turn or block.is_one_sentence:
        return False
    text, following = spans[0].text, read[at + 1].block
    words = TOKEN.findall(text)
    if block.is_item:
        is_in_a_list = following.is_item or (at > 0 and read[at - 1].block.is_item)
        return block.is_numbered and not is_in_a_list and _is_a_phrase(text, has_begun=True, in_mail=False)
    is_a_question = text.endswith("?") and (block.paragraph == following.paragraph or not has_begun)
    is_a_title = not has_begun and text.endswith("!") and _is_in_title_case(words)
    return len(words) <= _LONGEST_HEADING and (is_a_title or is_a_question)


def _is_in_title_case(words: list[str]) -> bool:
    return not any(word.islower() and len(word) > len("with") for word in words) and (
        2 * sum(word[0].isupper() for word in words) > len(words) + 1
    )


def _is_a_caption(block: Block, spans: list[Span]) -> bool:
    """A sentence with a credit after it: `A tent on the dunes. Photo: Kit Marsh`, or `(Upland Media)`."""
    if len(spans) != 2 or block.is_turn or block.is_item:
        return False
    credit = spans[1].text
    found = _CREDIT.match(credit)
    if not found or ends_a_sentence(credit) or len(credit.split()) > _LONGEST_CREDIT:
        return False
    names = TOKEN.findall(credit, found.end())[: 1 if credit[0] in "([" else None]
    return bool(names) and all(word[0].isupper() or tag_of(word) in ("IN", "CC", "DT") for word in names)
