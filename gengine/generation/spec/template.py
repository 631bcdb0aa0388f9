"""A template: fixed words, `_` for one open word, and `...` for one or more."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from gengine.generation.spec.keys import MAX_WORDS, word
from gengine.lm.english.grammar import MARKS
from gengine.lm.english.printed import core
from gengine.settings.values import BadValue, text

ONE, SOME = "_", "..."
_MARK_IDS = {mark.strip(): index for index, mark in enumerate(MARKS)}
_RUN = re.compile(r"(\.\.\.|.*?)([,.!?;:—]?)")


class Piece(NamedTuple):
    text: str
    mark: int


@dataclass(frozen=True)
class Template:
    pieces: tuple[Piece, ...]

    @property
    def stretches(self) -> bool:
        return any(piece.text == SOME for piece in self.pieces)

    def spellings(self, at: int) -> list[str]:
        """An article before an open word may have to change: `a _ gift` gives `an honest gift`."""
        text, before_open = (
            self.pieces[at].text,
            any(piece.text in (ONE, SOME) for piece in self.pieces[at + 1 : at + 2]),
        )
        return ["a", "an"] if text.lower() in ("a", "an") and before_open else [text]


def template(value: object) -> Template:
    if isinstance(value, Template):
        return value
    spaced = re.sub(r"(?<=\w)\.\.\.", " ...", text(value).replace("…", SOME).replace(" —", "—"))
    pieces: list[Piece] = []
    for run in re.sub(r"\.\.\.(?=\w)", "... ", spaced).split():
        body, mark = _RUN.fullmatch(run).groups()  # type: ignore[union-attr]
        if not core(body) and "_" not in body and body != SOME and pieces and not pieces[-1].mark:
            if pieces[-1].text in (ONE, SOME):
                raise BadValue(f"cannot place {run!r}: only one of , . ! ? ; : can follow `_` or `...`")
            # A sign such as & is printed with the word before it, and is not counted.
            pieces[-1] = Piece(f"{pieces[-1].text} {body}".strip(), _MARK_IDS[mark])
            continue
        body = ONE if re.fullmatch("_+", body) else body
        if body not in (ONE, SOME) and (not core(body) or re.search(r"(?<![^\W_])_|_(?![^\W_])", body)):
            raise BadValue(f"cannot read {run!r}: `_` and `...` stand alone, or before one of , . ! ? ; :")
        pieces.append(Piece(body if body in (ONE, SOME) else word(body), _MARK_IDS[mark]))
    if not 0 < len(pieces) <= MAX_WORDS:
        raise BadValue(f"expected 1 to {MAX_WORDS} words")
    return Template(tuple(pieces))
