"""Lists the edits of a draft that may keep its meaning."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gengine.compression.guards.guards import Guards
from gengine.compression.outline import outline_of
from gengine.generation.brief.printing import capitalized
from gengine.generation.drafts.draft import Draft, Edit
from gengine.lm.compressor.network import KEPT_WITH_HEAD, load_compressor
from gengine.lm.english.grammar import POS_OF, REL, TAG
from gengine.lm.english.meanings import HUMAN, rows_of, sorts, synonyms_of
from gengine.lm.english.morphology import POS_OF_TAG
from gengine.lm.pack.pack import english_morphology

TABLES = Path(__file__).with_name("tables")
_SURE_ENOUGH_FOR_A_PERSON = 0.7
_LEAST_ARC_FOR_AN_ADJECTIVE = 0.2
# Each entry: a mark between two words, what may stand for it, the next word if that matters, and the cost.
_MARKS = (
    (", ", " ", "and|but|or|so|yet|too|then|when|while|as|because", 0.25),
    (" ", ", ", "but|yet", 0.25),
    (" — ", "—", ".*", 0.05), (" – ", "—", ".*", 0.05), (" - ", "—", ".*", 0.05), ("—", " — ", ".*", 0.05),
    (" — ", ", ", ".*", 0.3), (" – ", ", ", ".*", 0.3), (" - ", ", ", ".*", 0.3), ("—", ", ", ".*", 0.3),
    ("; ", " — ", ".*", 0.3), (": ", " — ", ".*", 0.3), ("; ", "—", ".*", 0.3), (": ", "—", ".*", 0.3),
    (", ", " — ", "and|but|yet|then|not", 0.4), ("... ", "… ", ".*", 0.05),
)  # fmt: skip


class _Paraphrase(NamedTuple):
    old: list[str]
    new: list[str]
    cost: float
    left: re.Pattern[str]
    right: re.Pattern[str]
    only: str


@cache
def _paraphrases() -> dict[str, list[_Paraphrase]]:
    """By the first word that they replace; those that only add are under the empty word."""
    table = defaultdict(list)
    for old, options, cost, left, right, only in ((row + [""] * 3)[:6] for row in rows_of(TABLES / "paraphrases.tsv")):
        contexts = re.compile(left or ".*"), re.compile(right or ".*")
        for new in options.split("|"):
            table[old.partition(" ")[0]].append(_Paraphrase(old.split(), new.split(), float(cost), *contexts, only))
    return table


def edits_of(draft: Draft, proposed: Iterable[Edit] = ()) -> list[Edit]:
    """Each result once, at its lowest prior cost."""
    kinds = (_punctuation, _paraphrased, _with_synonyms, _with_required_words, _with_adjectives, _without_modifiers)
    edits = sorted(chain(proposed, *(kind(draft) for kind in kinds)), key=lambda edit: -edit.prior)
    return list({draft.text_with([edit]): edit for edit in edits}.values())


def _is_terse(draft: Draft) -> bool:
    """Whether the style does without a closing mark."""
    return draft.brief.goals.style.name in ("slogan", "verse")


def _punctuation(draft: Draft) -> Iterator[Edit]:
    last = len(draft.pieces) - 1
    if draft.brief.spec.end == "auto":
        if draft.pieces[last] == "":
            yield Edit(last, last + 1, ".", "punctuation", 0.05)
        elif draft.pieces[last] == "...":
            yield Edit(last, last + 1, "…", "punctuation", 0.05)
        elif draft.pieces[last] in (".", "!", ",") and "." not in draft.words[-1]:
            only_mark = not re.search(r"[.!?]", "".join(draft.pieces[:last]))
            yield Edit(last, last + 1, "", "punctuation", 0.1 if _is_terse(draft) and only_mark else 0.9)
    for at in range(1, len(draft.words)):
        for old, new, following, cost in _MARKS:
            in_a_range = draft.tags[at - 1] == draft.tags[at] == "CD"
            if draft.pieces[2 * at] == old and re.fullmatch(following, draft.folded[at]) and not in_a_range:
                yield Edit(2 * at, 2 * at + 1, new, "punctuation", cost)
        if draft.folded[at] == "and" and draft.pieces[2 * at : 2 * at + 3 : 2] == [" ", " "]:
            if draft.brief.goals.style.name == "slogan" and not (draft.is_fixed[at - 1] and draft.is_fixed[at + 1]):
                yield Edit(2 * at + 1, 2 * at + 2, "&", "punctuation", 0.35)
        elif draft.pieces[2 * at] == " & " and not (draft.is_fixed[at - 1] and draft.is_fixed[at]):
            yield Edit(2 * at, 2 * at + 1, " and ", "punctuation", 0.05)


def _paraphrased(draft: Draft) -> Iterator[Edit]:
    """Contractions, other small words, and words that add or take away nothing but weight."""
    tagged = [f"{word}/{tag}" for word, tag in zip(draft.folded, draft.tags, strict=True)]
    style, count = draft.brief.goals.style.name, len(tagged)
    # A word that strengthens a claim weakens its denial.
    holds = {"", style, *([] if draft.is_negated else ["affirmed"]), *(["terse"] if _is_terse(draft) else [])}
    for first in range(count + 1):
        for old, new, cost, left, right, only in chain(
            *(_paraphrases().get(word, ()) for word in {"", *draft.folded[first : first + 1]})
        ):
            end = first + len(old)
            if only not in holds or draft.folded[first:end] != old or any(map(draft.before, range(first + 1, end))):
                continue
            if _touches_a_name(draft, first, end):
                continue
            before = "^" if draft.opens_a_sentence(first) and first < count else tagged[first - 1]
            before += draft.before(first) if 0 < first < count and before != "^" else ""
            after = "$" if end == count else draft.before(end) if old and draft.before(end) else tagged[end]
            if left.fullmatch(before) and right.fullmatch(after) and (new or count > len(old)):
                kind = "addition" if len(new) > len(old) and set(old) <= set(new) else "paraphrase"
                yield Edit(*draft.rewritten(first, end, new), kind, cost)


def _touches_a_name(draft: Draft, first: int, end: int) -> bool:
    """A negation may be contracted, but no other fixed word may be touched, nor a run of them broken."""
    if first == end:
        return 0 < first < len(draft.words) and draft.is_fixed[first - 1] and draft.is_fixed[first]
    return any(draft.is_fixed[at] and not draft.folded[at].endswith(("not", "n't")) for at in range(first, end))


def open_words(draft: Draft) -> Iterator[tuple[int, str, str]]:
    """The place, lemma and part of speech of each word that a synonym may replace."""
    tree = draft.tree
    for at, (word, tag, tokens) in enumerate(zip(draft.folded, draft.tags, draft.tokens, strict=True)):
        if tag in POS_OF_TAG and len(tokens) == 1 and not draft.is_fixed[at]:
            has_particle = tree.child(tokens[0], "compound:prt") is not None
            if not has_particle and tree.relations[tokens[0]] not in ("aux", "aux:pass", "cop", "fixed"):
                yield at, english_morphology().lemma(word, tag), POS_OF_TAG[tag]


def _inflected(draft: Draft, lemma: str, tag: str) -> list[str] | None:
    """None unless the pack has seen that form, with that tag."""
    words, pack = lemma.split(), draft.brief.lexicon.pack
    head = 0 if tag.startswith("VB") else -1
    words[head] = english_morphology().inflect(words[head], tag)
    tags = {int(pack.tag[word]) for word in pack.find(words[head]) if pack.proposable[word]}
    is_seen = (
        TAG[tag] in tags
        or (len(words) > 1 and tags)
        or (tag in ("VB", "VBP", "VBD", "VBN") and POS_OF[TAG[tag]] in POS_OF[list(tags)])
    )
    return words if is_seen else None


def _with_synonyms(draft: Draft) -> Iterator[Edit]:
    for at, lemma, pos in open_words(draft):
        # A driver is no mere motorist: who someone is must not drift.
        least = _SURE_ENOUGH_FOR_A_PERSON if pos == "noun" and sorts().get(lemma, 0) & HUMAN else 0
        for other, share in synonyms_of(lemma, pos).items():
            new = _inflected(draft, other, draft.tags[at])
            if new and share >= least and not any(word in draft.folded and len(word) > 3 for word in new):
                yield Edit(*draft.rewritten(at, at + 1, new), "synonym", 1 - share, (at, " ".join(new)))


def _with_required_words(draft: Draft) -> Iterator[Edit]:
    """A word that the spec wants goes where it is misspelt or where its synonym stands. A brand can sign a slogan."""
    brief, morphology = draft.brief, english_morphology()
    for requirement in brief.requirements:
        for option in requirement.options:
            wanted = [brief.lexicon.text(readings[0]) for readings in option]
            for word in wanted:
                for at, own in enumerate(draft.words):
                    if own != word and own.lower() == word.lower() and not word.islower():
                        yield Edit(2 * at + 1, 2 * at + 2, word, "punctuation", 0)
                if word.lower() in draft.folded:
                    continue
                for at, lemma, pos in open_words(draft):
                    other = morphology.lemma(word, draft.tags[at])
                    share = max(synonyms_of(other, pos).get(lemma, 0), synonyms_of(lemma, pos).get(other, 0))
                    if share and morphology.inflect(other, draft.tags[at]) == word:
                        # The user chose this word for this line, which makes it likelier to fit.
                        yield Edit(*draft.rewritten(at, at + 1, [word]), "synonym", (1 - share) / 2, (at, word))
            is_brand = requirement.key == "include" and brief.lexicon.tag[option[-1][0]] == TAG["NNP"]
            if is_brand and brief.goals.style.name == "slogan" and not {w.lower() for w in wanted} & set(draft.folded):
                yield Edit(0, 1, f"{' '.join(wanted)}: {draft.pieces[0]}", "punctuation", 0.4)


def _with_adjectives(draft: Draft) -> Iterator[Edit]:
    """A mild adjective, before a noun that it is often seen with and whose reach it does not narrow."""
    lexicon, tree = draft.brief.lexicon, draft.tree
    pack, is_rule = lexicon.pack, draft.is_negated or bool({"must", "should", "if", "only"} & set(draft.folded))
    mild = [row[0] for row in rows_of(TABLES / "adjectives.tsv")]
    required = [
        lexicon.text(word) for r in draft.brief.requirements for word in r.words if lexicon.tag[word] == TAG["JJ"]
    ]
    adjectives = [word for word in dict.fromkeys(mild + required) if word not in draft.folded]
    lexemes = np.array([lexicon.speller.reading(word, TAG["JJ"]).lexeme for word in adjectives])
    for at, _, pos in open_words(draft):
        token = draft.tokens[at][0]
        if pos != "noun" or not at or tree.relations[token] == "compound" or draft.before(at):
            continue
        is_particular = draft.folded[at - 1] in ("the", "a", "an", "this", "that") or draft.tags[at - 1] == "PRP$"
        is_bare_object = draft.tags[at - 1] == "IN" or draft.tags[at - 1].startswith("VB")
        if is_rule or not (is_particular or is_bare_object):
            continue
        noun = lexicon.speller.reading(draft.folded[at], TAG[draft.tags[at]]).lexeme
        strengths = pack.arc_strength(np.full(len(lexemes), noun), np.full(len(lexemes), REL["amod"]), lexemes)
        for adjective, strength in zip(adjectives, strengths.tolist(), strict=True):
            if strength > (0 if adjective in required else _LEAST_ARC_FOR_AN_ADJECTIVE):
                yield Edit(*draft.rewritten(at, at, [adjective]), "adjective", 1 - strength)


def _without_modifiers(draft: Draft) -> Iterator[Edit]:
    """Each phrase that the compressor's guards let go."""
    tree = draft.tree
    odds = load_compressor(None).log_odds([tree])[:, KEPT_WITH_HEAD].tolist()
    guards = Guards(tree, odds)
    if not (outline := outline_of(guards, guards.roots()[0])):
        return
    for unit in range(len(outline.tops) - 1):
        below = {unit}
        for other in reversed(range(unit)):
            below |= {other} if outline.parents[other] in below else set()
        gone = [at for at, tokens in enumerate(draft.tokens) if any(outline.unit_of[t] in below for t in tokens)]
        kept_units = {outline.unit_of[token] for at in gone for token in draft.tokens[at]} - below - {-1}
        if gone and not kept_units and gone[-1] - gone[0] < len(gone) and not any(draft.is_fixed[at] for at in gone):
            yield from _dropped(draft, gone[0], gone[-1] + 1)


def _dropped(draft: Draft, first: int, end: int) -> Iterator[Edit]:
    before, after, prior = draft.before(first), draft.before(end), 0.3 * (end - first - 1)
    if re.search(r"[^\w\s,'’-]", "".join(draft.pieces[2 * first + 1 : 2 * end])) or len(draft.words) == end - first:
        return
    if not (before or after) or (not before and first):
        yield Edit(*draft.rewritten(first, end, []), "deletion", prior)
    elif draft.opens_a_sentence(first) and after == "," and end < len(draft.words):
        following = draft.words[end]
        yield Edit(
            2 * first + 1, 2 * end + 2, capitalized(following) if following.islower() else following, "deletion", prior
        )
    elif before == "," and (after == "," or end == len(draft.words)):
        yield Edit(2 * first, 2 * end + (after == ","), " " if end < len(draft.words) else "", "deletion", prior)
