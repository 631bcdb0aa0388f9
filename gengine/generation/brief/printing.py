"""From words and marks to text."""

import re
from collections.abc import Collection

import numpy as np

from gengine.generation.spec import Spec
from gengine.lm.english.grammar import ENDS_SENTENCE, MARKS, TAG
from gengine.lm.english.printed import PLACEHOLDER
from gengine.lm.english.traits import is_vowel_sound
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.tables import GAP
from gengine.runtime.arrays import Ints

_SMALL_WORDS = frozenset("a an the and but or nor as at by for in of on to".split())
_PAUSES = (",", ";", ":")


class Printer:
    def __init__(self, spec: Spec, lexicon: Lexicon, verbatim: Collection[int]) -> None:
        self._lexicon, self._case, self._verbatim = lexicon, spec.case, verbatim
        self.ending = {"auto": None, "none": ""}.get(spec.end, spec.end)
        """What replaces a line's own closing mark, if anything does."""
        self._after = [*MARKS, self.ending or ""]
        self._typed_widths = np.array(
            [[len(_mark_after(reading.text, mark)) for mark in self._after] for reading in lexicon.typed]
        )
        self.spared = int(
            (np.array([len(mark) for mark in self._after]) - self._typed_widths.reshape(-1, len(self._after))).max(
                initial=0
            )
        )
        """The most characters of a mark that a typed word can make needless."""
        self.takes_mark = np.ones(len(lexicon), dtype=bool)
        """False for a word that was typed with a pause of its own, as in `yes, please`."""
        self.takes_mark[lexicon.first_typed :] = [not reading.text.endswith(_PAUSES) for reading in lexicon.typed]
        pack = lexicon.pack
        articles = [[word for word in pack.find(text) if pack.tag[word] == TAG["DT"]] for text in ("a", "an")]
        self._articles = (articles[0][0], articles[1][0]) if all(articles) else None
        self.takes_an = is_vowel_sound(lexicon.trait("first_sound"))

    def with_articles(self, words: Ints) -> Ints:
        """Make each `a` or `an` agree with the next word, in place. Before a gap it is `a`."""
        if self._articles:
            a, an = self._articles
            row, column = np.nonzero((words[:, :-1] == a) | (words[:, :-1] == an))
            words[row, column] = np.where(self.takes_an[words[row, column + 1]], an, a)
        return words

    def mark_widths(self, lines: Lines) -> Ints:
        """The characters that each word's mark takes in print."""
        marks = lines.marks.copy()
        if self.ending is not None:
            marks[np.arange(len(lines)), lines.length - 1] = len(MARKS)
        widths = np.array([len(mark) for mark in self._after])[marks]
        if (typed := lines.words >= self._lexicon.first_typed).any():
            widths[typed] = self._typed_widths[lines.words[typed] - self._lexicon.first_typed, marks[typed]]
        return widths

    def texts(self, lines: Lines) -> list[str]:
        rows = zip(lines.words.tolist(), lines.marks.tolist(), lines.length.tolist(), strict=True)
        return [self.text(words[:length], marks[:length]) for words, marks, length in rows]

    def text(self, words: list[int], marks: list[int]) -> str:
        printed = []
        opens = True
        for at, (word, mark) in enumerate(zip(words, marks, strict=True), 1):
            text = "_" if word == GAP else self._lexicon.text(word)
            text = text if word in self._verbatim else self._cased(text, opens, at == len(words))
            after = self.ending if at == len(words) and self.ending is not None else MARKS[mark]
            printed.append(text + _mark_after(text, after))
            opens = bool(ENDS_SENTENCE[mark])
        return " ".join(printed)

    def _cased(self, text: str, opens: bool, closes: bool) -> str:
        if "{" in text and PLACEHOLDER.search(text):
            return text
        if self._case in ("lower", "upper"):
            cased = text.lower() if self._case == "lower" else text.upper()
        elif self._case == "title" and (opens or closes or text not in _SMALL_WORDS):
            cased = "-".join(map(_capitalized, text.split("-")))
        else:
            cased = _capitalized(text) if opens else text
        # Characters are counted before casing, which turns ß into SS.
        return cased if len(cased) == len(text) else text


def _capitalized(text: str) -> str:
    return re.sub(r"\w", lambda first: first.group().upper(), text, count=1)


def _mark_after(word: str, mark: str) -> str:
    """`Inc.` and `Yahoo!` need no full stop, but do take a question mark."""
    said = word.endswith((mark, *_PAUSES)) or (mark == "." and word.endswith(("!", "?", "…")))
    return "" if said else mark
