"""A draft as a repair sees it: its printed pieces, what the parser makes of each word, and the edits of it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gengine.generation.brief import Brief
from gengine.generation.brief.printing import SMALL_WORDS, capitalized
from gengine.lm.english.printed import PLACEHOLDER, core, fold
from gengine.lm.english.traits import is_vowel_sound
from gengine.lm.syntax.trees import Tree, parse_lines
from gengine.runtime.arrays import Floats

_NEGATIONS = frozenset("no not never none nor neither nothing nobody nowhere without cannot hardly barely".split())


class Edit(NamedTuple):
    """`text` takes the place of the pieces from `start` up to `end`."""

    start: int
    end: int
    text: str
    kind: str
    prior: float
    """What such an edit costs before its context is read."""
    synonym: tuple[int, str] | None = None
    """The word that is replaced, and its substitute."""


@dataclass(frozen=True, eq=False)
class Draft:
    brief: Brief
    pieces: list[str]
    """Even pieces are what stands between words, and odd ones the words. Word n is piece 2n + 1."""

    @classmethod
    def of(cls, brief: Brief, text: str) -> "Draft":
        pieces = [""]
        for at, run in enumerate(text.split()):
            pieces[-1] += " " if at else ""
            before, word, after = run.partition(core(run)) if core(run) else (run, "", "")
            pieces[-1] += before
            pieces += [word, after] if word else []
        return cls(brief, pieces)

    @cached_property
    def words(self) -> list[str]:
        return self.pieces[1::2]

    @cached_property
    def folded(self) -> list[str]:
        return list(map(fold, self.words))

    def before(self, at: int) -> str:
        """The punctuation before a word, or after the last."""
        return self.pieces[2 * at].strip()

    def opens_a_sentence(self, at: int) -> bool:
        return at == 0 or bool(re.search(r"[.!?]", self.before(at)))

    @cached_property
    def is_negated(self) -> bool:
        return any(word in _NEGATIONS or word.endswith("n't") for word in self.folded)

    @cached_property
    def case(self) -> str:
        if (text := " ".join(self.words)).isupper():
            return "upper"
        major = [word for word in self.words[1:] if word[0].isalpha() and word not in SMALL_WORDS]
        usual = [word for word in major if self._is_usually_lower(word)]
        is_title = len(usual) >= 2 and all(word[0].isupper() for word in major)
        return "title" if is_title or (self.brief.spec.case == "title" and not text.islower()) else "sentence"

    def _is_usually_lower(self, word: str) -> bool:
        pack = self.brief.lexicon.pack
        return fold(word) in pack.commonest and pack.text[pack.commonest[fold(word)]].islower()

    @cached_property
    def _is_capitalised_name(self) -> list[bool]:
        """In a title every word has a capital, so only an uncommon word and its neighbours are taken for a name."""
        capital = [word != word.lower() and word.partition("'")[0].partition("’")[0] != "I" for word in self.words]
        odd = [is_capital and not self._is_usually_lower(w) for w, is_capital in zip(self.words, capital, strict=True)]
        marked = [capital[at] and not self.opens_a_sentence(at) for at in range(len(capital))]
        sure = odd if self.case != "sentence" else [first or second for first, second in zip(odd, marked, strict=True)]
        names = list(sure)
        for at in range(len(names) - 1):
            if capital[at] and capital[at + 1] and not self.before(at + 1) and (sure[at] or sure[at + 1]):
                names[at] |= self.folded[at] not in SMALL_WORDS
                names[at + 1] |= self.folded[at + 1] not in SMALL_WORDS
        return names

    @cached_property
    def tree(self) -> Tree:
        pieces = list(self.pieces)
        for at, word in enumerate(self.words):
            if self.case != "sentence" and not self._is_capitalised_name[at] and word != "I":
                pieces[2 * at + 1] = capitalized(word.lower()) if self.opens_a_sentence(at) else word.lower()
        # Casing must not move the offsets.
        same = (new if len(new) == len(old) else old for new, old in zip(pieces, self.pieces, strict=True))
        return parse_lines(["".join(same)])[0]

    @cached_property
    def tokens(self) -> list[list[int]]:
        """Each word's tokens in the tree."""
        tokens, start = [], 0
        for at, piece in enumerate(self.pieces):
            if at % 2:
                spans = enumerate(self.tree.spans)
                tokens.append([n for n, span in spans if span.start < start + len(piece) and span.end > start])
            start += len(piece)
        return tokens

    @cached_property
    def tags(self) -> list[str]:
        return [self.tree.tags[tokens[0]] if tokens else "X" for tokens in self.tokens]

    @cached_property
    def is_fixed(self) -> list[bool]:
        """Names, numbers and what they count, prices, negations, placeholders and quoted words never change."""
        fixed, quoted = [], False
        for at, (word, tag) in enumerate(zip(self.folded, self.tags, strict=True)):
            quoted ^= len(re.findall('["“”]', self.pieces[2 * at])) % 2 == 1
            is_name = self._is_capitalised_name[at] or (tag.startswith("NNP") and self.words[at] != word)
            is_number = tag == "CD" or bool(re.search(r"\d", word))
            is_counted = at > 0 and self.tags[at - 1] == "CD" and self.folded[at - 1] != "one" and tag.startswith("NN")
            is_code = bool(
                PLACEHOLDER.search(word) or re.search(r"[./]", word) or re.search("[#@]$", self.pieces[2 * at])
            )
            # `per person` is part of a price.
            is_counted |= at > 0 and self.folded[at - 1] == "per"
            is_negation = word in _NEGATIONS or word.endswith("n't")
            fixed.append(is_name or is_number or is_counted or is_code or is_negation or quoted)
        return fixed

    @cached_property
    def meaning(self) -> Floats:
        """The sum of the topic vectors of its content words, and of the spec's topic."""
        pack = self.brief.lexicon.pack
        lexemes = pack.lexeme[[pack.commonest.get(word, 0) for word in self.folded]]
        return pack.topic[[*lexemes[pack.content[lexemes]], *self.brief.goals.topic]].sum(axis=0)

    def rewritten(self, first: int, end: int, new: list[str]) -> tuple[int, int, str]:
        """The pieces to replace, and their text, if `new` takes the place of the words from `first` up to `end`.

        The words round them come along where a capital or an article has to change.
        """
        opens = first < len(self.words) and self.opens_a_sentence(first) and self.words[first][0].isupper()
        new = [self._styled(word) for word in new]
        if end == first or not new:
            # An insertion or a deletion is a rewriting of the next word, or at a pause of the one before.
            if end < len(self.words) and (end == first or not self.before(end)):
                following = self.words[end]
                lowers = opens and end == first and self.case == "sentence" and not self._keeps_its_capital(end)
                new, end = [*new, following[0].lower() + following[1:] if lowers else following], end + 1
            else:
                first, new, opens = first - 1, [self.words[first - 1], *new], False
        if opens and new[0].islower():
            new[0] = capitalized(new[0])
        if first and self.folded[first - 1] in ("a", "an") and not self.before(first):
            sound = self.brief.lexicon.speller.first_sound(new[0])
            if (self.folded[first - 1] == "an") != is_vowel_sound(sound):
                article = self.words[first - 1][0] + ("" if self.folded[first - 1] == "an" else "n")
                first, new = first - 1, [article.upper() if self.case == "upper" else article, *new]
        return 2 * first + 1, 2 * end, " ".join(new).replace(" ,", ",")

    def _keeps_its_capital(self, at: int) -> bool:
        return self.folded[at].partition("'")[0] == "i" or self._is_capitalised_name[at] or self.tags[at][:3] == "NNP"

    def _styled(self, word: str) -> str:
        word = word.replace("'", "’") if any("’" in piece for piece in self.pieces) else word
        if self.case == "upper":
            return word.upper() if word.islower() else word
        return capitalized(word) if self.case == "title" and word not in SMALL_WORDS else word

    def text_with(self, edits: list[Edit]) -> str:
        pieces = list(self.pieces)
        for edit in edits:
            pieces[edit.start : edit.end] = [edit.text] + [""] * (edit.end - edit.start - 1)
        return "".join(pieces)
