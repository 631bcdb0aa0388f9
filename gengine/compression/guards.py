"""What may not be cut, so that a compression stays grammatical and makes the same claim.

A bound word stays as long as its head does. Where a wrong parse would do harm, words are also tied by their places.
"""

from collections.abc import Callable, Iterator

from gengine.compression import cues
from gengine.lm.trees import NEXT_SENTENCE, Tree

_INSIDE_A_WORD = ("", "/", "-", ".", "'", "’", ":", "–")
_PAIRS = {"(": ")", "[": "]", "{": "}", "“": "”", "‘": "’", "``": "''", "«": "»", '"': '"', "'": "'", "`": "' `"}


class Guards:
    """With `meaning` off, only grammar is guarded."""

    def __init__(self, tree: Tree, needs_more: Callable[[str], bool], meaning: bool = True) -> None:
        """`needs_more` says whether a verb seldom stands without a complement."""
        self.tree, self._needs_more, self._meaning = tree, needs_more, meaning
        self.heads = list(tree.heads)
        """The tree's own, except that the middle of a list hangs from its end, which has the `and`."""
        self.bound = [False] * len(tree)
        self._tied = [False] * len(tree)
        self.words = [at for at in range(len(tree)) if tree.is_word[at]]
        for at in self.words:
            if tree.heads[at] >= 0:
                self.bound[at] = self._for_grammar(at) or (meaning and self._for_meaning(at))
        for at in self._whole_prohibitions() if meaning else ():
            self.bound[at] = tree.is_word[at]
        self._rehang_lists()
        for first, second in self._neighbours_to_tie():
            for at in tie(self.heads, self.bound, first, second):
                self._tied[at] = True
        self.pairs = list(_paired_marks(tree))

    def _marker(self, at: int) -> str:
        marker = self.tree.child(at, "case", "mark")
        return "" if marker is None else self.tree.words[marker]

    def _is_an_amount(self, at: int) -> bool:
        """`the $4.5 million plan` is still a plan without it, where `three people` are not just people."""
        tree = self.tree
        return tree.child(tree.heads[at], "det") is not None and any(
            tag == "$" for tag in tree.tags[max(at - 2, 0) : at + 1]
        )

    def _is_negated(self, at: int) -> bool:
        return any(self.tree.words[child] in cues.NEGATIONS for child in self.tree.children[at])

    def _for_grammar(self, at: int) -> bool:
        tree = self.tree
        relation, head = tree.relations[at], tree.heads[at]
        if relation in cues.GRAMMAR or tree.tags[at][0] == "W" or relation.startswith("flat"):
            return True
        # What is said may have been taken for an aside.
        reports = tree.words[head] in cues.ATTRIBUTIONS
        if reports and at < head and relation in ("parataxis", "advcl") and self._may_be_what_is_said(at):
            return tree.child(head, "ccomp") is None and tree.child(at, *cues.SUBJECTS) is not None
        if relation in ("acl", "advcl") and tree.tags[at] == "VB" and self._marker(at) == "to":
            verb = tree.heads[head] if tree.relations[head] == "obj" else head
            if cues.NEED_AN_INFINITIVE.match(tree.words[verb]):
                return True
        # `on Sitra island` is not `on island`.
        if relation == "compound" and (tree.tags[at], tree.tags[head]) == ("NNP", "NN") and self._marker(head):
            return tree.child(head, "det", "nmod:poss") is None
        if relation == "nmod":
            return self._marker(at) == "of" and (tree.words[head] in cues.NEED_THEIR_OF or tree.tags[head][0] != "N")
        if relation == "acl":
            # With two subjects to one verb, the first one's own verb has been taken for a participle.
            siblings = [tree.relations[other] for other in tree.children[tree.heads[head]]]
            if tree.relations[head] == "nsubj" and siblings.count("nsubj") > 1:
                return True
            return self._marker(at) == "that" or tree.words[head] in ("those", "one")
        if relation == "conj":
            agrees = tree.relations[head] in cues.SUBJECTS or tree.words[tree.heads[head]] in ("both", "between")
            return agrees or self._marker(head) == "between" or tree.child(head, "cc:preconj") is not None
        if relation == "obl" and at > head and tree.words[head] in cues.NEED_A_PLACE:
            return not any(head < other < at and tree.relations[other] == "obl" for other in tree.children[head])
        if relation == "advmod" and at > head and tree.words[at] in cues.PARTICLES:
            return True
        if relation in ("obl", "advcl", "advmod") and tree.reach[0][at] == head + 1:
            if tree.tags[head][0] != "V":
                return tree.words[head] in cues.PREDICATES_WITH_OBJECTS
            # `which opened` and `to be held` say nothing by themselves.
            if tree.relations[head].startswith("acl") and tree.child(head, "obj", "xcomp", "ccomp") is None:
                return True
            is_bare = tree.child(head, "obj", "xcomp", "ccomp", "aux:pass") is None
            return is_bare and (self._marker(at) in cues.GOVERNED or self._needs_more(tree.words[head]))
        # `the first` and `the same` are no phrases without what follows.
        return relation == "amod" and (tree.tags[at] == "JJS" or tree.words[head] in ("half", "quarter", "time"))

    def _may_be_what_is_said(self, clause: int) -> bool:
        """Even one that opens with `although` is, if the verb reports nothing else."""
        tree, verb = self.tree, self.tree.heads[clause]
        return not self._marker(clause) or tree.reach[1][verb] == verb

    def _for_meaning(self, at: int) -> bool:
        tree = self.tree
        relation, word, head = tree.relations[at], tree.words[at], tree.heads[at]
        hedges = word in cues.HEDGES and relation in ("advmod", "amod", "compound")
        if word in cues.NEGATIONS or tree.tags[at] == "MD" or hedges:
            return True
        is_number = tree.tags[head] in ("CD", "$") or tree.words[head] in cues.UNITS
        if (relation == "nummod" and not self._is_an_amount(at)) or (
            is_number and (at < head or relation in ("compound", "nmod:unmarked"))
        ):
            return True
        if tree.tags[at].startswith("NNP") and tree.tags[head].startswith("NNP") and self._marker(at) == "of":
            return True
        # `is not a field for games` does not say `is not a field`.
        if relation in ("nmod", "amod", "acl") and tree.child(head, "cop") is not None and self._is_negated(head):
            return True
        if relation == "conj":
            joiner = "" if (cc := tree.child(at, "cc")) is None else tree.words[cc]
            return joiner in ("or", "nor", "&") or (joiner in ("but", "yet") and self._takes_back(at))
        if relation in ("advcl", "obl", "nmod"):
            marker, first = self._marker(at), tree.words[tree.reach[0][at]]
            denies = relation == "obl" and self._is_negated(at)
            inverted = relation == "advcl" and first in ("had", "should", "were")
            return marker in cues.CONDITIONS or denies or inverted or (is_number and marker in ("per", "to"))
        return relation == "parataxis" and word in cues.DOUBTS

    def _takes_back(self, clause: int) -> bool:
        tree, head = self.tree, self.tree.heads[clause]
        first_half = (tree.words[at] for at in (head, *tree.children[head]) if at <= head)
        subject = tree.child(clause, *cues.SUBJECTS)
        is_about_the_same = subject is None or tree.tags[subject] == "PRP"
        second_half = (tree.words[at] for at in tree.under(clause) if is_about_the_same)
        is_an_order = tree.child(head, *cues.SUBJECTS) is None
        return is_an_order or not (cues.INTENTIONS.isdisjoint(first_half) and cues.REVERSALS.isdisjoint(second_half))

    def _whole_prohibitions(self) -> Iterator[int]:
        """`Do not give it to children` forbids less than `Do not give it`, so all after the verb stays."""
        tree = self.tree
        for verb in (tree.heads[at] for at in self.words if tree.words[at] in ("not", "n't", "never")):
            if tree.words[verb] in cues.URGING:
                continue
            helpers = {tree.words[at] for at in tree.children[verb]}
            is_an_order = tree.relations[verb] in ("root", NEXT_SENTENCE) and tree.child(verb, *cues.SUBJECTS) is None
            if (is_an_order and tree.tags[verb] == "VB") or not cues.PROHIBITING.isdisjoint(helpers):
                for part in (at for at in tree.children[verb] if at > verb and tree.relations[at] != NEXT_SENTENCE):
                    if is_an_order or tree.relations[part] in ("obl", "advcl"):
                        yield from tree.under(part) if is_an_order else [part]

    def _rehang_lists(self) -> None:
        tree = self.tree
        for head in {tree.heads[at] for at in self.words if tree.relations[at] == "conj"}:
            *middle, last = (at for at in tree.children[head] if tree.relations[at] == "conj")
            for at in middle if tree.child(last, "cc") is not None else ():
                if tree.child(at, "cc", *cues.SUBJECTS) is None:
                    self.heads[at], self.bound[at] = last, self.bound[at] or self.bound[last]

    def _neighbours_to_tie(self) -> Iterator[tuple[int, int]]:
        tree, words, tags = self.tree, self.tree.words, self.tree.tags
        # If the root is no clause though the sentence has a verb, the parser has gone wrong, and the verb must stay.
        root = tree.children[-1][0]
        if tree.child(root, *cues.SUBJECTS) is None and tags[root] != "VB" and words[root] not in cues.REPORTS:
            finite = [at for at in tree.order if tags[at] in cues.FINITE and tree.relations[at] != NEXT_SENTENCE]
            yield from ((root, at) for at in finite[:1] if at != root)
        for at, following in zip(self.words, self.words[1:], strict=False):
            between = tree.text[tree.spans[at].end : tree.spans[following].start]
            # What is printed as one word stays one: `isn't`, `$4.5`, `and/or`.
            is_one_word = between in _INSIDE_A_WORD or words[following] in ("n't", "'s")
            is_a_date = tags[at] == "IN" and words[following] in cues.CALENDAR
            is_a_phrase = self._meaning and following == at + 1 and self._goes_with_the_next(at)
            if is_one_word or is_a_date or is_a_phrase or self._lacks_its_subject(following):
                yield at, following
            if self._meaning and words[at] in cues.NEGATIONS:
                # All that lies between a negation and its head is in its scope: `not a big deal`.
                end = min(max(tree.heads[at], following * (following == at + 1)), at + 4)
                yield from ((at, other) for other in range(at + 1, end + 1) if tree.is_word[other])
        for at in self.words if self._meaning else ():
            if at != root and (
                words[at] in cues.DISCLAIMERS or (words[at] == "until" and tree.heads[tree.heads[at]] == root)
            ):
                yield root, at

    def _goes_with_the_next(self, at: int) -> bool:
        tree = self.tree
        (word, following), (tag, next_tag, *later_tags) = tree.words[at : at + 2], tree.tags[at : at + 3]
        if tag[:3] == "NNP" and word not in cues.CALENDAR and tree.relations[at] != "nmod:desc":
            # `Ann Lee`, `Route 66`, `Bank of America`.
            is_joined = following == "of" and later_tags[:1] == ["NNP"]
            if is_joined or next_tag == "CD" or (next_tag[:3] == "NNP" and following not in cues.CALENDAR):
                return True
        if (tag in ("CD", "$") or word in ("mln", "bn")) and (following in cues.UNITS or next_tag == "CD"):
            return True
        return (
            (word, following) in cues.PHRASES
            or following in ("or", "nor")
            or (word in cues.UNITS and following in cues.AFTER_AN_AMOUNT)
            or (word == "a" and tree.tags[at - 1] == "CD")
            # `drinks and food firm Acme`, `La Liga club Granada`.
            or (word == "and" and next_tag in ("NN", "NNS", "JJ") and tree.tags[at - 1][:2] == "NN")
            or (tag == "NNP" and next_tag == "NN" and later_tags == ["NNP"] and tree.heads[at] > at + 1)
            or (tag[:2] == "NN" and next_tag == "NNP" and len(following) == 1)
            or (word in cues.UNITS and next_tag == "CD" and not cues.UNITS.isdisjoint(tree.words[at + 2 : at + 3]))
            or (tag == "MD" and at > 0)
            or (tag[0] == "V" and (following == "not" or (word in cues.REPORTS and next_tag in cues.FINITE)))
        )

    def _lacks_its_subject(self, at: int) -> bool:
        """Whether a clause opens here on its verb. The parser has then taken its subject for something else."""
        tree = self.tree
        if tree.tags[at] not in cues.FINITE or tree.words[at] in cues.REPORTS:
            return False
        clause = tree.heads[at] if tree.relations[at] in ("aux", "aux:pass", "cop") else at
        return tree.relations[clause] in ("ccomp", "root") and tree.child(clause, *cues.SUBJECTS) is None

    def roots(self) -> list[int]:
        """The sentence's own root, and each clause that says the same when it stands alone."""
        tree, roots = self.tree, self.tree.children[-1][:1]
        for head in roots:
            roots += [at for at in tree.children[head] if not self._tied[at] and self._stands_alone(at)]
        if not self._meaning:
            roots += [at for at in self.words if at not in roots and self._is_a_clause(at)]
        return roots

    def _is_a_clause(self, at: int) -> bool:
        """With a subject and a finite verb, and neither a relative clause nor a bare `he said`."""
        tree = self.tree
        if tree.child(at, *cues.SUBJECTS) is None or tree.tags[tree.reach[0][at]][0] == "W":
            return False
        reports = tree.words[at] in cues.ATTRIBUTIONS
        if reports and tree.child(at, "ccomp", "obj", "xcomp", "aux:pass") is None:
            return False
        return tree.tags[at] in cues.FINITE or tree.child(at, "aux", "aux:pass", "cop") is not None

    def _stands_alone(self, at: int) -> bool:
        tree = self.tree
        relation, head, words = tree.relations[at], tree.heads[at], tree.words
        if relation == NEXT_SENTENCE:
            return True
        # What is said may have been taken for an adverbial clause.
        relation = "ccomp" if relation == "advcl" and at < head and words[head] in cues.REPORTS else relation
        if relation not in ("ccomp", "conj", "parataxis") or not self._is_a_clause(at):
            return False
        if self._marker(at) not in ("", "that"):
            return False
        if not self._meaning:
            return True
        if (relation == "ccomp" and words[head] not in cues.REPORTS) or (relation == "conj" and self.bound[at]):
            return False
        first, last = tree.reach[0][at], tree.reach[1][at]
        outside = [other for other in self.words if other < first or (other > last and relation != "conj")]
        if "?" in words or any(words[other] in cues.DOUBTS for other in outside):
            return False
        if relation != "conj" and any(words[other] in ("until", "except") for other in outside):
            return False
        return relation == "conj" or not any(
            words[other] in cues.NEGATIONS
            or (tree.heads[other] == head and (tree.tags[other] == "MD" or words[other] in cues.HEDGES))
            for other in outside
            if tree.relations[tree.heads[other]] != "conj"
        )


def tie(heads: list[int], bound: list[bool], first: int, second: int) -> list[int]:
    """Make two words stay or go together. Returns the words on the way from one to the other, but the highest."""
    paths = [[first], [second]]
    for path, other in zip(paths, (second, first), strict=True):
        while heads[path[-1]] >= 0 and path[-1] != other:
            path.append(heads[path[-1]])
    left, right = ([at for at in path if at not in other] for path, other in (paths, paths[::-1]))
    left, right = (
        ([], paths[1][:-1])
        if paths[1][-1] == first
        else (paths[0][:-1], [])
        if paths[0][-1] == second
        else (left, right)
    )
    # Two phrases with one head can still go as a pair, if one hangs from the other.
    stays = bound[left[-1]] or bound[right[-1]] if left and right else True
    for at in left + right:
        bound[at] = True
    if left and right:
        heads[left[-1]], bound[right[-1]] = right[-1], stays
    return left + right


def _paired_marks(tree: Tree) -> Iterator[tuple[int, int]]:
    """The places of each opening and closing quote or bracket."""
    opened: list[int] = []
    for at, word in ((at, span.text) for at, span in enumerate(tree.spans) if not tree.is_word[at]):
        start = tree.spans[at].start
        # A stray quote inside brackets must not keep them from closing.
        matching = [other for other in opened if word in ")]”" and word == _PAIRS[tree.spans[other].text]]
        if matching:
            del opened[opened.index(matching[-1]) + 1 :]
        if opened and word in _PAIRS[tree.spans[opened[-1]].text].split():
            yield opened.pop(), at
        elif word in _PAIRS and (word != "'" or not tree.text[start - 1 : start].isalnum()):
            opened.append(at)
