"""Many continuations of one prompt, as one sequence in which each token sees only its ancestors."""

import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gengine.errors import InputError
from gengine.runtime.arrays import Floats, Ints

if TYPE_CHECKING:
    from gengine.lm.neural.model import CausalModel

ROOT = 0
LONGEST_ANSWER = 100
"""The tokens that a prompt must leave room for."""
_UNSCORED = -15.0
_MOST_IN_THE_CACHE = 400


class TokenTree:
    """A node is a token after its parent's, and the root is the prompt. Each is read at most once between clearings."""

    def __init__(self, model: "CausalModel", prompt: list[int]) -> None:
        if len(prompt) + LONGEST_ANSWER > model.context:
            raise InputError(f"the brief is too long for this neural model, which reads {model.context} tokens")
        self.model, self._prompt_size = model, len(prompt)
        self._parent, self._token, self._log_probability = [-1], [prompt[-1]], [0.0]
        self._children: dict[tuple[int, int], int] = {}
        self._cache, shared = _cache_for(model, prompt)
        places = np.arange(shared, len(prompt))
        sees = np.arange(len(prompt)) <= places[:, None]
        (self._first,) = model.read(np.array(prompt[shared:]), places, sees, self._cache, np.array([len(places) - 1]))
        weakref.finalize(self, model.idle.__setitem__, slice(None), [(prompt, self._cache)])
        self.clear()

    def clear(self) -> None:
        """Frees the cache of all but the prompt, since every later token would have to pass over it. Scores stay."""
        _crop(self._cache, self._prompt_size)
        self._places: dict[int, list[int]] = {ROOT: []}
        """For each node in the cache: where it and its ancestors lie there."""
        self._following: dict[int, Floats] = {ROOT: self._first}

    def following(self, nodes: Ints, tokens: Ints) -> Floats:
        """The natural log probabilities of tokens after nodes, for arrays that broadcast together."""
        self.read(distinct := np.unique(nodes).tolist())
        nodes, columns = np.broadcast_arrays(nodes, self.model.column[tokens])
        values = np.zeros(nodes.shape)
        for node in distinct:
            values[nodes == node] = self._following[node][columns[nodes == node]]
        return np.where(columns >= 0, values, _UNSCORED)

    def children(self, nodes: Ints, tokens: Ints) -> Ints:
        return np.array([self._child(*pair) for pair in zip(nodes.tolist(), tokens.tolist(), strict=True)], dtype=int)

    def _child(self, node: int, token: int) -> int:
        if (node, token) not in self._children:
            self._children[node, token] = len(self._parent)
            self._parent.append(node)
            self._token.append(token)
            self._log_probability.append(np.nan)
        child = self._children[node, token]
        if node in self._following and np.isnan(self._log_probability[child]):
            column = self.model.column[token]
            self._log_probability[child] = float(self._following[node][column]) if column >= 0 else _UNSCORED
        return child

    def path(self, tokens: Sequence[int]) -> list[int]:
        """The root, and then the node of each token."""
        nodes = [ROOT]
        for token in tokens:
            nodes.append(self._child(nodes[-1], token))
        return nodes

    def log_probabilities(self, texts: Sequence[Sequence[int]]) -> list[Floats]:
        """Of each token of each text. What a search has scored already is not read again."""
        paths = [self.path(tokens[:LONGEST_ANSWER])[1:] for tokens in texts]
        waiting: dict[int, None] = {}
        for number, path in enumerate(paths, 1):
            waiting |= dict.fromkeys(node for node in path if np.isnan(self._log_probability[node]))
            if waiting and (number == len(paths) or len(waiting) > _MOST_IN_THE_CACHE):
                self.read([self._parent[node] for node in waiting])
                for node in waiting:
                    self._child(self._parent[node], self._token[node])
                waiting = {}
                self.clear()
        return [np.array([self._log_probability[node] for node in path]) for path in paths]

    def read(self, nodes: list[int]) -> None:
        """One pass over these nodes and their unread ancestors."""
        unread: set[int] = set()
        for node in nodes:
            while node not in self._places and node not in unread:
                unread.add(node)
                node = self._parent[node]
        if not unread:
            return
        # A parent has a lower number than its child.
        ordered, start = sorted(unread), self._cache.get_seq_length()
        sees = np.zeros((len(ordered), start + len(ordered)), dtype=bool)
        sees[:, : self._prompt_size] = True
        for row, node in enumerate(ordered):
            self._places[node] = [*self._places[self._parent[node]], start + row]
            sees[row, self._places[node]] = True
        tokens = np.array([self._token[node] for node in ordered])
        tables = self.model.read(tokens, sees.sum(axis=1) - 1, sees, self._cache, np.arange(len(ordered)))
        self._following.update(zip(ordered, tables, strict=True))


def _cache_for(model: "CausalModel", prompt: list[int]) -> tuple[Any, int]:
    """A cache, and how many of the prompt's tokens it holds."""
    try:
        earlier, cache = model.idle.pop()
    except IndexError:
        return model.empty_cache(), 0
    shared = [*map(int.__eq__, earlier, prompt[:-1]), False].index(False)
    _crop(cache, shared)
    return cache, shared


def _crop(cache: Any, size: int) -> None:
    if excess := cache.get_seq_length() - size:
        cache.crop(-excess)
