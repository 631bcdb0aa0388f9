"""Users' own words, which are always cut out whole."""

import re
from collections.abc import Iterable, Iterator
from threading import Lock

import numpy as np

from gengine.errors import InputError
from gengine.lm.chinese.lexicon import GOES_ON, all_matches, extended, facts_of, insert, new_table
from gengine.lm.chinese.symbols import CUT, EDGE, FIRST_CHARACTER, GLUE, JOIN, LOOSE_GLUE, code_points
from gengine.runtime.arrays import Array, offsets_of
from gengine.runtime.jit import inlined, kernel

MAX_WORD_CHARACTERS = 200
WANTED, UNWANTED = 2, 4
NO_WORDS = np.zeros(1, dtype=np.uint64)
_NOUN_TAGS = ("n", "nr", "ns", "nt", "nz", "eng", "nn", "org", "per", "loc")
_SPREADSHEET_ROW = re.compile(r"([^,]*[^,\d]),(\d*)(?:,([A-Za-z_]\w*)?)?", re.ASCII)


def dictionary_entries(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each word of lines in jieba's format (a word, then perhaps a frequency and a tag), and whether it is wanted.

    As in jieba, a frequency of 0 says that a string is not a word.
    """
    for line in lines:
        line = line.strip().removeprefix("\ufeff").strip()
        line = "\t".join(filter(None, row.groups())) if (row := _SPREADSHEET_ROW.fullmatch(line)) else line
        fields = re.split(r"(\s+)", line)
        if len(fields) > 2 and _is_tag(*fields[-3:]):
            del fields[-2:]
        frequency = fields[-1] if len(fields) > 2 and re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", fields[-1]) else ""
        if word := "".join(fields[:-2] if frequency else fields):
            yield word, not frequency or float(frequency) > 0


def _is_tag(earlier: str, space: str, field: str) -> bool:
    """`台北 ns` and `Edu Trust 20 NZ` end in a tag, and `machine learning` and `iPhone Pro` do not."""
    if not (field.isascii() and field.isidentifier()):
        return False
    if earlier.isdecimal():
        return "\t" in space or field.islower() or field.isupper()
    return "\t" in space or field.lower() in _NOUN_TAGS or (field.islower() and not earlier[-1].isascii())


@inlined
def letter_of(code: int, symbol: int) -> int:
    """What a user's word must match: scripts, widths and letter case are alike, but digits and letters are not."""
    if symbol >= FIRST_CHARACTER or (symbol == EDGE and code != ord("\n")):
        return symbol
    code = code - 0xFEE0 if 0xFF01 <= code <= 0xFF5E else code
    return 0x10000 + (code + 32 if 65 <= code <= 90 or 0xC0 <= code <= 0xDE else code)


@kernel
def _letters(codes: Array, alphabet: Array) -> Array:
    return np.array([np.int64(letter_of(int(code), int(alphabet[code]))) for code in codes])


class UserWords:
    def __init__(self, alphabet: Array) -> None:
        self._alphabet, self._lock = alphabet, Lock()
        self._entries: dict[str, bool] = {}
        self._characters = 0
        self.table = NO_WORDS
        self.has_unwanted = False

    def add(self, entries: Iterable[tuple[str, bool]]) -> None:
        new = {_checked(word): wanted for word, wanted in entries}
        with self._lock:
            self._entries |= new
            self._characters += sum(map(len, new))
            self.has_unwanted |= not all(new.values())
            table = self.table
            if 2 * self._characters > len(table):
                table, new = new_table(4 * self._characters, np.uint64), self._entries
            if new:
                bounds, facts = offsets_of(list(map(len, new))), np.where(list(new.values()), WANTED, UNWANTED)
                letters = _letters(code_points("".join(new)), self._alphabet)
                insert(table, letters, bounds[:-1], bounds[1:], facts, WANTED | UNWANTED)
            self.table = table

    def occurrences(self, text: str) -> tuple[set[tuple[int, int]], set[tuple[int, int]]]:
        """Where the wanted words occur, and where the unwanted do."""
        table = self.table
        if len(table) == 1 or not text:
            return set(), set()
        found = all_matches(table, _letters(code_points(text), self._alphabet))
        wanted = table[found[:, 2]] & WANTED > 0
        return set(map(tuple, found[wanted, :2].tolist())), set(map(tuple, found[~wanted, :2].tolist()))


def _checked(word: object) -> str:
    if not isinstance(word, str) or not 0 < len(word.strip()) <= MAX_WORD_CHARACTERS or "\n" in word.strip():
        raise InputError(f"a user word is one line of 1 to {MAX_WORD_CHARACTERS} characters, not {str(word)[:40]!r}")
    return word.strip()


@inlined
def longest_match(table: Array, codes: Array, alphabet: Array, bonds: Array, start: int, kind: int) -> int:
    """Where the longest user word from `start` ends that cuts no number, Latin word or address in two; else 0."""
    key, found = np.uint64(0), 0
    for at in range(start, len(codes)):
        key = extended(key, letter_of(int(codes[at]), int(alphabet[codes[at]])))
        facts = facts_of(table, key)
        if facts & kind and bonds[at + 1] != GLUE:
            found = at + 1
        if not facts & GOES_ON:
            break
    return found


@kernel
def bind_user_words(table: Array, codes: Array, alphabet: Array, kinds: Array, bonds: Array) -> None:
    """Of two that overlap, the one that starts first wins, and then the longer."""
    start = 0
    while start < len(codes):
        end = longest_match(table, codes, alphabet, bonds, start, WANTED) if bonds[start] != GLUE else 0
        if end:
            for at in range(start + 1, end):
                bonds[at] = GLUE if bonds[at] >= LOOSE_GLUE or kinds[at] == EDGE else JOIN
            bonds[start] = bonds[end] = CUT
        start = max(end, start + 1)
