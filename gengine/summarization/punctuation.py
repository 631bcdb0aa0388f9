"""The marks that a summary's pieces lack once they are taken out of their text."""

import re
from itertools import groupby

from gengine.runtime.arrays import Ints

# A mark after a digit may mean inches, and one between spaces could be either.
_QUOTE = re.compile(r'(?P<opening>“|(?<![^\s(])"(?=\S))|(?P<closing>”|(?<=[^\s\d])")')
_OPEN_END = re.compile(r"[\w%][)\]]?$")


def with_stops(pieces: list[str]) -> list[str]:
    """A list's item, or a message in a chat, would otherwise run into the next piece."""
    return [f"{piece}." if _OPEN_END.search(piece[-2:]) else piece for piece in pieces[:-1]] + pieces[-1:]


def with_quotes_closed(pieces: list[str], sentences: Ints) -> list[str]:
    """`sentences` are the pieces' numbers in the input. Neighbours there may share one quotation."""
    if not any(mark in piece for piece in pieces for mark in '"“”'):
        return pieces
    closed = []
    for _, run in groupby(range(len(pieces)), lambda at: sentences[at] - at):
        neighbours = [pieces[at] for at in run]
        opening, closing = _missing_quotes(" ".join(neighbours))
        neighbours[0] = opening + neighbours[0]
        neighbours[-1] += closing
        closed += neighbours
    return closed


def _missing_quotes(passage: str) -> tuple[str, str]:
    """The marks to put before and after a passage that starts or ends inside a quotation."""
    marks = list(_QUOTE.finditer(passage))
    opening = marks and marks[0].group("closing")
    closing = marks and marks[-1].group("opening")
    return str(opening or "").replace("”", "“"), str(closing or "").replace("“", "”")
