"""Text as the models see it: a symbol for each character, or for each number, Latin word, address or emoji.

Scripts and widths share their symbols, so they get the same cuts. White space becomes two EDGE symbols, which is as far
as any feature reaches, so no text depends on its neighbours.
"""

import re

import numpy as np

from gengine.runtime.arrays import Array
from gengine.runtime.jit import inlined, kernel

# Symbols from 33 to 126 are ASCII's own punctuation, and those from 128 are other characters.
EDGE, DIGIT, LETTER, MARK, JOINER, FLAG, EMOJI, RARE_HAN, OTHER, YEAR, SMALL_NUMBER, DECIMAL, ADDRESS = range(13)
FIRST_CHARACTER = 33
# What holds between a character or a symbol and the one before it. Glued characters are one symbol.
FREE, CUT, JOIN, LOOSE_GLUE, GLUE = range(5)

_POINT, _COMMA, _COLON, _PERCENT, _PLUS, _HASH = map(ord, ".,:%+#")
_HYPHEN, _APOSTROPHE, _AMPERSAND, _UNDERSCORE = map(ord, "-'&_")
_ENUMERATION, _STOP, _ELLIPSIS = map(ord, "、。…")
_FULL_WIDTH = 0xFF00
_HALVED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ADDRESS = re.compile(
    r"(?:(?<![a-z])[a-z]{2,8}://|(?<![\w.])www\.|(?<![\w.@-])(?:[a-z\d-]{1,63}\.){1,4}[a-z]{2,6}(?=/\w))"
    r"(?:[\w#$%&*+./:;=?@~!,|-]|\([\w%-]*\)|\[\w*\](?==))*(?:[\w/=#]|\([\w%-]*\))"
    r"|(?<![\w.+-])\w[\w.+'-]{0,63}@\w[\w-]*(?:\.\w[\w-]*)+"
    r"|(?<![\w/-])\d{4}([-/])\d\d?\1\d\d?(?![\w/-])",
    re.ASCII | re.IGNORECASE,
)
# Each address has one of these, which are found many times faster.
_SIGN = re.compile(r"[@:./-](?:(?<=@)|//|(?<=\.)[a-zA-Z]{2,6}/|(?<=[wW]{3}\.)|[0-9]{1,2}[-/][0-9])")
_PRINTABLE, _REACH = re.compile(r"[!-~]*"), 300
_WIDE_RUN = re.compile(r"[\uff01-\uff5e]{6,}")
_NO_SPANS = np.zeros((0, 2), dtype=np.int64)


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def text_of(codes: Array) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")


def find_addresses(text: str) -> Array:
    """Rows of the start and end of each web or mail address, and of each date such as `2024-01-05`."""
    if "＠" in text or "／" in text or "ｗｗｗ．" in text:
        text = _WIDE_RUN.sub(lambda run: run.group().translate(_HALVED), text)
    spans, done = [], 0
    while (sign := _SIGN.search(text, done)) and (rest := _PRINTABLE.match(text, sign.start())):
        spans += [found.span() for found in _ADDRESS.finditer(text, max(done, sign.start() - _REACH), rest.end())]
        done = rest.end()
    return np.array(spans, dtype=np.int64) if spans else _NO_SPANS


@inlined
def _is_alphanumeric(symbol: int) -> bool:
    return DIGIT <= symbol <= LETTER


@inlined
def _groups_thousands(codes: Array, kinds: Array, at: int) -> bool:
    """Whether the comma at `at` does. A full-width comma between half-width digits is a pause."""
    three = kinds[at + 2] == DIGIT and kinds[at + 3] == DIGIT and kinds[at + 4] != DIGIT
    return three and (codes[at] > _FULL_WIDTH) == (codes[at + 1] > _FULL_WIDTH)


@inlined
def _closes_an_emoji(kinds: Array, bonds: Array, at: int) -> bool:
    """A flag is a pair of letters, and a family is people with joiners between them."""
    if kinds[at] == FLAG:
        return kinds[at - 1] == FLAG and bonds[at - 1] != GLUE
    return kinds[at] == EMOJI and kinds[at - 1] == JOINER


@kernel
def find_bonds(codes: Array, alphabet: Array, addresses: Array) -> tuple[Array, Array]:
    """Each character's symbol, and its bond to the one before. Both arrays run a little past the end."""
    kinds, bonds = np.zeros(len(codes) + 5, np.uint16), np.zeros(len(codes) + 1, np.uint8)
    for at in range(len(codes)):
        kinds[at] = alphabet[codes[at]]
    last, pauses = EDGE, (alphabet[_ENUMERATION], alphabet[_STOP], alphabet[_ELLIPSIS])
    for at in range(len(codes)):
        kind, following = kinds[at], kinds[at + 1]
        if kind in pauses or last in pauses:
            bonds[at] = FREE if kind == last else CUT
        if last == EDGE or (kind >= 128 and last >= 128):
            pass
        elif MARK <= kind <= JOINER:
            bonds[at] = GLUE
            continue
        elif _is_alphanumeric(last) and _is_alphanumeric(kind):
            bonds[at] = GLUE if kind == last else LOOSE_GLUE
        elif _closes_an_emoji(kinds, bonds, at) or (last == DIGIT and kind == _PERCENT):
            bonds[at] = GLUE
        elif last == DIGIT and following == DIGIT and kind in (_POINT, _COLON, _COMMA):
            if kind != _COMMA or _groups_thousands(codes, kinds, at):
                bonds[at] = bonds[at + 1] = GLUE
        elif _is_alphanumeric(last) and _is_alphanumeric(following) and max(last, following) == LETTER:
            if kind in (_POINT, _HYPHEN, _APOSTROPHE, _AMPERSAND, _UNDERSCORE) and (last == LETTER or kind != _POINT):
                bonds[at] = bonds[at + 1] = LOOSE_GLUE
        elif last == LETTER and kind == following == _PLUS:
            bonds[at] = bonds[at + 1] = LOOSE_GLUE
        elif last == LETTER and kind == _HASH and bonds[at - 1] <= CUT and codes[at - 1] & 31 in (3, 6):
            bonds[at] = LOOSE_GLUE  # C# and F#
        last = kind
    for start, end in addresses:
        kinds[start] = ADDRESS
        bonds[start:end] = GLUE
        bonds[start] = bonds[end] = CUT
    return kinds, bonds


@inlined
def _run_symbol(kinds: Array, start: int, end: int) -> int:
    """Numbers differ by shape, since `1998年` and `3年` are cut differently."""
    if kinds[start] != DIGIT:
        return int(kinds[start])
    symbol = YEAR if end - start == 4 else SMALL_NUMBER if end - start < 3 else DIGIT
    for at in range(start, end):
        if kinds[at] != DIGIT:
            symbol = LETTER if kinds[at] == LETTER or symbol == LETTER else DECIMAL
    return symbol


@kernel
def to_symbols(kinds: Array, bonds: Array) -> tuple[Array, Array, Array]:
    """Symbols between EDGEs; where each starts in the text; and its bond to the one before: FREE, CUT or JOIN."""
    size = len(bonds) - 1
    room = size + 5
    for at in range(size):
        room += kinds[at] == EDGE
    symbols, starts, fixed = np.zeros(room, np.uint16), np.zeros(room, np.int32), np.full(room, CUT, np.uint8)
    count, start, last = 2, 0, EDGE
    while start < size:
        end = start + 1
        while bonds[end] >= LOOSE_GLUE:
            end += 1
        symbol = _run_symbol(kinds, start, end)
        if symbol != EDGE:
            apart = last == EDGE or FLAG <= symbol <= EMOJI or FLAG <= last <= EMOJI
            symbols[count], starts[count] = symbol, start
            fixed[count] = CUT if apart and bonds[start] != JOIN else bonds[start]
            count += 1
        elif last != EDGE:
            starts[count] = starts[count + 1] = start
            count += 2
        start, last = end, symbol
    starts[count:] = size
    count += 2 * (last != EDGE)
    return symbols[:count], starts[: count + 1], fixed[: count + 1]


def symbols_of(text: str, alphabet: Array) -> tuple[Array, Array, Array]:
    return to_symbols(*find_bonds(code_points(text), alphabet, find_addresses(text)))
