"""A log-linear model of the chance that a licensed cut does harm. It only ever vetoes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from gengine.compression.guards.lexicon import english_lexicon
from gengine.compression.guards.scopes import Scope
from gengine.compression.guards.syntax import Syntax
from gengine.lm.pack.store import PACKS, Store
from gengine.runtime.arrays import Array, Floats

RISKS = PACKS / "cut-risks"
TOO_RISKY = -1.0
"""The log odds of harm from which a cut is vetoed."""
GROUPS = ("clause", "obl", "nmod", "amod")


class Cut(NamedTuple):
    top: int
    licence: Scope
    odds: float
    """The compressor's log odds that the phrase stays with its head."""


@dataclass(frozen=True, eq=False)
class RiskWeights:
    name: ClassVar[str] = "cut_risks"

    features: list[str]
    weights: Array
    profile_weights: Array

    @cached_property
    def _table(self) -> dict[str, float]:
        return dict(zip(self.features, self.weights.tolist(), strict=True))

    def log_odds(self, syntax: Syntax, cut: Cut) -> float:
        table = self._table
        named = sum(table.get(feature, 0) * value for feature, value in features_of(syntax, cut))
        return named + float(self.profile_weights[group_of(syntax, cut)] @ profiles_of(syntax, cut))


def group_of(syntax: Syntax, cut: Cut) -> int:
    """Which of GROUPS the cut is in. Each weighs the words' profiles in its own way."""
    relation = syntax.tree.relations[cut.top].partition(":")[0]
    return GROUPS.index(relation) if relation in GROUPS else 0


def profiles_of(syntax: Syntax, cut: Cut) -> Floats:
    """Of the phrase's highest word and of its head."""
    words = cut.top, syntax.tree.heads[cut.top]
    return np.concatenate([english_lexicon().profile(syntax.facts[at].lexeme) for at in words])


def features_of(syntax: Syntax, cut: Cut) -> Iterator[tuple[str, float]]:
    tree, at = syntax.tree, cut.top
    head, span, words, tags = tree.heads[at], syntax.span(at), tree.words, tree.tags
    kind = f"{tree.relations[at]} {syntax.marker(at)}"
    clause = next((n for n in tree.above(head) if syntax.is_a_predicate(n)), head)
    place = "before" if at < head else "last" if span.stop > syntax.words[-1] else "after"
    following = span.stop if span.stop < len(tree) else span.stop - 1
    flags = (
        "bias",
        f"licence {cut.licence.name}",
        f"relation {tree.relations[at]}",
        f"kind {kind}",
        f"kind on {kind} {tags[head][:2]}",
        f"kind of {kind} {tags[at]}",
        f"set off {syntax.is_set_off(at)} {place} {tree.relations[at]}",
        f"clause {syntax.kind(clause).name} {cut.licence.name}",
        f"clause is {tree.relations[clause]}",
        f"head is {tree.relations[head]} {tags[head][:2]}",
        f"head {syntax.facts[head].lemma}",
        f"head takes {syntax.facts[head].lemma} {syntax.marker(at)}",
        f"top {syntax.facts[at].lemma}",
        f"before {tags[span.start - 1] if span.start else ''} {tree.relations[at]}",
        f"then {words[following] if tags[following] in ('IN', 'TO', 'CC') else tags[following]}",
        f"adjoins {span.start == head + 1} {tags[head][:2]} {syntax.facts[head].needs_a_complement}",
        f"unsure {at in tree.rival_heads} {at in tree.rival_relations}",
        f"has a number {'CD' in tags[span.start : span.stop]} {cut.licence.name}",
        f"rest has a number {any(tags[n] == 'CD' and n not in span for n in syntax.clause(clause))} {cut.licence.name}",
        f"qualifies {syntax.qualifies(span)} {bool(syntax.qualifiers)}",
        f"holds a clause {any(tag[0] == 'V' for tag in tags[span.start : span.stop])} {cut.licence.name}",
        f"follows an object {tree.child(head, 'obj') is not None} {syntax.marker(at)} {place}",
        f"opens with {tags[span.start + 1] if len(span) > 1 else ''} {tree.relations[at]}",
    )
    yield from ((flag, 1) for flag in flags)
    yield from ((f"holds {syntax.facts[n].lemma}", 0.5) for n in span if tree.is_word[n] and not syntax.is_a_name(n))
    yield "odds", min(max(cut.odds, -4), 4) / 2
    yield "share", 3 * len(span) / len(tree)
    yield "doubts", min(len(tree.rival_heads), 6) / 3


@cache
def load_risks() -> RiskWeights:
    return Store(RISKS).load(RiskWeights)
