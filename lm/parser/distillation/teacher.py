"""A parser over a frozen pretrained encoder. It is too slow to ship, but it can label text for one that is not."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from gengine.lm.parser.distillation.biaffine import Biaffine, Inventory, Schedule, Tensor, batches_by_length
from gengine.lm.parser.eisner import best_tree
from gengine.lm.syntax.conllu import Sentence, Token
from gengine.runtime.parallel import chunked

SCHEDULE = Schedule(epochs=8, rate=2e-3, batch_tokens=600)
# Syntax lies in an encoder's middle layers, so the upper ones are never run.
_LAYERS = (4, 6, 8)
_WIDTH, _HIDDEN = 320, 192


class Encoder:
    def __init__(self, name: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
        self._model = AutoModel.from_pretrained(name, num_hidden_layers=max(_LAYERS)).eval()
        self.width = len(_LAYERS) * self._model.config.hidden_size

    def vectors(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """For each sentence, a row a word: the mean over its pieces."""
        sizes = list(map(len, self._tokenizer(list(sentences), is_split_into_words=True)["input_ids"]))
        found: dict[int, Tensor] = {}
        for rows in chunked(np.argsort(sizes, kind="stable").tolist(), 32):
            batch = self._tokenizer(
                [sentences[row] for row in rows], is_split_into_words=True, padding=True, return_tensors="pt"
            )
            with torch.no_grad():
                layers = self._model(**batch, output_hidden_states=True).hidden_states
            states = torch.cat([layers[layer] for layer in _LAYERS], dim=-1)
            for at, row in enumerate(rows):
                owners = torch.tensor([-1 if word is None else word for word in batch.word_ids(at)])
                shares = (torch.arange(len(sentences[row]))[:, None] == owners).float()
                found[row] = (shares / shares.sum(dim=1, keepdim=True).clamp(min=1) @ states[at]).half()
        return [found[row] for row in range(len(sentences))]

    def static_vectors(self, words: list[str]) -> Tensor:
        """Each word's embedding out of context."""
        table = self._model.get_input_embeddings().weight.detach()
        return torch.stack(
            [table[ids].mean(dim=0) for ids in self._tokenizer(words, add_special_tokens=False).input_ids]
        )


class _Projection(nn.Module):  # type: ignore[misc]
    """A few of an encoder's dimensions dwarf the rest, so each is standardised first."""

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", sample.float().mean(dim=0))
        self.register_buffer("spread", 3 * sample.float().std(dim=0))
        self.linear = nn.Linear(sample.shape[1], _WIDTH)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.linear(nn.functional.dropout1d(((vectors - self.mean) / self.spread).mT, 0.2, self.training).mT)


def new_teacher(sample: Tensor, inventory: Inventory) -> Biaffine:
    return Biaffine(_Projection(sample), _WIDTH, _HIDDEN, 2, 0.25, inventory)


def label(
    teacher: Biaffine, inventory: Inventory, sentences: Sequence[Sequence[str]], vectors: Sequence[Tensor]
) -> list[Sentence]:
    trees: dict[int, Sentence] = {}
    for rows in batches_by_length(list(map(len, sentences)), 2_000, np.random.default_rng(0)):
        words = torch.stack([vectors[row] for row in rows])
        with torch.no_grad():
            heads = np.array([best_tree(arcs) for arcs in teacher(words)[1].log_softmax(dim=-1).numpy()])
            tags, _, relations = teacher(words, torch.tensor(np.where(heads < 0, np.arange(heads.shape[1]), heads)))
        named = np.where(heads < 0, 0, relations[..., 1:].argmax(dim=-1).numpy() + 1)
        for row, *columns in zip(rows, tags.argmax(dim=-1).tolist(), heads.tolist(), named.tolist(), strict=True):
            trees[row] = []
            for form, tag, head, relation in zip(sentences[row], *columns, strict=True):
                upos, xpos = inventory.tags[tag].split()
                trees[row].append(Token(form, upos=upos, xpos=xpos, head=head, relation=inventory.relations[relation]))
    return [trees[row] for row in range(len(sentences))]
