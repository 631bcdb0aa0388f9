"""From words and marks to text."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gengine.generation.brief.brief import Brief
from gengine.lm.english.grammar import ENDS_SENTENCE, MARKS, NAME, POS_OF, TAG
from gengine.lm.english.printed import PLACEHOLDER
from gengine.lm.english.traits import is_vowel_sound
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.tables import GAP
from gengine.runtime.arrays import Bools, Ints

SMALL_WORDS = frozenset("a an the and but or nor as at by for in of on to".split())
_PAUSES = (",", ";", ":")


@dataclass(frozen=True, eq=False)
class Printer:
    lexicon: Lexicon
    case: str
    ending: str | None
    """What replaces a line's own closing mark, if anything does."""
    verbatim: frozenset[int]
    """The words that keep their typed case."""

    @classmethod
    def of(cls, brief: Brief) -> "Printer":
        lexicon, verbatim = brief.lexicon, set()
        for requirement in [*brief.requirements, *brief.offered]:
            for word in requirement.words:
                typed_so = lexicon.text(word) in requirement.label and not lexicon.text(word).islower()
                if typed_so and (requirement.key in ("include", "about") or POS_OF[lexicon.tag[word]] == NAME):
                    verbatim.add(word)
        ending = {"auto": None, "none": ""}.get(brief.spec.end, brief.spec.end)
        return cls(lexicon, brief.spec.case, ending, frozenset(verbatim))

    @cached_property
    def _mark_widths(self) -> Ints:
        """A row for the pack's words, then one for each typed word. A column for each mark, then one for `ending`."""
        texts = ["", *(reading.text for reading in self.lexicon.typed)]
        return np.array([[len(_mark_after(text, mark)) for mark in (*MARKS, self.ending or "")] for text in texts])

    @property
    def spared(self) -> int:
        """The most characters of a mark that a typed word can make needless."""
        return int((self._mark_widths[0] - self._mark_widths).max())

    @cached_property
    def takes_mark(self) -> Bools:
        """False for a word that was typed with a pause of its own, as in `yes, please`."""
        takes_mark = np.ones(len(self.lexicon), dtype=bool)
        takes_mark[self.lexicon.first_typed :] = [not reading.text.endswith(_PAUSES) for reading in self.lexicon.typed]
        return takes_mark

    @cached_property
    def takes_an(self) -> Bools:
        return is_vowel_sound(self.lexicon.trait("first_sound"))

    @cached_property
    def _articles(self) -> list[int]:
        pack = self.lexicon.pack
        return [word for text in ("a", "an") for word in pack.find(text) if pack.tag[word] == TAG["DT"]]

    def with_articles(self, words: Ints) -> Ints:
        """Make each `a` or `an` agree with the next word, in place. Before a gap it is `a`."""
        if len(self._articles) == 2:
            a, an = self._articles
            row, column = np.nonzero((words[:, :-1] == a) | (words[:, :-1] == an))
            words[row, column] = np.where(self.takes_an[words[row, column + 1]], an, a)
        return words

    def mark_widths(self, lines: Lines) -> Ints:
        """The characters that each word's mark takes in print."""
        marks = lines.marks.copy()
        if self.ending is not None:
            marks[np.arange(len(lines)), lines.length - 1] = len(MARKS)
        return self._mark_widths[np.maximum(lines.words - self.lexicon.first_typed + 1, 0), marks]

    def texts(self, lines: Lines) -> list[str]:
        return [self.line(lines, row) for row in range(len(lines))]

    def line(self, lines: Lines, row: int) -> str:
        return lines.printed(row) or self.text(
            lines.words[row, : lines.length[row]].tolist(), lines.marks[row].tolist()
        )

    def text(self, words: list[int], marks: list[int]) -> str:
        printed = []
        opens = True
        for at, (word, mark) in enumerate(zip(words, marks, strict=False), 1):
            text = "_" if word == GAP else self.lexicon.text(word)
            text = text if word in self.verbatim else self.cased(text, opens, at == len(words))
            after = self.ending if at == len(words) and self.ending is not None else MARKS[mark]
            printed.append(text + _mark_after(text, after))
            opens = bool(ENDS_SENTENCE[mark])
        return " ".join(printed)

    def cased(self, text: str, opens: bool, closes: bool) -> str:
        if "{" in text and PLACEHOLDER.search(text):
            return text
        if self.case in ("lower", "upper"):
            cased = text.lower() if self.case == "lower" else text.upper()
        elif self.case == "title" and (opens or closes or text not in SMALL_WORDS):
            cased = "-".join(map(capitalized, text.split("-")))
        else:
            cased = capitalized(text) if opens else text
        # Characters are counted before casing, which turns ß into SS.
        return cased if len(cased) == len(text) else text


def capitalized(text: str) -> str:
    return re.sub(r"\w", lambda first: first.group().upper(), text, count=1)


def _mark_after(word: str, mark: str) -> str:
    """`Inc.` and `Yahoo!` need no full stop, but do take a question mark."""
    said = word.endswith((mark, *_PAUSES)) or (mark == "." and word.endswith(("!", "?", "…")))
    return "" if said else mark
