"""Checks a compression against its source by their text alone. It imports nothing from gengine."""

import re
import unicodedata

from tests.checker import words_of

# A negation, any adverbs, and the word that it governs.
NEGATED = re.compile(r"(\b(?:not|never|no|nor|neither|cannot)|n['’]t)\s+(?:(?:\w+ly|yet|even|be|been)\s+)*(\w+)", re.I)


def faults(result, max_words=None, max_chars=None, ratio=None):
    text, source = result.text, result.source

    def is_kept(at):
        return any(start <= at < end for start, end in result.offsets)

    if len(words_of(text)) > min(max_words or 10**9, (ratio or 10**9) * len(words_of(source)) + 1e-9):
        yield "too many words"
    if len(unicodedata.normalize("NFC", text)) > (max_chars or 10**9):
        yield "too many characters"
    if any(is_kept(found.start(2)) and not is_kept(found.end(1) - 1) for found in NEGATED.finditer(source)):
        yield "lost negation"
    for opening, closing in ("()", "[]", "“”"):
        if source.count(opening) == source.count(closing) and text.count(opening) != text.count(closing):
            yield "unpaired mark"
    if text.count('"') % 2 > source.count('"') % 2:
        yield "unpaired mark"
    rest = iter(letters(source))
    if not all(letter in rest for letter in letters(text)):
        yield "not a deletion"


def letters(text):
    return re.findall(r"[^\W_]", re.sub(r"\ban\b", "a", text.lower()))
