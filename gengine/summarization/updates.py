"""Finds the corrections that a document labels: the `Fact:` after a `Myth:`, or an `Update:` that undoes something."""

import re
from collections.abc import Iterator

import numpy as np

from gengine.compression.guards.lexicon import english_lexicon
from gengine.lm.english.grammar import POS_OF, TAGS, VERB
from gengine.summarization.passages import Passage

_CLAIM = re.compile(r"(?:the )?(?:myth|claim|rumou?r)(?: #?\d+)?:", re.IGNORECASE)
_VERDICT = re.compile(r"(?:the )?(?:facts?|truth|reality|verdict):", re.IGNORECASE)
_UPDATE = re.compile(r"(?:updated?|correction|edit)\b[^:.]{0,30}:", re.IGNORECASE)


def answered_claims(passage: Passage) -> Iterator[tuple[int, int]]:
    """Each labelled claim, with the first labelled verdict after it."""
    verdict = None
    for at, sentence in reversed(list(enumerate(passage.sentences))):
        if _VERDICT.match(sentence.text):
            verdict = at
        elif verdict is not None and _CLAIM.match(sentence.text):
            yield at, verdict


def updated_sentences(passage: Passage) -> Iterator[tuple[int, int]]:
    """For each update that negates or reverses something: the sentence most like it, and then the update."""
    wording = passage.wording
    is_an_update = np.array([bool(_UPDATE.match(sentence.text)) for sentence in passage.sentences])
    is_original = ~is_an_update & [not sentence.is_aside for sentence in passage.sentences]
    for at in np.flatnonzero(is_an_update & is_original.any()).tolist():
        verbs = np.flatnonzero((wording.text_of == at) & (POS_OF[wording.tag] == VERB)).tolist()
        undoes = any(english_lexicon().facts_of(wording.folded[n], TAGS[wording.tag[n]]).undoes for n in verbs)
        if undoes or wording.negations[at]:
            yield int(np.where(is_original, passage.overlap[at] + passage.likeness[at], -np.inf).argmax()), at
