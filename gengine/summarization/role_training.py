"""Trains the models of sentences' roles: first on each sentence's wording, and then on its context."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from gengine.lm.models.extractor import (
    BOILERPLATE,
    CORRECTION,
    HASHED,
    IN_CONTEXT,
    MAIN,
    OVERTURNED,
    SUMMARISED,
    RoleWeights,
    shipped_roles,
)
from gengine.runtime.arrays import Array, Bools, Floats, Ints, offsets_of
from gengine.summarization.documents import Sentence
from gengine.summarization.examples import Example
from gengine.summarization.passages import LONGEST_PASSAGE, Passage

FEWEST_LABELS = 20
"""A role with fewer examples keeps the shipped weights."""
_FOLDS, _NETWORKS, _HIDDEN, _EPOCHS = 5, 4, 32, 15
# Vectors are scaled up, which regularises them less than the sparse cues.
_VECTOR_SCALE, _STRENGTH, _BOILERPLATE_STRENGTH = 3.0, 0.1, 0.3
# Boilerplate weighs this share of all content, however many documents there are.
_BOILERPLATE_SHARE, _SUSPECT, _SHORTEST_OPENING = 0.3, -0.7, 3
_UNKNOWN, _SUMMARISED_SHARE = -1, 0.3


class Labelled(NamedTuple):
    passage: Passage
    labels: Ints
    """A row for each sentence and a column for each role: 1, 0, or unknown."""


def labelled(example: Example, sentences: Sequence[Sentence], nearest: int, shares: Floats) -> Labelled | None:
    """`shares` say how much of each sentence the references have.

    Where the example names no main point, it is the sentence `nearest` to them.
    """
    if len(example.documents) > 1 or example.query or len(sentences) > LONGEST_PASSAGE:
        return None
    labels = np.zeros((len(sentences), IN_CONTEXT + 1), dtype=int)
    for role, openings in enumerate((example.main, example.overturned, example.corrections)):
        for opening in openings or ():
            labels[:, role] |= holders(example.documents[0], sentences, opening)
    if example.main is None:
        labels[nearest, MAIN] = 1
    labels[:, SUMMARISED] = labels[:, MAIN] | ((shares >= _SUMMARISED_SHARE) & (labels[:, OVERTURNED] == 0))
    # Boilerplate is not labelled inside documents, and may stand at either end of one.
    labels[[0, -1], BOILERPLATE] = np.where(labels[[0, -1], MAIN], 0, _UNKNOWN)
    return Labelled(Passage(sentences), labels) if labels[:, MAIN].any() else None


def holders(document: str, sentences: Sequence[Sentence], opening: str) -> Bools:
    """Which sentence, if any, opens with these words."""
    start = document.find(opening)
    middle = start + len(opening) // 2 if start >= 0 else -1
    return np.array([sentence.start <= middle < sentence.end for sentence in sentences])


def train_roles(documents: Sequence[Labelled], boilerplate: Sequence[str]) -> RoleWeights:
    lines = [
        Labelled(Passage([Sentence(line, 0, len(line))]), np.array([[_UNKNOWN] * IN_CONTEXT + [1]]))
        for line in boilerplate
    ]
    passages, label_rows = zip(*documents, *lines, strict=True)
    table, labels = _wording_table(passages), np.concatenate(label_rows)
    is_learnt = (labels == 1).sum(axis=0) >= FEWEST_LABELS
    fold = (np.arange(len(passages)) % _FOLDS).repeat(list(map(len, passages)))

    def fitted_wording(role: int, rows: Bools) -> Array:
        if not is_learnt[role]:
            return shipped_roles().wording[:, role]
        rows = rows & (labels[:, role] != _UNKNOWN)
        return _fit_wording(table[rows], labels[rows, role], role)

    # The second stage must see the first's odds as they are on new text, so each fold's come from the other folds.
    odds = np.zeros((len(labels), IN_CONTEXT))
    for held_out in range(_FOLDS):
        weights = np.column_stack([fitted_wording(role, fold != held_out) for role in range(IN_CONTEXT)])
        odds[fold == held_out] = table[fold == held_out] @ weights[:-1] + weights[-1]
    context, wanted = _context_table(documents, np.split(odds, offsets_of(list(map(len, passages)))[1:-1]))
    networks = [
        _fit_context(context[known], wanted[known, role])
        if is_learnt[role]
        else (shipped_roles().hidden[role], shipped_roles().output[role])
        for role, known in enumerate(wanted[:, :IN_CONTEXT].T != _UNKNOWN)
    ]
    wording = np.column_stack([fitted_wording(role, fold >= 0) for role in range(IN_CONTEXT + 1)])
    # Documents hold boilerplate that has no label. A first fit finds it, and the second is not told that it is content.
    is_suspect = (table @ wording[:-1, BOILERPLATE] + wording[-1, BOILERPLATE] > _SUSPECT) & (
        labels[:, SUMMARISED] == 0
    )
    wording[:, BOILERPLATE] = fitted_wording(BOILERPLATE, ~is_suspect)
    hidden, output = (np.array(layers, dtype=np.float32) for layers in zip(*networks, strict=True))
    return RoleWeights(wording.astype(np.float16), hidden, output)


def _context_table(documents: Sequence[Labelled], odds: Sequence[Floats]) -> tuple[Floats, Ints]:
    """Of each document, and of a copy that is cut short and has lost its layout."""
    random, rows, labels = np.random.default_rng(0), [], []
    for document, own_odds in zip(documents, odds, strict=False):
        for passage, own_labels in (document, _bare_opening(document, random)):
            rows.append(passage.in_context(own_odds[: len(passage)]))
            labels.append(own_labels)
    return np.concatenate(rows), np.concatenate(labels)


def _bare_opening(document: Labelled, random: np.random.Generator) -> Labelled:
    """Until its correction comes, a claim stands. This teaches that a turn overturns it, and not its early place."""
    size = int(random.integers(min(_SHORTEST_OPENING, len(document.passage)), len(document.passage) + 1))
    labels = document.labels[:size].copy()
    if not labels[:, CORRECTION].any():
        labels[:, OVERTURNED] *= _UNKNOWN if labels[:, MAIN].any() else 0
    if not labels[:, MAIN].any():
        labels[:, [MAIN, SUMMARISED]] = _UNKNOWN
    sentences = [one._replace(paragraph=0, title="", heading="") for one in document.passage.sentences[:size]]
    return Labelled(Passage(sentences), labels)


def _wording_table(passages: Sequence[Passage]) -> Any:
    cues = [own for passage in passages for own in passage.cues]
    starts = offsets_of(list(map(len, cues)))
    table = sparse.csr_array((np.ones(starts[-1]), np.concatenate(cues), starts), (len(cues), HASHED))
    return sparse.hstack([table, np.concatenate([passage.wording.vectors for passage in passages])], "csr")


def _fit_wording(table: Any, labels: Ints, role: int) -> Array:
    from sklearn.linear_model import LogisticRegression

    scale = np.where(np.arange(table.shape[1]) < HASHED, 1, _VECTOR_SCALE)
    strength, weight = _STRENGTH, 1.0
    if role == BOILERPLATE:
        strength, weight = _BOILERPLATE_STRENGTH, _BOILERPLATE_SHARE * (labels == 0).sum() / labels.sum()
    model = LogisticRegression(C=strength, class_weight={0: 1, 1: weight}, tol=1e-4, max_iter=200)
    model.fit(table @ sparse.diags_array(scale), labels)
    return np.append(model.coef_[0] * scale, model.intercept_)


def _fit_context(table: Floats, labels: Ints) -> tuple[Array, Array]:
    """Several small networks, set side by side as one that gives the mean of their log odds."""
    from sklearn.neural_network import MLPClassifier

    mean, spread = table.mean(axis=0), table.std(axis=0) + 0.05
    networks = [
        MLPClassifier(
            (_HIDDEN,), alpha=0.7, batch_size=256, learning_rate_init=3e-3, max_iter=_EPOCHS, random_state=seed
        ).fit((table - mean) / spread, labels)
        for seed in range(_NETWORKS)
    ]
    hidden = np.hstack([network.coefs_[0] for network in networks]) / spread[:, None]
    biases = np.concatenate([network.intercepts_[0] for network in networks]) - mean @ hidden
    output = np.append([network.coefs_[1] for network in networks], sum(net.intercepts_[1] for net in networks))
    return np.vstack([hidden, biases]), output / _NETWORKS
