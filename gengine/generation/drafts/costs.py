"""What each edit of a draft costs: minus the log of the chance that it keeps the meaning and reads well."""

from collections import defaultdict
from itertools import chain

import numpy as np

from gengine.generation.drafts.draft import Draft, Edit
from gengine.generation.drafts.edits import synonyms_of
from gengine.lm.english.grammar import PARTS_OF_SPEECH, POS_OF, TAG
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Floats, count_rows, row_max, unit
from gengine.scorers.generation.fluency import Joints

# A logistic regression, which `benchmarks.repair fit` gives from model-labelled edits.
WEIGHTS = {"paraphrase": 1.0}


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
    total, worst = count_rows(gains), row_max(-gains)
    smoother, rougher = (total[1:] - total[0]).clip(-4, 1.5), (worst[1:] - worst[0]).clip(0, 2)
    features: dict[str, Floats] = defaultdict(lambda: np.zeros(len(edits)))
    for row, edit in enumerate(edits):
        family = "synonym" if edit.synonym else edit.kind
        values = {edit.kind: 1, f"{family}: prior": edit.prior, f"{family}: smoother": smoother[row]}
        values["worst joint"] = rougher[row]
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
        "mutual": pack.lemma[old.lexeme] in chain(*synonyms_of(pack.lemma[new.lexeme], pos)),
        "same role": pack.role[old.lexeme] @ pack.role[new.lexeme],
        "same topic": pack.topic[old.lexeme] @ pack.topic[new.lexeme],
        "suits the context": context @ (pack.topic[new.lexeme] - pack.topic[old.lexeme]),
        "old word is on topic": context @ pack.topic[old.lexeme],
        # A common word has many senses.
        "old word is common": pack.log_frequency[old.like] + 4,
        "new word is common": pack.log_frequency[new.like] + 4,
        "in a compound": tree.relations[token] == "compound" or tree.child(token, "compound") is not None,
        "takes a clause": tree.child(token, "xcomp", "ccomp", "iobj") is not None,
        "said twice": draft.folded.count(draft.folded[at]) > 1,
    }
