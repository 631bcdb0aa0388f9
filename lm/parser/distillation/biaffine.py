"""The network that teacher and student share (Dozat and Manning, 2017), and its training loop."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, dropout, relu

from gengine.lm.syntax.conllu import Sentence
from gengine.runtime.progress import Progress

Tensor = Any
_IGNORED = -100
_WARM_UP = 150


class Inventory(NamedTuple):
    tags: list[str]
    """Each is `UPOS XPOS`."""
    relations: list[str]

    def answers(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        """For each token, its tag, its head (itself, for the root) and its relation."""
        tags, relations = ({name: at for at, name in enumerate(names)} for names in self)
        return [
            torch.tensor(
                [
                    (
                        tags.get(f"{token.upos} {token.xpos}", _IGNORED),
                        token.head if token.head >= 0 else at,
                        relations.get(token.relation, relations.get(token.relation.partition(":")[0], _IGNORED)),
                    )
                    for at, token in enumerate(sentence)
                ]
            )
            for sentence in sentences
        ]


class Biaffine(nn.Module):  # type: ignore[misc]
    """`reader` turns a batch of sentences of one length into vectors of `width`."""

    def __init__(self, reader: Any, width: int, hidden: int, layers: int, noise: float, inventory: Inventory) -> None:
        super().__init__()
        self.reader, self.noise = reader, noise
        sizes = [width] + [2 * hidden] * (layers - 1)
        self.layers = nn.ModuleList(nn.LSTM(size, hidden, batch_first=True, bidirectional=True) for size in sizes)
        # A word's four views: as dependent and as head, for finding arcs and for naming them.
        self.views = nn.Linear(2 * hidden, 4 * hidden)
        self.arcs = nn.Linear(hidden, hidden)
        self.tags = nn.Linear(2 * hidden, len(inventory.tags))
        self.roots = nn.Linear(hidden, 1)
        self.relations = nn.Linear(hidden, len(inventory.relations))

    def forward(self, words: Tensor, heads: Tensor = None) -> tuple[Tensor, Tensor, Tensor]:
        """Scores of tags, heads and relations. Relations are those to `heads`, or else to the best heads."""
        states = self.reader(words)
        for depth, layer in enumerate(self.layers):
            states = layer(self._noisy(states))[0] + (states if depth else 0)
        states = self._noisy(states)
        as_dependent, as_head, named_dependent, named_head = self.views(states).chunk(4, dim=-1)
        arcs = self.arcs(relu(as_dependent)) @ relu(as_head).transpose(1, 2)
        arcs = arcs.diagonal_scatter(self.roots(relu(as_dependent))[..., 0], dim1=1, dim2=2)
        heads = arcs.argmax(dim=-1) if heads is None else heads
        pairs = named_dependent + named_head.take_along_dim(heads[..., None], dim=1)
        return self.tags(states), arcs, self.relations(relu(pairs))

    def _noisy(self, states: Tensor) -> Tensor:
        """One mask serves a whole sentence, which is far cheaper to draw."""
        return states * dropout(torch.ones_like(states[:, :1]), self.noise, self.training)


def batches_by_length(lengths: Sequence[int], tokens: int, random: np.random.Generator) -> Iterator[list[int]]:
    """A batch has sentences of one length, so nothing is padded."""
    by_length: defaultdict[int, list[int]] = defaultdict(list)
    for at in random.permutation(len(lengths)).tolist():
        by_length[lengths[at]].append(at)
    for length, members in by_length.items():
        parts = min(-(-length * len(members) // tokens), len(members))
        yield from (part.tolist() for part in np.array_split(members, parts))


class Schedule(NamedTuple):
    epochs: int
    rate: float
    batch_tokens: int


def fit(
    network: Biaffine,
    words: Sequence[Tensor],
    answers: Sequence[Tensor],
    schedule: Schedule,
    progress: Progress,
    after_epoch: Callable[[], None] = lambda: None,
) -> None:
    """AdamW, at a rate that rises quickly and then falls to nothing."""
    random, lengths = np.random.default_rng(0), list(map(len, answers))
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.03, fused=True)
    step = 0
    for _ in progress(range(schedule.epochs), "Training", schedule.epochs):
        network.train()
        batches = list(batches_by_length(lengths, schedule.batch_tokens, random))
        for rows in (batches[at] for at in random.permutation(len(batches))):
            step += 1
            left = 1 - step / (len(batches) * schedule.epochs)
            optimiser.param_groups[0]["lr"] = schedule.rate * min(step / _WARM_UP, 1, 1.5 * left)
            wanted = torch.stack([answers[row] for row in rows]).unbind(dim=-1)
            scores = network(torch.stack([words[row] for row in rows]), wanted[1])
            loss: Tensor = sum(
                cross_entropy(given.flatten(0, 1), right.flatten(), reduction="sum")
                for given, right in zip(scores, wanted, strict=True)
            )
            optimiser.zero_grad()
            (loss / schedule.batch_tokens).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimiser.step()
        network.eval()
        after_epoch()
