"""What each sentence does in its document: make the main point, say what is later taken back, or nothing."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gengine.lm.models.extractor import BOILERPLATE, CORRECTION, IN_CONTEXT, MAIN, OVERTURNED, SUMMARISED, RoleWeights
from gengine.runtime.arrays import Floats, logistic
from gengine.summarization.denials import denials_in
from gengine.summarization.documents import Documents
from gengine.summarization.passages import LONGEST_PASSAGE, Passage
from gengine.summarization.updates import answered_claims, updated_sentences

# From this chance up, a sentence is taken to be overturned. Leaving out a sound one costs less than the opposite.
_DOUBTFUL, _SURE = 0.15, 0.6
# The models learnt from documents of about these many sentences, and are believed less about longer ones.
_SHORTEST_FAMILIAR, _LONGEST_FAMILIAR, _UNFAMILIAR_ODDS = 3, 40, 2.0
# Writers open on their point more often than the training documents do, unless they open on what they overturn.
_LEAD = 2.0
# With more documents than this, what they share matters, and not what each concludes.
_MOST_DOCUMENTS = 4
# A long document is read in windows that overlap, so that each sentence has this many on either side.
_WINDOW, _MARGIN = 24, 8


@dataclass
class Role:
    main: float = 0.0
    """The chance that it holds its document's main point."""
    overturned: float = 0.0
    """The chance that the document takes it back."""
    summarised: float = 0.0
    """The chance that a person's summary draws on it."""
    is_boilerplate: bool = False
    correction: int | None = None
    """The sentence that takes it back, and without which it would mislead."""
    is_surely_overturned: bool = False
    denied: list[int] = field(default_factory=list)
    """For a bare denial: the claim without which it says nothing."""


class Roles:
    """Each part of the input is read when one of its sentences is first asked for. With no weights, none has a role."""

    def __init__(self, documents: Documents, weights: RoleWeights | None) -> None:
        self._documents, self._weights = documents, weights
        self._sizes = documents.sizes
        self._known: dict[int, Role] = {}

    def __getitem__(self, sentence: int) -> Role:
        if self._weights is None or self._sizes[self._documents.document[sentence]] == 1:
            return Role()
        if sentence not in self._known:
            self._read_around(sentence, self._weights)
        return self._known[sentence]

    @cached_property
    def main(self) -> Floats:
        """For every sentence. Several documents share the one main point."""
        chances, count = np.zeros(len(self._documents)), np.count_nonzero(self._sizes)
        if count <= _MOST_DOCUMENTS:
            short = np.flatnonzero(self._sizes[self._documents.document] <= LONGEST_PASSAGE)
            chances[short] = [self[at].main / count for at in short.tolist()]
        return chances

    def _read_around(self, sentence: int, weights: RoleWeights) -> None:
        place, size = int(self._documents.place[sentence]), int(self._sizes[self._documents.document[sentence]])
        step = size if size <= LONGEST_PASSAGE else _WINDOW
        own = range(place - place % step, min(place - place % step + step, size))
        first, last = max(own.start - _MARGIN, 0), min(own.stop + _MARGIN, size)
        offset = sentence - place + first
        roles = roles_in(Passage(self._documents.sentences[offset : offset + last - first]), weights, offset, size)
        self._known |= {sentence - place + at: roles[at - first] for at in own}


def roles_in(passage: Passage, weights: RoleWeights, offset: int, size: int) -> list[Role]:
    """`offset` is the number of the passage's first sentence, and `size` how many its document has."""
    by_wording = weights.by_wording(passage.cues, passage.wording.vectors)
    odds = weights.in_context(passage.in_context(by_wording[:, :IN_CONTEXT]))
    chances = _logistic(odds)
    chances[:, OVERTURNED] = _logistic(odds[:, OVERTURNED] - _UNFAMILIAR_ODDS * (size > _LONGEST_FAMILIAR))
    chances[:, OVERTURNED] *= size >= _SHORTEST_FAMILIAR
    is_aside = np.array([sentence.is_aside for sentence in passage.sentences])
    main = np.exp(odds[:, MAIN] - odds[:, MAIN].max()) * np.where(is_aside, 1e-6, 1) * (1.001 - chances[:, OVERTURNED])
    main[is_aside.argmin()] *= 1 + _LEAD * (1 - chances[is_aside.argmin(), OVERTURNED]) ** 4
    main /= main.sum()
    # A notice about cookies has a main point too.
    is_boilerplate = (_logistic(by_wording[:, BOILERPLATE]) > _SURE) & (main < main.max() / 2)
    columns = (main, chances[:, OVERTURNED], chances[:, SUMMARISED], is_boilerplate)
    roles = [Role(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
    # The main point is found more surely than a correction is, and mostly sets the claim right as well.
    corrects = (main + chances[:, CORRECTION] / 2) * (1 - chances[:, OVERTURNED])
    for at, role in enumerate(roles if len(roles) > 1 else ()):
        if role.overturned >= max(_DOUBTFUL, role.main):
            role.correction = offset + _correction_of(at, passage, corrects)
            role.is_surely_overturned = role.overturned > _SURE
    for claim, verdict in answered_claims(passage):
        roles[claim].correction, roles[claim].is_surely_overturned = offset + verdict, True
    for original, update in updated_sentences(passage):
        roles[original].correction, roles[original].is_surely_overturned = offset + update, True
        roles[update].correction, roles[update].overturned = None, 0.0
        roles[update].main = max(roles[update].main, roles[original].main)
    for at, denied in denials_in(passage):
        claim = max(denied, key=lambda one: roles[one].overturned + roles[one].main)
        for one in denied:
            roles[one].correction, roles[one].is_surely_overturned = offset + at, True
        # The two together are the point, if either is.
        roles[at].denied, roles[at].correction, roles[at].overturned = [offset + claim], None, 0.0
        roles[claim].overturned, roles[claim].main = 0.0, max(roles[claim].main, roles[at].main)
    return roles


def _correction_of(claim: int, passage: Passage, corrects: Floats) -> int:
    """The likeliest correction that is near the claim, in place and in words. It more often follows it."""
    distance = np.arange(len(passage)) - claim
    fit = np.log(corrects + 1e-4) + 2 * passage.overlap[claim] - 0.08 * np.abs(distance) - 0.7 * (distance < 0)
    return int(np.where(distance == 0, -np.inf, fit).argmax())


def _logistic(odds: Floats) -> Floats:
    return logistic(odds)
