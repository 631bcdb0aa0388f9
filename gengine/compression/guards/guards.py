"""The guards of one line. A bound word stays as long as its head does."""

from collections.abc import Iterator, Sequence

from gengine.compression.guards import grammar
from gengine.compression.guards.clauses import Root, any_clauses, asserted_clauses
from gengine.compression.guards.licences import describes_a_name, disfluencies, licences_of
from gengine.compression.guards.risk import TOO_RISKY, Cut, load_risks
from gengine.compression.guards.scopes import Scopes
from gengine.compression.guards.sentences import main_sentence, needed_sentences, sentence_heads
from gengine.compression.guards.syntax import Syntax
from gengine.compression.guards.vetoes import in_doubt, is_vetoed
from gengine.lm.syntax.trees import Tree


def licensed_cuts(syntax: Syntax, odds: Sequence[float]) -> Iterator[Cut]:
    """The phrases whose licence holds where they stand, and that no rule vetoes."""
    tree, needs = syntax.tree, licences_of(syntax)
    if not needs:
        return
    scopes = Scopes(syntax)
    doubtful = set(in_doubt(syntax, scopes, needs))
    for at, need in needs.items():
        if at not in doubtful and (not need or need in scopes[tree.heads[at]]) and not is_vetoed(syntax, at, need):
            yield Cut(at, need, odds[at])


class Guards:
    def __init__(self, tree: Tree, odds: Sequence[float], meaning: bool = True) -> None:
        """`odds` are the compressor's, that each word stays with its head. Without `meaning`, only grammar binds."""
        self.tree, self.syntax, self._meaning = tree, Syntax(tree), meaning
        self.words = self.syntax.words
        self.heads = list(tree.heads)
        """The tree's own, except where a phrase must go with another, and that sentences hang from the main one."""
        self.pairs = list(grammar.paired_marks(tree))
        self.bound = self._unlicensed(odds) if meaning else self._required()
        self.main = main_sentence(self.syntax) if len(tree.sentences) > 1 else tree.sentences[0].root
        needed = needed_sentences(self.syntax, self.main) if meaning else []
        for root, head in sentence_heads(self.syntax, self.main).items():
            self.heads[root], self.bound[root] = head, root in needed
        ties = list(grammar.parts_of_one_word(self.syntax))
        if meaning and not all(self.bound[at] or at == self.main for at in self.words):
            ties += [*grammar.runs_of_numbers(self.syntax), *grammar.parts_of_names(self.syntax)]
        for pair in ties:
            grammar.tie(self.heads, self.bound, *pair)

    def _required(self) -> list[bool]:
        tree = self.tree
        bound = [tree.is_word[at] and grammar.is_required(self.syntax, at) for at in range(len(tree))]
        # The middle of a list hangs from its end, which has the `and`.
        for head in {tree.heads[at] for at in self.words if tree.relations[at] == "conj"}:
            *middle, last = (at for at in tree.children[head] if tree.relations[at] == "conj")
            for at in middle if tree.child(last, "cc") is not None else ():
                if tree.child(at, "cc") is None and self.syntax.subject(at) is None:
                    self.heads[at], bound[at] = last, bound[at] or bound[last]
        return bound

    def _unlicensed(self, odds: Sequence[float]) -> list[bool]:
        tree, syntax, risks = self.tree, self.syntax, load_risks()
        cuts = [cut.top for cut in licensed_cuts(syntax, odds) if risks.log_odds(syntax, cut) < TOO_RISKY]
        bound = [True] * len(tree)
        for at in (*cuts, *disfluencies(syntax)):
            bound[at] = False
        for at in cuts:
            rival = tree.rival_heads.get(at, at)
            if describes_a_name(syntax, at):
                self._gather_description(at, bound)
            elif rival < at and tree.is_word[rival] and tree.heads[at] in tree.above(rival):
                # It may belong to the lower phrase, and must not outlast it.
                self.heads[at] = rival
        return bound

    def _gather_description(self, noun: int, bound: list[bool]) -> None:
        """All that stands before `director` in `the French film director Ann Lee` goes with it."""
        tree = self.tree
        for at in tree.children[tree.heads[noun]]:
            if at < noun and tree.relations[at] in ("det", "amod", "compound", "nmod:desc", "nmod:poss", "nummod"):
                self.heads[at], bound[at] = noun, True

    @property
    def main_stands_alone(self) -> bool:
        """Whether the main sentence can be a headline for the rest."""
        return not (self._meaning and needed_sentences(self.syntax, self.main, surely=True))

    def roots(self) -> list[Root]:
        """The main sentence's own root, and each clause that may stand in its place."""
        if len(self.tree.sentences) > 1:
            return [Root(self.main)]
        return [Root(self.main), *(asserted_clauses if self._meaning else any_clauses)(self.syntax, self.main)]
