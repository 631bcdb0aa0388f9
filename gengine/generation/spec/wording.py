"""Finds required, excluded and repeated wording in printed text."""

import re
from collections.abc import Iterable, Iterator

from gengine.generation.spec.keys import Required, Wording
from gengine.lm.english.morphology import INFLECTIONS
from gengine.lm.english.printed import core, fold, folded_words, parts, signed
from gengine.lm.pack.pack import english_morphology

_LINKING = frozenset(["of", "in", "on", "for", "to", "with", "at", "and", "from", "by"])


def noun_phrase_head(words: list[str]) -> int:
    """`cup` in `cup of joy`; `cream` in `ice cream`."""
    return next((at - 1 for at, word in enumerate(words) if at and fold(word) in _LINKING), len(words) - 1)


def spellings(wording: Wording) -> dict[str, set[str]]:
    """Each text that meets a wording, with the tags that its inflected word can have (none if it does not inflect)."""
    if not wording.inflects or wording.text != wording.text.lower():
        return {wording.text: set()}
    words, morphology = wording.text.split(), english_morphology()
    found: dict[str, set[str]] = {}
    for pos in [wording.pos] if wording.pos else INFLECTIONS:
        at = 0 if pos == "verb" else noun_phrase_head(words)
        lemmas = [lemma for lemma, kind in morphology.readings(words[at]) if kind == pos]
        # `{lemma: saw}` is the tool or the sawing; `{lemma: shone}` can only mean shine.
        lemmas = [words[at]] if words[at] in lemmas or (wording.pos and not lemmas) else lemmas
        if lemmas != [words[at]] and not wording.pos and any(morphology.is_lemma(words[at], p) for p in INFLECTIONS):
            continue
        for form, tag in (pair for lemma in lemmas for pair in morphology.forms(lemma, pos)):
            found.setdefault(" ".join([*words[:at], form, *words[at + 1 :]]), set()).add(tag)
    return found or {wording.text: set()}


def holds(text: str, required: Required) -> bool:
    """Whether `text` has a required entry as whole words. It must keep the capitals and symbols that were typed."""
    for spelling in (spelling for wording in required.any for spelling in spellings(wording)):
        wanted, line = _signed_words(spelling), _signed_words(text)
        if all(map(core, wanted)):
            line = list(filter(core, line))
        if any(all(map(_meets, line[start:], wanted)) for start in range(len(line) - len(wanted) + 1)):
            return True
    return False


def _signed_words(text: str) -> list[str]:
    return [word for word in map(signed, text.replace("’", "'").split()) if word]


def _meets(word: str, wanted: str) -> bool:
    word = core(word) if wanted == core(wanted) else word
    return wanted in (word, fold(word))


class Exclusion:
    """Words and phrases that may not appear, however they are cased or hyphenated."""

    def __init__(self, entries: Iterable[str], inflect: bool = True) -> None:
        self.words: dict[str, str] = {}
        """Each banned spelling of one word, and the entry that bans it."""
        self._phrases: dict[str, list[tuple[list[set[str]], str]]] = {}
        for entry in entries:
            pieces = [piece for word in folded_words(entry) for piece in re.split("[-‐‑–—]", word) if piece]
            if not pieces:
                continue
            forms = [english_morphology().family(piece) if inflect else {piece} for piece in pieces]
            self.words |= {"".join([*pieces[:-1], last]): entry for last in forms[-1]}
            for first in forms[0] if len(forms) > 1 else ():
                self._phrases.setdefault(first, []).append((forms, entry))

    def found_in(self, text: str) -> str | None:
        """The first entry that `text` has."""
        words = folded_words(text)
        pieces = [piece for word in words for piece in parts(word)]
        for word in (*words, *pieces, *(word.replace("-", "") for word in words)):
            if word in self.words:
                return self.words[word]
        for start, piece in enumerate(pieces):
            for forms, entry in self._phrases.get(piece, ()):
                run = pieces[start : start + len(forms)]
                if len(run) == len(forms) and all(word in allowed for word, allowed in zip(run, forms, strict=True)):
                    return entry
        return None


class NearRepeats:
    """A set of lines that also knows those one word away: changed, added, dropped or moved."""

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self._exact: set[str] = set()
        self._near: set[str] = set()
        for line in lines:
            self.add(line)

    def add(self, text: str) -> None:
        words = folded_words(text)
        self._exact.add(" ".join(words))
        self._near.update(self._keys(words))

    def repeats(self, text: str) -> bool:
        return " ".join(folded_words(text)) in self._exact

    def nearly_repeats(self, text: str) -> bool:
        return bool(self._near) and not self._near.isdisjoint(self._keys(folded_words(text)))

    @staticmethod
    def _keys(words: list[str]) -> Iterator[str]:
        yield " ".join(words)
        yield from (" ".join(words[:at] + words[at + 1 :]) for at in range(len(words)) if len(words) > 1)
