"""New patterns with a place for a name, made from lines that have none.

Few lines on any one topic hold a name, but many say `we`, `us` or `our`, or are commands that a brand can close. And a
brand can sign any slogan.
"""

from dataclasses import replace

import numpy as np

from gengine.generation.brief import Brief
from gengine.generation.brief.kinds import places_for
from gengine.generation.brief.requirements import Requirement
from gengine.lm.english.grammar import COLON, COMMA, DEP, NOUN, POS_OF, QUESTION, REL, TAG
from gengine.lm.english.printed import fold
from gengine.lm.hypotheses.patterns import Skeletons
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.pack import Style
from gengine.lm.pack.tables import A_NAME, A_NAMES
from gengine.runtime.arrays import Bools, count_rows

_FIRST_PERSON = ("we", "us", "our", "ours", "ourselves", "we're", "we'll", "we've", "we'd", "let's", "i", "my", "me")
_MAX_WORDS_BEFORE_A_NAME = 6
_FOR_A_PRONOUN, _ADDED, _SIGNED = 0.08, 0.04, 0.06


def name_places(entry: Requirement, brief: Brief, style: Style) -> list[int]:
    """The kinds of place that an entry may take as a name."""
    sells = brief.goals.style.name == "slogan"
    return places_for(
        entry.label, entry.kind, entry.is_kind_stated, ({0: ""} if sells else {}) | style.name_places, sells
    )


def has_its_own_places(entry: Requirement, brief: Brief) -> bool:
    return entry.label != "{name}" and fold(entry.label) in brief.goals.style.name_places.values()


def is_a_brand(entry: Requirement, lexicon: Lexicon) -> bool:
    may_be = entry.kind in (None, "brand") or (entry.kind == "person" and not entry.is_kind_stated)
    return may_be and TAG["NNP"] in lexicon.tag[entry.words]


def with_names(lexicon: Lexicon, stock: Skeletons, may_sign: bool) -> Skeletons:
    namer = _Namer(lexicon, stock.take(count_rows(np.isin(stock.hints, [A_NAME, A_NAMES])) == 0))
    return Skeletons.stack([namer.for_pronouns(), namer.at_the_end(), *([namer.in_front()] if may_sign else [])])


class _Namer:
    def __init__(self, lexicon: Lexicon, stock: Skeletons) -> None:
        self._lexicon, self._pack, self._stock = lexicon, lexicon.pack, stock
        self._first_persons = count_rows(self._spelled(*_FIRST_PERSON))

    def _spelled(self, *texts: str) -> Bools:
        return np.isin(self._stock.hints, [word for text in texts for word in self._pack.find(text)], kind="table")

    def for_pronouns(self) -> Skeletons:
        """`Leave the soot to us`, `Our ovens never sleep`, `We bake before dawn`."""
        lexicon = self._lexicon
        row, column = np.nonzero(self._spelled("we", "us", "our") & (self._first_persons == 1)[:, None])
        is_we, is_our = self._spelled("we")[row, column], self._spelled("our")[row, column]
        lines, rows = self._stock.take(row), np.arange(len(row))
        head = lines.heads[rows, 0, column]
        governor, dependents = lines.hints[rows, head], lines.dependency * (lines.heads[:, 0] == head[:, None])
        singular = self._pack.inflection[TAG["VBZ"], lexicon.lexeme[governor]]
        agrees = (lexicon.tag[governor] == TAG["VBP"]) & (singular > 0)
        agrees &= ~np.isin(dependents, [DEP["aux"], DEP["conj"]]).any(axis=1)
        # A name can stand before `ovens` or `bread`, but a single `oven` would need an article.
        bare = (head == column + 1) & (lines.dependency[rows, head] == DEP["nsubj"])
        bare &= lexicon.tag[governor] == TAG["NNS"]
        lines.hints[rows, column] = A_NAME
        lines.hints[rows[is_we], head[is_we]] = singular[is_we]
        lines.relations[rows[is_our], 0, column[is_our]] = REL["none"]
        lines.graft_cost[:] += _FOR_A_PRONOUN
        return lines.take(np.where(is_we, agrees, ~is_our | bare))

    def in_front(self) -> Skeletons:
        """`Brewly: ` before a line that has no colon of its own."""
        stock = self._stock.take(count_rows(self._stock.marks > COMMA) == 1)
        # The name takes a new first column, which is blank in every table.
        lines = Skeletons(
            *(np.insert(values, 0, 0, axis=-1) if values.ndim > 1 else values for values in vars(stock).values())
        )
        lines.hints[:, 0], lines.marks[:, 0] = A_NAME, COLON
        lines.heads[..., 1:] += 1
        return replace(lines, length=lines.length + 1, graft_cost=lines.graft_cost + _SIGNED)

    def at_the_end(self) -> Skeletons:
        """A command takes `with` and the name, and a bare noun phrase takes `from`."""
        stock, rows = self._stock, np.arange(len(self._stock))
        root = (stock.dependency == DEP["root"]).argmax(axis=1)
        tag = self._lexicon.tag[stock.hints[rows, root]]
        commands = (tag == TAG["VB"]) & (root == 0)
        fits = commands | ((POS_OF[tag] == NOUN) & ~np.isin(stock.dependency, [DEP["cop"], DEP["case"]]).any(axis=1))
        fits &= (count_rows(stock.marks > 0) == 1) & (stock.marks[rows, stock.length - 1] != QUESTION)
        fits &= (self._first_persons == 0) & (count_rows(self._spelled("with", "from", "without", "here")) == 0)
        fits &= ~np.isin(stock.dependency, [DEP[name] for name in ("advcl", "ccomp", "acl:relcl")]).any(axis=1)
        prepositions = [[w for w in self._pack.find(p) if self._pack.tag[w] == TAG["IN"]] for p in ("from", "with")]
        fits &= (stock.length <= min(_MAX_WORDS_BEFORE_A_NAME, stock.hints.shape[1] - 2)) & all(prepositions)
        lines, root, commands = stock.take(fits), root[fits], commands[fits]
        rows, end = np.arange(len(lines)), lines.length
        if len(lines):
            lines.hints[rows, end], lines.hints[rows, end + 1] = np.where(commands, *prepositions[::-1]), A_NAME
        lines.marks[rows, end + 1], lines.marks[rows, end - 1] = lines.marks[rows, end - 1], 0
        lines.heads[rows, 0, end], lines.heads[rows, 0, end + 1] = end + 1, root
        lines.dependency[rows, end], lines.dependency[rows, end + 1] = DEP["case"], DEP["obl"]
        return replace(lines, length=end + 2, graft_cost=lines.graft_cost + _ADDED)
