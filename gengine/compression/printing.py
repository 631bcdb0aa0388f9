"""Kept words as text: the source's spelling and spacing, with case, a/an and punctuation mended."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from gengine.compression.guards.function_words import SUBJECTS
from gengine.compression.outline import Outline
from gengine.lm.english.phonetics import is_vowel
from gengine.lm.pack.pack import english_pronouncer
from gengine.lm.syntax.trees import NEXT_SENTENCE, Tree

_PAUSES = frozenset(", ; : -- - — – ... …".split())
_SET_OFF = ("appos", "acl:relcl", "acl", "parataxis")


def printed(outline: Outline, kept: Sequence[int], respelled: Mapping[int, str], closed: bool = True) -> str:
    """`kept` are words in order. `respelled` gives some another form, or none. Unless `closed`, only `?` ends it."""
    tree, present = outline.tree, set(kept)
    if closed and len(kept) == sum(tree.is_word):
        return tree.text.strip("\r\n")
    marks = {at for pair in outline.pairs if present.intersection(range(*pair)) for at in pair}
    marks.update(at for opening, closing in outline.pairs if opening in marks for at in range(opening, closing))
    unpaired = _Pauses(outline, present)
    shown = [at for at in kept if respelled.get(at) != ""]
    if shown[0] == tree.is_word.index(True):
        marks.update(range(shown[0]))
    for earlier, at in pairwise(shown):
        marks.update(unpaired.between(earlier, at, marks) if at > earlier + 1 else ())
    ending = _ending(tree, shown[-1], marks)
    ending = ending if closed or (ending is not None and "?" in tree.words[ending]) else None
    tokens = sorted({*shown, *(at for at in marks if not tree.is_word[at])})
    # A quotation that closes the line keeps no comma of its own.
    tokens = [at for at in tokens if at < shown[-1] or tree.words[at] not in _PAUSES]

    is_capitalised = not tree.text.islower()
    pieces, opens = [tree.opening], is_capitalised
    for place, at in enumerate(tokens):
        text = respelled.get(at, tree.spans[at].text)
        following = tokens[place + 1] if place + 1 < len(tokens) else None
        if tree.words[at] in ("a", "an") and following is not None and following != at + 1 and tree.tags[at] == "DT":
            text = text[0] + "n" if _takes_an(tree, following) else text[0]
        if tree.is_word[at] and opens:
            text, opens = text[0].upper() + text[1:] if text.islower() else text, False
        # The stop of `p.m.` closes its sentence too.
        text = "" if text == "." and pieces[-1].endswith(".") else text
        opens = opens or (tree.words[at] in (".", "!", "?") and is_capitalised and _ends_a_sentence(tree, at))
        pieces += [_space_before(tree, tokens[place - 1], at) if place else "", text]
    if ending is not None and not (tree.words[ending] == "." and pieces[-1].endswith(".")):
        pieces += [" " if tree.spans[ending].start > tree.spans[ending - 1].end else "", tree.spans[ending].text]
    elif closed and ending is None and tree.words[-1][:-1] and tree.words[-1].endswith(".") and tree.is_word[-1]:
        # The stop of a last `p.m.` also closed the sentence.
        pieces.append("" if pieces[-1][-1] in ".!?" else ".")
    return "".join(pieces)


def _takes_an(tree: Tree, at: int) -> bool:
    word = next(
        tree.spans[other].text
        for other in range(at, len(tree))
        if tree.words[other][0].isalnum() or other == len(tree) - 1
    )
    return any(map(str.isalnum, word)) and is_vowel(english_pronouncer().pronounce(word)[0][0])


def _space_before(tree: Tree, earlier: int, at: int) -> str:
    spans = tree.spans
    own = tree.text[spans[at - 1].end : spans[at].start]
    opens_a_pair = tree.words[earlier] in "([{“‘" or (
        tree.words[earlier] in "\"'" and spans[earlier].end == spans[earlier + 1].start
    )
    if at == earlier + 1 or (own and not opens_a_pair):
        return " " if "\n" in own or "\r" in own else own
    return " " if not opens_a_pair and (tree.is_word[at] or tree.words[at] in "([{“‘") else ""


def _ending(tree: Tree, last: int, marks: set[int]) -> int | None:
    """The mark that closes the last word's sentence, unless a quotation already ends with it."""
    for at in range(last + 1, len(tree)):
        if tree.words[at][0] in ".!?" and not tree.is_word[at] and (at + 1 == len(tree) or _ends_a_sentence(tree, at)):
            return None if at in marks else at
    return None


def _ends_a_sentence(tree: Tree, at: int) -> bool:
    following = next((other for other in range(at + 1, len(tree)) if tree.is_word[other]), None)
    starts = (tree.reach[0][other] for other in range(at, len(tree)) if tree.relations[other] == NEXT_SENTENCE)
    return following is None or following in starts


class _Pauses:
    """A comma belongs to the phrase that it sets off, and goes with it."""

    def __init__(self, outline: Outline, present: set[int]) -> None:
        self._tree, self._root, self._present = outline.tree, outline.root, present

    def between(self, earlier: int, later: int, printed: set[int]) -> list[int]:
        """The marks to print between two words that are now neighbours."""
        tree = self._tree
        marks = [at for at in range(earlier + 1, later) if not tree.is_word[at]]
        if all(at in self._present or not tree.is_word[at] for at in range(earlier + 1, later)):
            return marks
        if any(at in printed and tree.words[at] in _PAUSES for at in marks):
            return []
        stops = [at for at in marks if tree.words[at][0] in ".!?" and _ends_a_sentence(tree, at)]
        pauses = [at for at in marks if tree.words[at] in _PAUSES]
        # A phrase that had no comma before it or inside it has no claim to the one after it.
        if not stops and pauses == [later - 1] and later - 1 > earlier + 1 and self._parts_phrases(earlier, later):
            return pauses
        return stops[:1] or [at for at in pauses if self._is_needed(at)][:1]

    def _parts_phrases(self, earlier: int, later: int) -> bool:
        """Not if the comma closed an opening phrase that is gone, as after `but on Monday`."""
        tree = self._tree
        cut = tree.top(next(at for at in range(earlier + 1, later) if tree.is_word[at]))
        return 0 <= tree.heads[cut] <= earlier and tree.heads[cut] in self._present

    def _is_needed(self, mark: int) -> bool:
        tree, (first, last), present = self._tree, self._tree.reach, self._present
        after = self._phrase(range(mark + 1, len(tree)), first)
        if after is not None and after in present and self._opens_a_report(after):
            return True
        if after is not None and after in present and tree.heads[after] < mark and after != self._root:
            if tree.child(after, "cc") is None and (
                tree.relations[after] in (*_SET_OFF, "conj") or tree.tags[after] == "VBG"
            ):
                return any(tree.heads[after] <= at < mark for at in present)
            if tree.relations[after] == "conj" and tree.child(after, "nsubj", "nsubj:pass") is not None:
                return True
        before = self._phrase(range(mark - 1, -1, -1), last)
        while before is not None:
            if before in present and before != self._root:
                relation, ahead = tree.relations[before], tree.heads[before] > mark
                if ahead and relation in ("advcl", "obl", "advmod", "ccomp", "discourse", "vocative", "parataxis"):
                    return True
                if not ahead and relation != "conj" and tree.words[first[before] - 1] in _PAUSES:
                    return True
            before = next((at for at in tree.children[before] if tree.is_word[at] and last[at] == last[before]), None)
        return False

    def _opens_a_report(self, phrase: int) -> bool:
        """As in `, a study has found`."""
        tree = self._tree
        verb = tree.heads[phrase] if tree.relations[phrase] in SUBJECTS else phrase
        subject = tree.child(verb, *SUBJECTS)
        has_its_claim = any(at > verb and tree.relations[at] == "ccomp" for at in tree.children[verb])
        is_a_report = tree.relations[verb] == "parataxis" or tree.child(verb, "ccomp") is not None
        opens = subject is not None and tree.reach[0][subject] == tree.reach[0][phrase]
        return is_a_report and opens and not has_its_claim and verb in self._present

    def _phrase(self, places: range, edges: list[int]) -> int | None:
        """The highest word whose phrase has the first word of these places at its edge."""
        tree = self._tree
        at = edge = next((at for at in places if tree.is_word[at]), None)
        while at is not None and tree.heads[at] >= 0 and edges[tree.heads[at]] == edge:
            at = tree.heads[at]
        return at
