"""Lemmas and inflections: spelling rules, checked against a word list, and a table of irregular forms."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

INFLECTIONS = {
    "noun": ("NN", "NNS"),
    "verb": ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG"),
    "adjective": ("JJ", "JJR", "JJS"),
    "adverb": ("RB", "RBR", "RBS"),
}
POS_OF_TAG = {tag: pos for pos, tags in INFLECTIONS.items() for tag in tags}
_SUFFIXES = {
    "NNS": "s", "VBZ": "s", "VBD": "ed", "VBN": "ed", "VBG": "ing",
    "JJR": "er", "RBR": "er", "JJS": "est", "RBS": "est",
}  # fmt: skip
_SHORT_CLOSED_SYLLABLE = re.compile(r"(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]")


def regular_form(lemma: str, tag: str) -> str:
    suffix = _SUFFIXES.get(tag)
    if suffix is None:
        return lemma
    if suffix != "ing" and re.search(r"[^aeiou]y$", lemma):
        return lemma[:-1] + ("ies" if suffix == "s" else "i" + suffix)
    if suffix == "s":
        hissing = re.search(r"(?:[sxz]|[cs]h)$", lemma) or (tag == "VBZ" and re.search(r"[^o]o$", lemma))
        return lemma + ("es" if hissing else "s")
    if suffix == "ing" and lemma.endswith("ie"):
        return lemma[:-2] + "ying"
    if lemma.endswith("e") and not (suffix == "ing" and re.search(r"(?:[eoy]|^b)e$", lemma)):
        return lemma[:-1] + suffix
    return lemma + lemma[-1] + suffix if _SHORT_CLOSED_SYLLABLE.fullmatch(lemma) else lemma + suffix


def _stems(form: str, tag: str) -> list[str]:
    """The lemmas that would give `form` by rule, likeliest first."""
    suffix = _SUFFIXES[tag]
    stem = form.removesuffix(suffix)
    if stem == form or len(stem) < 2:
        return []
    guesses = [stem + "e", stem, stem[:-1], stem[:-1] + "y", stem[:-2] + "y", stem[:-1] + "ie"]
    return [guess for guess in guesses if guess and regular_form(guess, tag) == form]


@dataclass(frozen=True)
class Morphology:
    name: ClassVar[str] = "morphology"

    lemmas: list[str]
    """Sorted rows of `lemma pos`."""
    irregular: list[str]
    """Rows of `form tag lemma`, for whatever the rules get wrong. The usual form comes first."""

    @cached_property
    def _lemma_of(self) -> dict[tuple[str, str], str]:
        return {(form, tag): lemma for form, tag, lemma in map(str.split, reversed(self.irregular))}

    @cached_property
    def _forms_of(self) -> dict[tuple[str, str], list[str]]:
        forms: dict[tuple[str, str], list[str]] = {}
        for form, tag, lemma in map(str.split, self.irregular):
            forms.setdefault((lemma, tag), []).append(form)
        return forms

    def is_lemma(self, word: str, pos: str) -> bool:
        at = bisect_left(self.lemmas, f"{word} {pos}")
        return self.lemmas[at : at + 1] == [f"{word} {pos}"]

    def lemma(self, form: str, tag: str) -> str:
        """The lemma of a word with this Penn tag, in lower case."""
        form = form.lower().replace("’", "'")
        if (form, tag) in self._lemma_of:
            return self._lemma_of[form, tag]
        if tag not in _SUFFIXES:
            return form
        stems, pos = _stems(form, tag), POS_OF_TAG[tag]
        listed = [word for word in (*stems, form) if self.is_lemma(word, pos)]
        return listed[0] if listed else min(stems, key=len, default=form)

    def inflect(self, lemma: str, tag: str) -> str:
        return self._forms_of.get((lemma, tag), [regular_form(lemma, tag)])[0]

    def forms(self, lemma: str, pos: str) -> list[tuple[str, str]]:
        """Every (form, tag) of a lemma, variants such as `shone` and `shined` included."""
        return [
            (form, tag)
            for tag in INFLECTIONS[pos]
            for form in self._forms_of.get((lemma, tag), [regular_form(lemma, tag)])
        ]

    def can_be(self, form: str, tag: str) -> bool:
        """Whether `form` is a listed lemma inflected for this open-class tag."""
        if (form, tag) in self._lemma_of:
            return True
        lemmas = _stems(form, tag) if tag in _SUFFIXES else [form]
        return any(self.is_lemma(lemma, POS_OF_TAG[tag]) for lemma in lemmas)

    def readings(self, form: str) -> list[tuple[str, str]]:
        """Every listed (lemma, pos) that `form` can be a form of."""
        tags = [tag for tag in POS_OF_TAG if self.can_be(form, tag)]
        return sorted({(self.lemma(form, tag), POS_OF_TAG[tag]) for tag in tags})

    def family(self, form: str) -> set[str]:
        """`form` and every other inflection of whatever it can be a form of."""
        readings = self.readings(form)
        family = {form, *(other for reading in readings for other, _ in self.forms(*reading))}
        regular = readings or [(form, "noun"), (form, "verb")]
        return family | {regular_form(lemma, tag) for lemma, pos in regular for tag in INFLECTIONS[pos]}
