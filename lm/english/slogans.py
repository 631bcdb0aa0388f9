"""Recognises well-known slogans, with or without their brand. Only hashes of them are kept."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from zlib import crc32

from gengine.lm.english.printed import folded_words

TABLE = Path(__file__).with_name("tables") / "slogans.txt"
_INSIDE_FROM = 3
_BEFORE_A_BRAND = "at|with|from|by|in|on|to|of"


def without_brands(text: str, brands: Iterable[str]) -> Iterator[str]:
    """The folded wording, with each brand left out, and with the preposition before it left out too."""
    named = "|".join(map(re.escape, sorted(brands, key=len, reverse=True))) or "(?!)"
    for before in ("", rf"(?:\b(?:{_BEFORE_A_BRAND}) )?"):
        yield " ".join(
            folded_words(re.sub(rf"{before}(?<!\w)(?:{named})(?:'s)?(?!\w)", " ", text, flags=re.IGNORECASE))
        )


def hash_of(wording: str) -> str:
    return f"{crc32(wording.encode(errors='replace')):08x}"


@cache
def _known() -> frozenset[str]:
    return frozenset(row for row in TABLE.read_text("utf-8").splitlines() if row[0] != "#")


def is_known_slogan(text: str, brands: Iterable[str]) -> bool:
    """Whether a text is one, or has one of three words or more inside it."""
    for words in map(str.split, without_brands(text, brands)):
        runs = (words[start:end] for start in range(len(words)) for end in range(start + _INSIDE_FROM, len(words) + 1))
        if not _known().isdisjoint(hash_of(" ".join(run)) for run in (words, *runs)):
            return True
    return False
