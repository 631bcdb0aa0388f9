"""Where in a style's patterns a required entry can stand, and how well."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gengine.generation.request import Request
from gengine.generation.requirements import Option, Requirement
from gengine.generation.wording import noun_phrase_head
from gengine.lm.grammar import DEP, NAME, NOUN, POS_OF, TAG, VERB
from gengine.lm.lexicon import Lexicon
from gengine.lm.lines import Skeletons
from gengine.lm.pack import Style
from gengine.lm.printed import core
from gengine.lm.tables import A_NAME, A_NAMES, PAD
from gengine.scorers.syntax import arc_values, usage_values
from gengine.search.arrays import Bools, Floats, Ints, top
from gengine.search.protocols import Batch

_SITES_WEIGHED = 1500
_DROPPED_WORD_COST = 0.15
_MODIFIERS = ("amod", "compound")
_DETERMINED = (*_MODIFIERS, "det", "nmod:poss", "nummod")
_DETERMINERS = [TAG["DT"], TAG["PRP$"], TAG["CD"], TAG["NN$"]]
_AFTER_A_VERB = [*_DETERMINERS, TAG["PRP"], TAG["RP"]]


class Unit(NamedTuple):
    """Words that take one slot together, in the role of their head.

    They bring their own dependents of the kinds in `left` and `right`, so the slot's are dropped.
    """

    words: tuple[int, ...]
    head: int = 0
    left: tuple[str, ...] = ()
    right: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sites(Batch):
    """`group` is the pattern. A unit takes the columns from `first` to `last`, with its head at `column`."""

    column: Ints
    first: Ints
    last: Ints
    unit: Ints
    fit: Floats


def units_of(option: Option, lexicon: Lexicon) -> list[Unit]:
    if len(option) == 1:
        names = [Unit((word,), 0, _DETERMINED) for word in option[0] if lexicon.tag[word] == TAG["NNP"]]
        return names + [Unit((word,)) for word in option[0] if lexicon.tag[word] != TAG["NNP"]]
    usual = [words[0] for words in option]
    tags = lexicon.tag[usual].tolist()

    def headed(at: int, kinds: tuple[int, ...], left: tuple[str, ...], right: tuple[str, ...]) -> list[Unit]:
        heads = [word for word in option[at] if POS_OF[lexicon.tag[word]] in kinds]
        return [Unit((*usual[:at], head, *usual[at + 1 :]), at, left, right) for head in heads]

    commands = (POS_OF[tags[0]] == VERB and tags[0] not in (TAG["VBG"], TAG["VBN"])) or tags[1] in _AFTER_A_VERB
    if commands and (verbs := headed(0, (VERB,), (), ("obj", "iobj", "compound:prt", "xcomp", "ccomp"))):
        return verbs
    head = noun_phrase_head([core(lexicon.text(word)) for word in usual])
    if not all(POS_OF[tag] <= NAME or tag in (*_DETERMINERS, TAG["IN"]) for tag in tags[:head]):
        return []
    left: tuple[str, ...] = _MODIFIERS if head else ()
    left = _DETERMINED if tags[0] in _DETERMINERS or POS_OF[tags[head]] == NAME else left
    left = (*_DETERMINED, "case") if tags[0] == TAG["IN"] else left
    return headed(head, (NOUN, NAME), left, ("nmod", "acl", "acl:relcl") if head < len(usual) - 1 else ())


def find_sites(request: Request, style: Style, requirement: Requirement, units: list[Unit], open_to: Bools) -> Sites:
    """Sites of every unit in the patterns that are `open_to` this request."""
    empty = np.zeros(0, dtype=int)
    found = [Sites(empty, empty, empty, empty, empty, np.zeros(0))]
    for index, unit in enumerate(units):
        if request.rules.allowed[list(unit.words)].all():
            found.append(_sites_of(request, style, requirement, unit, index, open_to))
    return Sites.join(found)


def _sites_of(
    request: Request, style: Style, requirement: Requirement, unit: Unit, index: int, open_to: Bools
) -> Sites:
    lexicon, skeletons, word = request.lexicon, style.skeletons, unit.words[unit.head]
    tag, like = lexicon.tag[word], lexicon.typed[word - lexicon.first_typed].like
    hosts = (lexicon.tag == tag) & (lexicon.content | (tag == TAG["CD"])) & (lexicon.content[word] or tag == TAG["CD"])
    hosts[[A_NAME, A_NAMES]] = tag == TAG["NNP"], tag == TAG["NNP$"]
    if tag == TAG["NNP"] or "case" in unit.left:
        hosts |= np.isin(lexicon.tag, [TAG["NN"], TAG["NNS"]] if "case" in unit.left else TAG["NN"]) & lexicon.content
    hosts[like] |= lexicon.trait("spelling")[like] == lexicon.trait("spelling")[word]
    row, column = np.nonzero(hosts[skeletons.hints] & open_to[:, None])
    first, last = _reach(style, unit.left)[0][row, column], _reach(style, unit.right)[1][row, column]

    sound = np.ones(len(row), dtype=bool)
    if len(unit.words) > 1 or tag == TAG["NNP"]:
        sound &= (skeletons.dependency[row, column] != DEP["compound"]) | (skeletons.hints[row, column] == A_NAME)
    if "case" in unit.left:
        sound &= skeletons.dependency[row, first] == DEP["case"]
    if position := requirement.position:
        sound &= (first == last) & (column == (position - 1 if position > 0 else skeletons.length[row] + position))
    if request.rules.at_position and len(unit.words) == 1:
        sound &= request.rules.fits_position(np.array(word), column, skeletons.length[row])
    row, column, first, last = row[sound], column[sound], first[sound], last[sound]

    weights, words, hints = request.weights, np.full(len(row), word), skeletons.hints[row, column]
    # Whatever the hint was worth is lost with it.
    fit = request.swap_value(words, hints) - np.minimum(request.appeal[hints], 0)
    fit += weights.get("spec", 0) * np.sqrt(lexicon.typed[word - lexicon.first_typed].share) / len(request.requirements)
    fit -= _DROPPED_WORD_COST * (last - first)
    if not brings_its_usage(unit):
        fit += weights.get("valency", 0) * usage_values(lexicon, words, skeletons.usage[row, column])
    sites = Sites(row, column, first, last, np.full(len(row), index), fit).take(np.sort(top(fit, _SITES_WEIGHED)))
    sites.fit[:] += 0.5 * weights.get("dependency", 0) * _arc_fit(lexicon, skeletons, sites, word)
    return sites


def brings_its_usage(unit: Unit) -> bool:
    """Whether the unit has its own determiner or object, so that the slot's says nothing."""
    return "det" in unit.left or "obj" in unit.right


def _arc_fit(lexicon: Lexicon, skeletons: Skeletons, sites: Sites, word: int) -> Floats:
    """The sum of the arcs that `word` would have with the pattern's own words."""
    heads, relations, hints = (array[sites.group] for array in (skeletons.heads, skeletons.relations, skeletons.hints))
    hints[np.arange(len(sites)), sites.column] = word
    at = sites.column[:, None, None]
    columns = np.arange(hints.shape[1])
    outside = (columns < sites.first[:, None, None]) | (columns > sites.last[:, None, None])
    row, layer, child = np.nonzero((relations > 0) & ((heads == at) & outside | (columns == at)))
    values = arc_values(lexicon, hints[row, heads[row, layer, child]], relations[row, layer, child], hints[row, child])
    return np.minimum(np.bincount(row, values, len(sites)), 1)


@lru_cache(maxsize=64)
def _reach(style: Style, dependencies: tuple[str, ...]) -> tuple[Ints, Ints]:
    """For each word, the first and last column that its dependents of these kinds cover."""
    skeletons = style.skeletons
    own = np.broadcast_to(np.arange(skeletons.hints.shape[1], dtype=np.int8), skeletons.hints.shape)
    if not dependencies:
        return own, own
    row, child = np.nonzero(skeletons.hints != PAD)
    head = skeletons.heads[row, 0, child]
    chosen = np.isin(skeletons.dependency[row, child], [DEP[name] for name in dependencies])
    reach = []
    for extreme in (np.minimum, np.maximum):
        edge, covered = own.copy(), own.copy()
        for _ in range(5):
            extreme.at(edge, (row, head), edge[row, child])
        extreme.at(covered, (row[chosen], head[chosen]), edge[row[chosen], child[chosen]])
        reach.append(covered)
    return reach[0], reach[1]
