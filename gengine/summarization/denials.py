"""Finds sentences that do nothing but deny what went before: `None of this is true.`, `It isn't.`"""

from collections.abc import Iterator

import numpy as np

from gengine.summarization.passages import Passage

_POINTING = frozenset("this that these those it it's that's none neither nothing all both".split())
# A word judges the truth of a claim if its vector is this near to one of these.
_TRUE, _FALSE, _NEAR = ("true", "accurate", "correct"), ("false", "wrong", "myth", "hoax", "fake", "nonsense"), 0.66
_MOST_OTHER_WORDS, _LONGEST_ELLIPSIS, _LONGEST_CLAIM = 2, 6, 6


def denials_in(passage: Passage) -> Iterator[tuple[int, range]]:
    """Each bare denial, with the sentences that it denies."""
    wording, sentences = passage.wording, passage.sentences
    says_true, says_false = wording.nearness(_TRUE), wording.nearness(_FALSE)
    is_false = (says_false > _NEAR) & (says_false > says_true) & wording.is_content
    is_true = (says_true > _NEAR) & ~is_false & wording.is_content
    others = wording.sums((wording.is_content & ~is_false & ~is_true).astype(float))
    points = wording.sums(np.array([word in _POINTING for word in wording.folded], dtype=float)) > 0
    is_negated = wording.negations > 0
    denies = np.where(is_negated, wording.sums(is_true.astype(float)), wording.sums(is_false.astype(float))) > 0
    is_a_verdict = denies & (others <= _MOST_OTHER_WORDS) & (points | (others <= 1))
    has_an_auxiliary = wording.count("AUX", "MD", "CONTR") > 0
    is_elliptic = is_negated & has_an_auxiliary & (others == 0) & (wording.lengths <= _LONGEST_ELLIPSIS)
    for at in np.flatnonzero(is_a_verdict | is_elliptic).tolist():
        denial, before = sentences[at], sentences[at - 1]
        if at == 0 or denial.is_aside or denial.heading != before.heading or denial.body.endswith("?"):
            continue
        if is_a_verdict[at]:
            yield at, range(_start_of_claim(passage, at), at)
        elif denial.label == before.label:
            yield at, range(at - 1, at)


def _start_of_claim(passage: Passage, denial: int) -> int:
    """A claim may run through its whole paragraph, or its speaker's turn."""
    start, last = denial - 1, passage.sentences[denial - 1]
    while start > max(denial - _LONGEST_CLAIM, 0):
        earlier = passage.sentences[start - 1]
        if earlier.paragraph != last.paragraph or (last.label and earlier.label != last.label):
            break
        start -= 1
    return start
