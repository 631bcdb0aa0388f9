"""Finds the writer's own words in a mail or a letter: no headers, greeting, signature or quoted older messages."""

import re
from typing import NamedTuple

from gengine.lm.english.markup import block_marker, speaker_label
from gengine.summarization.english_cuts import WORD
from gengine.summarization.english_words import ends_a_sentence, is_a_name

# The fields that mail programs show, and those of a memo.
_HEADER = re.compile(r"\s*(from|to|cc|bcc|reply-to|subject|re|date|sent|importance|attachments?):\s*(.*)", re.I)
_ANSWERS = re.compile(r"re: ", re.I)
_QUOTED = re.compile(r"\s*>(?![=\d])")
_ATTRIBUTION = re.compile(r"\s*(?:On\b.{0,200}\d.{0,200}|.{0,200}@.{0,200})\b(?:wrote|writes):\s*$")
_ORIGINAL = re.compile(r"\s*-{2,} ?original message", re.I)
_FORWARDED = re.compile(r"[\s-]*(?:begin )?forwarded message[\s:-]*$", re.I)
_GREETING = re.compile(r"\s*(?:dear|hi|hello|hey|good (?:morning|afternoon|evening))\b", re.I)
_POSTSCRIPT = re.compile(r"\s*P\.? ?P?\.? ?S\b")
_LONGEST_FORMULA = 6


class Mail(NamedTuple):
    text: str
    """With spaces in the place of what is not the writer's, so that offsets hold."""
    subject: str
    start: int
    """Where a mail's first message starts, below any letterhead. For any other text, its end."""


def read_mail(text: str) -> Mail:
    lines = text.split("\n")
    reader = _Reader(lines)
    kept, start = [], 0
    for at, line in enumerate(lines):
        kept.append(line if reader.is_own(at) else " " * len(line))
        start += 0 if reader.is_mail else len(line) + 1
    return Mail("\n".join(kept), reader.subject, start)


class _Reader:
    """Goes down the lines once. A thread may hold several messages, each with its headers and its signature."""

    def __init__(self, lines: list[str]) -> None:
        self.lines, self.subject, self.is_mail = lines, "", False
        self._in_headers = self._in_body = self._in_signature = self._in_older_messages = False
        self._runs_forward = self._has_a_sentence = False

    def is_own(self, at: int) -> bool:
        line = self.lines[at]
        if not line.strip():
            self._in_headers = False
            return False
        if self._in_older_messages or _QUOTED.match(line):
            return False
        if _FORWARDED.match(line):
            self._runs_forward, self._in_body, self._in_signature = True, False, False
            return False
        if _ORIGINAL.match(line) or _ATTRIBUTION.match(line):
            # A writer may answer between marked lines, but never inside an unmarked message.
            self._in_older_messages = self._in_body and not _QUOTED.match(self._next_text(at))
            self._in_signature = False
            return False
        if self._read_header(at):
            return False
        return self._is_body(at)

    def _read_header(self, at: int) -> bool:
        header = _HEADER.match(self.lines[at])
        if not header:
            return False
        name = header[1].lower()
        opens_a_block = _HEADER.match(self._next_text(at)) and (name == "from" or not self._has_a_sentence)
        if not (self._in_headers or opens_a_block or name == "subject" or (name == "from" and self.is_mail)):
            return False
        if self._in_body and not self._runs_forward and (self.is_mail or (name == "from" and self._has_a_sentence)):
            self._in_older_messages = True
        elif name in ("subject", "re") and not self.subject:
            self.subject = header[2].strip()
            # A thread that opens with its first message has the latest at the bottom.
            self._runs_forward = self._runs_forward or not _ANSWERS.match(self.subject)
        self.is_mail = self._in_headers = True
        self._in_body = self._in_signature = False
        return True

    def _is_body(self, at: int) -> bool:
        line = self.lines[at].strip()
        if not self._in_body or not self.is_mail:
            greets = _GREETING.match(line) and (line.endswith(",") or not self._in_body)
            if _is_a_formula(line) and (greets or (line.endswith(",") and self._is_set_apart(at))):
                self.is_mail = self.is_mail or bool(greets) or not self._in_body
                self._in_signature = self._in_body and not greets and self._signs_off(at)
                return not self.is_mail and not self._in_signature
        if self._in_signature:
            # Below a signature, only a postscript is the writer's.
            self._in_signature = not (_POSTSCRIPT.match(line) or line.lower().startswith(("update", "edit")))
        elif self._in_body:
            self._in_signature = self._signs_off(at)
        self._in_body, self._has_a_sentence = True, self._has_a_sentence or ends_a_sentence(line)
        return not self._in_signature

    def _signs_off(self, at: int) -> bool:
        line = self.lines[at].rstrip("\r")
        if line == "-- " or (self.is_mail and line == "--"):
            return True
        if not _is_a_formula(line) or block_marker(line.lstrip()) or speaker_label(line):
            return False
        follows_a_sentence = not self.lines[at - 1].strip() or ends_a_sentence(self.lines[at - 1])
        if line.rstrip().endswith(","):
            signer = self._next_text(at)
            return follows_a_sentence and _is_a_formula(signer) and (self.is_mail or _is_a_signer(signer))
        return self.is_mail and follows_a_sentence and _is_a_signer(line) and not self._heads_prose(at)

    def _is_set_apart(self, at: int) -> bool:
        following = self._next_text(at)
        return (at == 0 or not self.lines[at - 1].strip()) and not following.lstrip()[:1].islower()

    def _heads_prose(self, at: int) -> bool:
        """A name straight above a sentence or a list is a heading."""
        below = self.lines[at + 1] if at + 1 < len(self.lines) else ""
        return bool(block_marker(below.lstrip())) or (ends_a_sentence(below) and not _is_a_formula(below))

    def _next_text(self, at: int) -> str:
        return next((line for line in self.lines[at + 1 : at + 4] if line.strip()), "")


def _is_a_formula(line: str) -> bool:
    return 0 < len(line.split()) <= _LONGEST_FORMULA and not any(map(str.isdigit, line))


def _is_a_signer(line: str) -> bool:
    words = WORD.findall(line.partition(",")[0])
    are_capitals = all(word[0].isupper() for word in words)
    return 0 < len(words) <= 3 and are_capitals and is_a_name(words[-1]) and not line.rstrip().endswith((":", ".", "!"))
