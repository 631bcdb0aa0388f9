"""What the build takes from Open English WordNet."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from gengine.lm.english.morphology import INFLECTIONS, POS_OF_TAG, Morphology, regular_form
from gengine.lm.syntax.conllu import UNKNOWN, Token
from gengine.runtime.files import read_lines

_POS = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_PLAIN_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
_OFFENSIVE_USAGES = {"ethnic slur", "obscenity"}
_OFFENSIVE_GLOSS = re.compile(r"\b(?:offensive|obscene|derogatory|disparaging|vulgar)\b.{0,12}\b(?:term|name|slang)")


class WordNet:
    def __init__(self, entries: Path, synsets: Path) -> None:
        self._entries_path, self._synsets_path = entries, synsets

    @cached_property
    def all_entries(self) -> list[dict[str, Any]]:
        return list(map(json.loads, read_lines(self._entries_path)))

    @cached_property
    def entries(self) -> list[dict[str, Any]]:
        """Entries of one lower-case word."""
        return [entry for entry in self.all_entries if _PLAIN_WORD.fullmatch(entry["lemma"])]

    @cached_property
    def synsets(self) -> dict[str, dict[str, Any]]:
        return {synset["id"]: synset for synset in map(json.loads, read_lines(self._synsets_path))}

    def definitions(self) -> Iterator[str]:
        """Each synset's words followed by its definition."""
        return (" ".join(synset["members"] + synset["definition"]) for synset in self.synsets.values())

    def offensive_words(self) -> set[str]:
        """Lemmas whose first sense is a slur or an obscenity."""

        def offends(synset: dict[str, Any]) -> bool:
            usages = {word for usage in synset.get("exemplifies", ()) for word in self.synsets[usage]["members"]}
            return bool(usages & _OFFENSIVE_USAGES or _OFFENSIVE_GLOSS.search(synset["definition"][0]))

        verdicts: dict[str, list[bool]] = {}
        for entry in self.entries:
            verdicts.setdefault(entry["lemma"], []).append(offends(self.synsets[entry["sense"][0]["synset"]]))
        return {lemma for lemma, by_pos in verdicts.items() if all(by_pos)}

    def morphology(self, treebank: Iterable[Token]) -> Morphology:
        """WordNet's lemmas, with irregular forms from a treebank (which tags them) and from WordNet."""
        lemmas = sorted({f"{entry['lemma']} {_POS[entry['pos'][0]]}" for entry in self.entries})
        rules = Morphology(lemmas, [])
        seen = Counter(
            (token.form.lower().replace("’", "'"), token.xpos, token.lemma.lower())
            for token in treebank
            if token.lemma != UNKNOWN and token.upos != "PROPN" and " " not in token.form + token.lemma
        )
        listed = {
            (form, tag, entry["lemma"])
            for entry in self.entries
            for form in filter(_PLAIN_WORD.fullmatch, entry.get("form", ()))
            for tag in _likely_tags(form, _POS[entry["pos"][0]])
        }
        usual = {(form, tag): lemma for (form, tag, lemma), _ in reversed(seen.most_common())}
        rows = [
            (form, tag, lemma)
            for (form, tag, lemma), count in seen.most_common()
            if usual[form, tag] == lemma and _is_sound(form, tag, lemma, count, listed, rules)
        ]
        rows += sorted(row for row in listed if row[:2] not in usual and not _is_other_past(row, listed))
        odd = {
            (tag, lemma)
            for form, tag, lemma in rows
            if rules.lemma(form, tag) != lemma or regular_form(lemma, tag) != form
        }
        return Morphology(lemmas, [" ".join(row) for row in rows if row[1:] in odd])


def _likely_tags(form: str, pos: str) -> tuple[str, ...]:
    """WordNet lists irregular forms without saying which inflection each is."""
    if pos == "noun":
        return ("NNS",)
    if pos == "verb":
        return ("VBG",) if form.endswith("ing") else ("VBZ",) if form.endswith("s") else ("VBD", "VBN")
    return (INFLECTIONS[pos][2 if form.endswith("st") else 1],)


def _is_sound(
    form: str, tag: str, lemma: str, count: int, listed: set[tuple[str, str, str]], rules: Morphology
) -> bool:
    """Web text has typos, so an odd form must be in WordNet, or common."""
    if (form, tag, lemma) in listed or (count >= 10 and len(form) > 1):
        return True
    if tag not in POS_OF_TAG:
        return count >= 3
    unchanged = form == lemma and count >= 2 and tag in ("VBD", "VBN", "NNS") and form[-1] in "tdphs"
    return rules.is_lemma(lemma, POS_OF_TAG[tag]) and (unchanged or regular_form(lemma, tag) == form)


def _is_other_past(row: tuple[str, str, str], listed: set[tuple[str, str, str]]) -> bool:
    """`taken` is no past tense, and `took` no participle."""
    form, tag, lemma = row
    participles = (lemma + "n", lemma + "en", form + "n", form + "en", form + "ten", form.replace("a", "u"))
    if tag == "VBN":
        return any(other != form and (other, tag, lemma) in listed for other in participles)
    return tag == "VBD" and form.endswith(("en", "wn", "rn", "ne")) and form != "shone"
