"""Lemmas and inflections: spelling rules, checked against a word list, and a table of irregular forms."""

import re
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
_UNINFLECTED = {pos: [tag for tag in tags if tag not in _SUFFIXES] for pos, tags in INFLECTIONS.items()}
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
    """What might give `form` by rule, likeliest first."""
    stem = form.removesuffix(_SUFFIXES[tag])
    if stem == form or len(stem) < 2:
        return []
    return [stem + "e", stem, stem[:-1], stem[:-1] + "y", stem[:-2] + "y", stem[:-1] + "ie"]


@dataclass(frozen=True)
class Morphology:
    name: ClassVar[str] = "morphology"

    lemmas: list[str]
    """Sorted rows of `lemma pos`."""
    irregular: list[str]
    """Rows of `form tag lemma`, for whatever the rules get wrong. The usual form comes first."""

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self.lemmas)

    @cached_property
    def _lemma_of(self) -> dict[tuple[str, str], str]:
        return {(form, tag): lemma for form, tag, lemma in map(str.split, reversed(self.irregular))}

    @cached_property
    def _irregular_tags(self) -> dict[str, list[str]]:
        tags: dict[str, list[str]] = {}
        for form, tag in self._lemma_of:
            tags.setdefault(form, []).append(tag)
        return tags

    @cached_property
    def _forms_of(self) -> dict[tuple[str, str], list[str]]:
        forms: dict[tuple[str, str], list[str]] = {}
        for form, tag, lemma in map(str.split, self.irregular):
            forms.setdefault((lemma, tag), []).append(form)
        return forms

    def is_lemma(self, word: str, pos: str) -> bool:
        return f"{word} {pos}" in self._listed

    def lemma(self, form: str, tag: str) -> str:
        """The lemma of a word with this Penn tag, in lower case."""
        form = form.lower().replace("’", "'")
        if (form, tag) in self._lemma_of:
            return self._lemma_of[form, tag]
        if tag not in _SUFFIXES:
            return form
        stems, pos = [stem for stem in _stems(form, tag) if regular_form(stem, tag) == form], POS_OF_TAG[tag]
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

    def possible_tags(self, form: str) -> list[str]:
        """The open-class tags under which `form` is a listed lemma's form."""
        tags = {*self._irregular_tags.get(form, ())}
        for pos, uninflected in _UNINFLECTED.items():
            tags.update(uninflected if self.is_lemma(form, pos) else ())
        for tag, suffix in _SUFFIXES.items():
            stems = _stems(form, tag) if form.endswith(suffix) else ()
            if stems and any(self.is_lemma(s, POS_OF_TAG[tag]) and regular_form(s, tag) == form for s in stems):
                tags.add(tag)
        return [tag for tag in POS_OF_TAG if tag in tags]

    def readings(self, form: str) -> list[tuple[str, str]]:
        """Every listed (lemma, pos) that `form` can be a form of."""
        return sorted({(self.lemma(form, tag), POS_OF_TAG[tag]) for tag in self.possible_tags(form)})

    def family(self, form: str) -> set[str]:
        """`form` and every other inflection of whatever it can be a form of."""
        readings = self.readings(form)
        family = {form, *(other for reading in readings for other, _ in self.forms(*reading))}
        regular = readings or [(form, "noun"), (form, "verb")]
        return family | {regular_form(lemma, tag) for lemma, pos in regular for tag in INFLECTIONS[pos]}
