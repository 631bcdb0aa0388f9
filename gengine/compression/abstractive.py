"""Headlines from a trained model, on the beam, with the bonuses of ABS+ as scorers beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gengine.compression.compressor import Compression, unchanged
from gengine.errors import SpecError
from gengine.lm.english.printed import characters_in
from gengine.lm.models.headliner import CONTEXT, STOP, Headliner, HeadlinerWeights, Sources, read_sources
from gengine.lm.pack.store import Store, loaded_once
from gengine.lm.syntax.trees import Tree
from gengine.runtime.arrays import Bools, Floats, Ints, run_starts
from gengine.search import Batch, Battery, Expansion, StepScorer, beam_search
from gengine.settings.values import UNBOUNDED, at, choice, weights_of, whole

MODES = ("abstractive", "extractive", "deletion")
BONUSES = ("length", "unigrams", "bigrams", "trigrams", "order")
_BEAM, _PROPOSALS = 6, 8
_USUAL_WORDS, _MOST_WORDS, _FEWEST_WORDS = 10, 30, 3


@dataclass(frozen=True)
class Prefixes(Batch):
    """`group` is the sentence."""

    choices: Ints
    """The last is in the last column, with STOP before the first."""
    furthest: Ints
    """The last choice that was a copy, or 0."""
    characters: Ints
    log_chance: Floats
    """Of the last choice."""
    in_order: Bools


class HeadlineSpace:
    """The modes differ only in the choices that they allow."""

    def __init__(self, model: Headliner, sources: Sources, mode: str, most_words: int, most_characters: int) -> None:
        self._model, self._sources, self._mode = model, sources, mode
        self._most_words, self._most_characters = most_words, most_characters
        own, width = ["", *model.weights.own_words], sources.words.shape[1]
        self.texts = [own + [span.text for span in spans] + [""] * (width - len(spans)) for spans in sources.spans]
        folded = np.array([[text.lower() for text in texts[len(own) :]] for texts in self.texts])
        same_as = len(own) + (folded[:, :, None] == folded[:, None, :]).argmax(axis=2)
        self._identity = np.hstack([np.tile(np.arange(len(own)), (len(folded), 1)), same_as])
        sizes = [[characters_in(text) + 1 for text in texts[len(own) :]] for texts in self.texts]
        self._sizes = np.hstack([np.tile([0] + [len(text) + 1 for text in own[1:]], (len(folded), 1)), sizes])

    def start(self) -> Prefixes:
        group = np.flatnonzero(self._sources.present[:, 0])
        choices = np.full((len(group), max(self._most_words + 1, CONTEXT)), STOP)
        furthest, characters = np.zeros_like(group), np.full_like(group, -1)
        return Prefixes(group, choices, furthest, characters, np.zeros(len(group)), np.ones(len(group), dtype=bool))

    def extend(self, batch: Prefixes) -> Expansion[Prefixes]:
        first_copy, chances = self._model.first_copy, self._log_chances(batch)
        rows, length = np.arange(len(batch))[:, None], np.count_nonzero(batch.choices, axis=1)
        identity, number = self._identity[batch.group], np.arange(chances.shape[1])
        used = np.zeros(chances.shape, dtype=bool)
        used[rows, identity[rows, batch.choices]] = True
        closed = used[rows, identity] | (chances < -1e3) | (length[:, None] >= self._most_words)
        closed |= batch.characters[:, None] + self._sizes[batch.group] > self._most_characters
        closed |= (number < first_copy) & (self._mode != "abstractive")
        closed |= (number <= batch.furthest[:, None]) & (self._mode == "deletion")
        closed[:, STOP] = (length == 0) | ((length < _FEWEST_WORDS) & ~closed[:, 1:].all(axis=1))
        chances[closed] = -np.inf
        best = np.argsort(-chances, axis=1, kind="stable")[:, :_PROPOSALS]
        parents, rank = np.nonzero(chances[rows, best] > -np.inf)
        moves, group, furthest = best[parents, rank], batch.group[parents], batch.furthest[parents]
        children = Prefixes(
            group,
            np.column_stack([batch.choices[parents, 1:], moves]),
            np.where(moves >= first_copy, moves, furthest),
            batch.characters[parents] + self._sizes[group, moves],
            chances[parents, moves],
            (moves < first_copy) | (moves > furthest),
        )
        return Expansion(parents, moves, children)

    def _log_chances(self, batch: Prefixes) -> Floats:
        """A sentence is encoded once for all its rows."""
        starts = run_starts(batch.group)
        sentence = starts.cumsum() - 1
        place = np.arange(len(batch)) - np.flatnonzero(starts)[sentence]
        context = np.full((sentence[-1] + 1, place.max() + 1, CONTEXT), STOP)
        context[sentence, place] = batch.choices[:, -CONTEXT:]
        with self._model.torch.inference_mode():
            return self._model.log_chances(self._sources, batch.group[starts], context).numpy()[sentence, place]

    def finished(self, batch: Prefixes) -> Bools:
        return (batch.choices[:, -1] == STOP) & (batch.characters >= 0)

    def keys(self, batch: Prefixes) -> None:
        return None


class _Step(StepScorer[Prefixes]):
    """`model` is the log probability. The rest count words, n-grams that the sentence has too, and steps backwards."""

    def __init__(self, name: str, first_copy: int) -> None:
        self._name, self._first_copy = name, first_copy

    def advance(self, batch: Prefixes, memory: Ints) -> tuple[Floats, Ints]:
        if self._name == "model":
            return batch.log_chance, memory
        if self._name == "length":
            return (batch.choices[:, -1] != STOP).astype(float), memory
        if self._name == "order":
            return np.where(batch.in_order, 0.0, -1.0), memory
        last = batch.choices[:, -BONUSES.index(self._name) :]
        return ((last[:, 0] >= self._first_copy) & (np.diff(last) == 1).all(axis=1)).astype(float), memory


def write_headlines(
    space: HeadlineSpace, model: Headliner, weights: Mapping[str, float]
) -> dict[int, tuple[list[int], dict[str, float]]]:
    """For each sentence that has one: the best headline's choices, and each scorer's share."""
    battery = Battery({name: _Step(name, model.first_copy) for name in ("model", *BONUSES)}, weights)
    found = beam_search(space, battery, width=_BEAM)
    return {
        int(found.batch.group[row]): (
            found.batch.choices[row, found.batch.choices[row] != STOP].tolist(),
            dict(zip(found.names, (found.shares[row] + 0.0).tolist(), strict=True)),
        )
        for row in found.best()
    }


@loaded_once
def _load(folder: Path) -> Headliner:
    return Headliner(Store(folder).load(HeadlinerWeights))


class Abstractor:
    def __init__(self, folder: Path, mode: str | None, keys: Mapping[str, Any]) -> None:
        given = {key: value for key, value in keys.items() if value is not None}
        if others := given.keys() - {"max_words", "max_chars", "weights"}:
            raise SpecError(f"a trained headline model takes max_words, max_chars and weights, not {min(others)}")
        with at("mode"):
            self._mode = choice(mode or MODES[0], MODES)
        with at("max_words"):
            self._most_words = min(whole(given.get("max_words", _USUAL_WORDS), 1, UNBOUNDED), _MOST_WORDS)
        with at("max_chars"):
            self._most_characters = whole(given.get("max_chars", UNBOUNDED), 1, UNBOUNDED)
        self._model = _load(folder)
        with at("weights"):
            own = weights_of(given.get("weights", {}), ("model", *BONUSES))
        self._weights = dict(zip(BONUSES, self._model.weights.bonuses.tolist(), strict=True)) | own

    def write(self, trees: Sequence[Tree]) -> list[Compression]:
        if not trees:
            return []
        sources, first_copy = read_sources(trees, self._model.weights.rows), self._model.first_copy
        space = HeadlineSpace(self._model, sources, self._mode, self._most_words, self._most_characters)
        results = [unchanged(tree, "no word fits" if any(tree.is_word) else None) for tree in trees]
        for sentence, (choices, shares) in write_headlines(space, self._model, self._weights).items():
            first, *rest = (space.texts[sentence][choice] for choice in choices)
            text = " ".join([first[0].upper() + first[1:] if first.islower() and first.isascii() else first, *rest])
            offsets = sorted(
                sources.spans[sentence][choice - first_copy][1:] for choice in choices if choice >= first_copy
            )
            results[sentence] = Compression(text, trees[sentence].text, offsets, sum(shares.values()), shares)
        return results
