"""The one adapter to KenLM: arrays of states and tokens in, log probabilities and states out."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import kenlm
import numpy as np

from gengine.errors import PackError
from gengine.runtime.arrays import Floats, Ints

NO_CONTEXT, SENTENCE_START = range(2)
_TOKEN_BITS = 24


def load_kenlm(path: Path) -> Any:
    """A model in ARPA or KenLM's binary format."""
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    config.load_method = kenlm.LoadMethod.LAZY
    try:
        return kenlm.Model(str(path), config)
    except (OSError, UnicodeDecodeError) as error:
        cause = " ".join(str(error).rpartition("Exception")[2].split()).removeprefix(". ")[:200]
        raise PackError(f"KenLM cannot read {path}: {cause}") from None


def users_kenlm(path: Path) -> Any:
    """Loaded once a process, and again if the file changes."""
    if not path.is_file():
        raise PackError(f"cannot read the KenLM file {path}: no such file")
    return _cached_kenlm(path.resolve(), path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _cached_kenlm(path: Path, version: int) -> Any:
    return load_kenlm(path)


class NgramStates:
    """Interns one model's states as integers, and caches by state and token. Use one per search or thread."""

    def __init__(self, model: Any, tokens: Sequence[str]) -> None:
        self._model = model
        self._tokens = tokens
        self._states = [kenlm.State(), kenlm.State()]
        model.NullContextWrite(self._states[NO_CONTEXT])
        model.BeginSentenceWrite(self._states[SENTENCE_START])
        self._ids = {state: index for index, state in enumerate(self._states)}
        self._steps: dict[int, complex] = {}

    def advance(self, states: Ints, tokens: Ints) -> tuple[Floats, Ints]:
        """log10 P(token | state), and the state after the token."""
        keys, inverse = np.unique(states.astype(np.int64) << _TOKEN_BITS | tokens, return_inverse=True)
        steps, known, ids, score = self._steps, self._states, self._ids, self._model.BaseScore
        wanted = keys.tolist()
        for key in wanted:
            if key not in steps:
                after = kenlm.State()
                value = score(known[key >> _TOKEN_BITS], self._tokens[key & (1 << _TOKEN_BITS) - 1], after)
                state = ids.setdefault(after, len(known))
                if state == len(known):
                    known.append(after)
                # A complex number holds both results, and converts to an array far faster than a tuple.
                steps[key] = complex(value, state)
        found = np.fromiter(map(steps.__getitem__, wanted), np.complex128, len(wanted))[inverse]
        return found.real, found.imag.astype(np.int64)


class NgramMixture:
    """A weighted mean of several models' probabilities, with the interface of one."""

    def __init__(self, parts: Sequence[tuple[NgramStates, float]]) -> None:
        self._parts = parts
        self._joint = [(state,) * len(parts) for state in (NO_CONTEXT, SENTENCE_START)]
        self._ids = {states: index for index, states in enumerate(self._joint)}

    def advance(self, states: Ints, tokens: Ints) -> tuple[Floats, Ints]:
        joint = np.array([self._joint[state] for state in states.tolist()]).reshape(-1, len(self._parts))
        probability, following = np.zeros(len(states)), []
        for (model, weight), own in zip(self._parts, joint.T, strict=True):
            log_probability, after = model.advance(own, tokens)
            probability += weight * 10**log_probability
            following.append(after.tolist())
        rows = list(zip(*following, strict=True))
        for row in rows:
            if self._ids.setdefault(row, len(self._joint)) == len(self._joint):
                self._joint.append(row)
        return np.log10(np.maximum(probability, 1e-30)), np.array([self._ids[r] for r in rows], dtype=np.int64)


def ngram_scorer(models: Sequence[tuple[Any, float]], tokens: Sequence[str]) -> NgramStates | NgramMixture:
    parts = [(NgramStates(model, tokens), weight) for model, weight in models]
    return parts[0][0] if len(parts) == 1 else NgramMixture(parts)
