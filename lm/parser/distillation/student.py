"""The shipped parser's network while it learns, and its conversion to tables."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import nn

from gengine.lm.parser.attributes import WORD, Attributes, normalize
from gengine.lm.parser.distillation.biaffine import Biaffine, Inventory, Schedule, Tensor
from gengine.lm.parser.distillation.teacher import Encoder
from gengine.lm.parser.graph import SHARED_ROWS, GraphWeights, embedding_rows, in_half_bytes
from gengine.lm.syntax.conllu import Sentence
from gengine.runtime.arrays import Array

SCHEDULE = Schedule(epochs=10, rate=3e-3, batch_tokens=900)
_WIDTH, _HIDDEN, _LAYERS = 128, 88, 3
_KNOWN_WORDS, _LEARNT_WORDS = 19_000, 6_000
_WORD_DROPOUT = 0.06


class _Embeddings(nn.Module):  # type: ignore[misc]
    """Each known word has the encoder's vector, so that one which training never meets still means something."""

    def __init__(self, pretrained: Tensor, own_rows: Tensor) -> None:
        super().__init__()
        self.register_buffer("pretrained", pretrained)
        self.register_buffer("own_rows", own_rows)
        self.projection = nn.Linear(pretrained.shape[1], _WIDTH, bias=False)
        self.own = nn.Embedding(_LEARNT_WORDS + 1, _WIDTH)
        self.shared = nn.EmbeddingBag(SHARED_ROWS, _WIDTH, mode="sum")
        for table in (self.own, self.shared):
            nn.init.normal_(table.weight, std=0.05)

    def of_words(self, words: Tensor) -> Tensor:
        return self.projection(self.pretrained[words]) + self.own(self.own_rows[words])

    def forward(self, rows: Tensor) -> Tensor:
        words = rows[..., WORD] - SHARED_ROWS
        if self.training:
            words = words * (torch.rand(words.shape) > _WORD_DROPOUT)
        return self.of_words(words) + self.shared(rows[..., WORD + 1 :].flatten(0, 1)).view(*words.shape, -1)


class Student:
    def __init__(
        self,
        trees: Sequence[Sentence],
        common: list[str],
        attributes: Attributes,
        encoder: Encoder,
        inventory: Inventory,
    ) -> None:
        """`common` holds the language's words, the commonest first."""
        counts = Counter(normalize(token.form) for token in chain.from_iterable(trees))
        frequent = [word for word, _ in counts.most_common(_LEARNT_WORDS)]
        words = list(dict.fromkeys([*frequent, *common]))[:_KNOWN_WORDS]
        self._hashes, ranks = np.unique(attributes.of(words)[:, WORD], return_index=True)
        vectors = encoder.static_vectors([words[rank] for rank in ranks])
        components = torch.linalg.svd(vectors - vectors.mean(dim=0), full_matrices=False).U[:, : 2 * _WIDTH]
        pretrained = nn.functional.pad(0.7 * components / components.std(), (0, 0, 1, 0))
        own_rows = torch.tensor(np.append(0, np.where(ranks < _LEARNT_WORDS, ranks + 1, 0)))
        self.network = Biaffine(_Embeddings(pretrained, own_rows), _WIDTH, _HIDDEN, _LAYERS, 0.1, inventory)
        self._attributes, self._inventory = attributes, inventory

    def inputs(self, trees: Sequence[Sentence]) -> list[Tensor]:
        words = self._attributes.of([token.form for token in chain.from_iterable(trees)])
        return list(torch.tensor(embedding_rows(words, self._hashes)).split(list(map(len, trees))))

    def weights(self) -> GraphWeights:
        network, reader = self.network, self.network.reader
        table = (
            torch.cat([reader.shared.weight, reader.of_words(torch.arange(len(reader.pretrained)))]).detach().numpy()
        )

        def directions(layer: Tensor, name: str) -> Tensor:
            return torch.stack([getattr(layer, f"{name}_l0{suffix}") for suffix in ("", "_reverse")])

        inputs = [
            _affine(directions(layer, "weight_ih"), directions(layer, "bias_ih") + directions(layer, "bias_hh"))
            for layer in network.layers
        ]
        recurrent = torch.stack([directions(layer, "weight_hh").mT for layer in network.layers])
        readouts = (network.views, network.arcs, network.roots, network.tags, network.relations)
        return GraphWeights(
            *self._inventory,
            self._hashes,
            *in_half_bytes(table),
            inputs[0],
            np.stack(inputs[1:]),
            recurrent.detach().half().numpy(),
            *(_affine(layer.weight, layer.bias) for layer in readouts),
        )


def _affine(weight: Tensor, bias: Tensor) -> Array:
    return torch.cat([weight.mT, bias[..., None, :]], dim=-2).detach().half().numpy()
