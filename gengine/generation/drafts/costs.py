"""What each edit of a draft costs: minus the log of the chance that it keeps the meaning and reads well."""

from collections import defaultdict

import numpy as np

from gengine.generation.drafts.draft import Draft, Edit
from gengine.lm.english.grammar import PARTS_OF_SPEECH, POS_OF, TAG
from gengine.lm.english.meanings import synonyms_of
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Floats, count_rows, unit
from gengine.scorers.generation.fluency import Joints

# A logistic regression, which `benchmarks.repair fit` gives from model-labelled edits.
WEIGHTS = {
    "added at the end": -0.43, "added to prose": 0.25, "added to verse": 0.95, "addition": 2.2, "addition: prior": -3.5,
    "addition: smoother": 0.3, "adjective": 0.11, "adjective: prior": -1.37, "adjective: smoother": 0.47,
    "adverb": 0.76, "deletion": 0.21, "deletion: prior": -0.94, "deletion: smoother": 0.43, "in a compound": -0.22,
    "noun": -0.15, "old word is on topic": 1.16, "paraphrase": 2.49, "paraphrase: prior": -3.29,
    "paraphrase: smoother": 0.34, "phrase": 0.4, "said twice": 0.18, "same role": -0.33, "same topic": 1.21,
    "suits the context": 1.76, "synonym": 1.77, "synonym: prior": -4.76, "synonym: smoother": 0.17,
    "takes a clause": -0.96, "the other way round": 0.14, "verb": 0.06,
}  # fmt: skip


def costs_of(draft: Draft, edits: list[Edit], lines: Lines) -> Floats:
    """`lines` is the draft itself, and then the draft with each edit. Punctuation costs its prior."""
    features = features_of(draft, edits, lines)
    log_odds = sum((weight * features[name] for name, weight in WEIGHTS.items()), np.zeros(len(edits)))
    is_punctuation = [edit.kind == "punctuation" for edit in edits]
    return np.where(is_punctuation, [edit.prior for edit in edits], np.logaddexp(0, -log_odds))


def features_of(draft: Draft, edits: list[Edit], lines: Lines) -> dict[str, Floats]:
    lexicon = draft.brief.lexicon
    joints = Joints(draft.brief.goals.ngram_models, lexicon.pack, lexicon)
    gains, _ = joints.gains(lines.words, lines.marks, lines.filled)
    total = count_rows(gains)
    smoother = (total[1:] - total[0]).clip(-4, 1.5)
    features: dict[str, Floats] = defaultdict(lambda: np.zeros(len(edits)))
    for row, edit in enumerate(edits):
        values = {edit.kind: 1, f"{edit.kind}: prior": edit.prior, f"{edit.kind}: smoother": smoother[row]}
        if edit.synonym:
            values |= _of_a_synonym(draft, *edit.synonym)
        elif edit.kind in ("addition", "adjective"):
            values[f"added to {'verse' if draft.brief.goals.style.name == 'verse' else 'prose'}"] = 1
            values["added at the end"] = edit.kind == "addition" and edit.end == len(draft.pieces) - 1
        for name, value in values.items():
            features[name][row] = value
    return features


def _of_a_synonym(draft: Draft, at: int, substitute: str) -> dict[str, float]:
    lexicon, pack, tree = draft.brief.lexicon, draft.brief.lexicon.pack, draft.tree
    tag, token = TAG[draft.tags[at]], draft.tokens[at][0]
    pos = PARTS_OF_SPEECH[POS_OF[tag]]
    old = lexicon.speller.reading(draft.folded[at], tag)
    new = lexicon.speller.reading(substitute.split()[0 if pos == "verb" else -1], tag)
    context = unit(draft.meaning - pack.topic[old.lexeme])
    return {
        pos: 1,
        "phrase": " " in substitute,
        "the other way round": synonyms_of(pack.lemma[new.lexeme], pos).get(pack.lemma[old.lexeme], 0),
        "same role": pack.role[old.lexeme] @ pack.role[new.lexeme],
        "same topic": pack.topic[old.lexeme] @ pack.topic[new.lexeme],
        "suits the context": context @ (pack.topic[new.lexeme] - pack.topic[old.lexeme]),
        "old word is on topic": context @ pack.topic[old.lexeme],
        "in a compound": tree.relations[token] == "compound" or tree.child(token, "compound") is not None,
        "takes a clause": tree.child(token, "xcomp", "ccomp", "iobj") is not None,
        "said twice": draft.folded.count(draft.folded[at]) > 1,
    }
