"""The attention-based headline model (Rush, Chopra and Weston, 2015). It needs torch.

A feed-forward language model over the last five words is joined to an encoder of the sentence. Few users have the
paper's four million pairs, so a word of the sentence is scored by pointing at it, and only common words have rows.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from gengine.errors import PackError
from gengine.lm.compressor.features import folded
from gengine.lm.compressor.network import QUESTIONS, load_compressor
from gengine.lm.english.grammar import TAG, TAGS
from gengine.lm.english.text import Span
from gengine.lm.neural import import_torch
from gengine.lm.syntax.trees import Tree
from gengine.runtime.arrays import Array, Floats, Ints, expand_runs, offsets_of

ENCODERS = ("attention", "convolution", "bag")
CONTEXT, MAX_SOURCE_WORDS = 5, 60
STOP = 0
"""The choice that ends a headline. The model's own words follow it, and then the places of the sentence."""
_WIDTH, _HIDDEN, _WINDOW, _DROPOUT = 64, 192, 5, 0.25
_MOST_WORDS, _MOST_OWN_WORDS, _FEWEST_USES = 6_000, 800, 4


@dataclass(frozen=True, eq=False)
class HeadlinerWeights:
    name: ClassVar[str] = "headliner"

    encoder: list[str]
    words: list[str]
    """Those that it can read, from row 1."""
    own_words: list[str]
    """Those that it can write without copying: no name and no number."""
    parameters: Floats
    bonuses: Floats

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, 1)}


class Sources(NamedTuple):
    """A row for each sentence, and a column for each printed word."""

    spans: list[list[Span]]
    words: Ints
    tags: Ints
    log_odds: Floats
    """The compressor's, which has seen far more pairs."""
    present: Array


def read_sources(trees: Sequence[Tree], rows: Mapping[str, int]) -> Sources:
    spans: list[list[Span]] = [[] for _ in trees]
    tokens, tags = [], []
    for tree, words, first in zip(trees, spans, offsets_of(list(map(len, trees))).tolist(), strict=False):
        for at, span in ((at, span) for at, span in enumerate(tree.spans) if tree.is_word[at]):
            if words and words[-1].end == span.start:
                words[-1] = Span(words[-1].text + span.text, words[-1].start, span.end)
            elif len(words) < MAX_SOURCE_WORDS:
                words.append(span)
                tokens.append(first + at)
                tags.append(TAG.get("NNP" if tree.tags[at] == "NNPS" else tree.tags[at], TAG["X"]))
    at_each = expand_runs(np.array(list(map(len, spans)), dtype=int))
    shape = len(trees), max([1, *map(len, spans)])
    sources = Sources(
        spans,
        np.zeros(shape, int),
        np.zeros(shape, int),
        np.zeros((*shape, len(QUESTIONS)), np.float32),
        np.zeros(shape, bool),
    )
    sources.words[at_each] = [rows.get(folded(span.text.lower()), 0) for words in spans for span in words]
    sources.tags[at_each], sources.present[at_each] = tags, True
    sources.log_odds[at_each] = load_compressor().log_odds(trees)[tokens] / 4
    return sources


def choose_words(trees: Sequence[Tree], headlines: Sequence[Sequence[str]]) -> tuple[list[str], list[str]]:
    """Those to read, and those to write. Headlines are often in capitals, so the sentences tell which are names."""
    read, ordinary = Counter(folded(word) for tree in trees for word in tree.words), Counter[str]()
    for tree in trees:
        ordinary.update(s.text for s, tag in zip(tree.spans, tree.tags, strict=True) if tag[:3] not in ("NNP", "CD"))
    written = Counter(
        word for words in headlines for word in words if word.isalpha() and ordinary[word] * 2 > read[word]
    )
    own = [word for word, count in written.most_common(_MOST_OWN_WORDS) if count >= _FEWEST_USES]
    common = [word for word, count in read.most_common(_MOST_WORDS) if count >= _FEWEST_USES]
    return list(dict.fromkeys([*own, *common])), own


class Headliner:
    def __init__(self, weights: HeadlinerWeights) -> None:
        self.torch = torch = import_torch("the headline model")
        self.weights, self.first_copy, nn = weights, 1 + len(weights.own_words), torch.nn
        with torch.random.fork_rng():
            torch.manual_seed(0)
            self.parts = parts = nn.ModuleDict()
            for name, rows in (("word", len(weights.words) + 1), ("tag", len(TAGS)), ("place", MAX_SOURCE_WORDS)):
                parts[name] = nn.Embedding(rows, _WIDTH)
                parts[name].weight.data *= 0.2
            parts["odds"], parts["key"] = nn.Linear(len(QUESTIONS), _WIDTH), nn.Conv1d(_WIDTH, _WIDTH, 3, padding=1)
            parts["attend"] = nn.Linear(CONTEXT * _WIDTH, _WIDTH)
            parts["convolve"] = nn.Conv1d(_WIDTH, _WIDTH, _WINDOW, padding=_WINDOW // 2)
            parts["hidden"] = nn.Linear((CONTEXT + 1) * _WIDTH, _HIDDEN)
            parts["write"], parts["point"] = nn.Linear(_HIDDEN, self.first_copy), nn.Linear(_HIDDEN, _WIDTH)
        if len(weights.parameters):
            if len(weights.parameters) != sum(part.numel() for part in parts.parameters()):
                raise PackError("this headline model is damaged: train or copy it again")
            nn.utils.vector_to_parameters(torch.tensor(weights.parameters), parts.parameters())
        parts.eval()

    def log_chances(self, sources: Sources, sentence: Ints, context: Ints) -> Any:
        """For each sentence, and the last choices of some headlines for it: ln of the chance of each next choice.

        `context` has axes for the sentence, the headline and the last choices, with STOP before the first.
        """
        torch, parts, functions = self.torch, self.parts, self.torch.nn.functional
        words, tags, odds, present = (torch.from_numpy(column[sentence]) for column in sources[1:])

        def dropped(values: Any) -> Any:
            return functions.dropout(values, _DROPOUT, parts.training)

        read = parts["word"](words) + parts["tag"](tags) + parts["odds"](odds) + parts["place"].weight[: words.shape[1]]
        read, choices = dropped(read) * present[..., None], torch.from_numpy(context).flatten(1)
        copied = read.gather(1, (choices - self.first_copy).clamp(0)[..., None].expand(-1, -1, _WIDTH))
        # The model's own words are the first that it can read.
        own = parts["word"](choices.clamp(max=self.first_copy - 1))
        earlier = torch.where((choices < self.first_copy)[..., None], own, copied).view(*context.shape[:2], -1)
        hidden = dropped(torch.tanh(parts["hidden"](torch.cat([earlier, self._encoded(read, present, earlier)], -1))))
        pointing = parts["point"](hidden) @ (read.transpose(1, 2) + torch.tanh(parts["key"](read.transpose(1, 2))))
        # A word that the sentence has is always copied.
        offered = torch.zeros(len(words), self.first_copy + 1, dtype=torch.bool)
        offered.scatter_(1, torch.where(words > 0, words.clamp(max=self.first_copy), self.first_copy), True)
        closed = torch.cat([offered[:, :-1], ~present], 1)[:, None]
        return torch.cat([parts["write"](hidden), pointing], -1).masked_fill(closed, -1e4).log_softmax(-1)

    def _encoded(self, read: Any, present: Any, earlier: Any) -> Any:
        encoder, across = self.weights.encoder[0], read.transpose(1, 2)
        if encoder == "attention":
            attention = (self.parts["attend"](earlier) @ across).masked_fill(~present[:, None], -1e4).softmax(-1)
            smoothed = (
                self.torch.nn.functional.avg_pool1d(across, _WINDOW, 1, _WINDOW // 2) if read.shape[1] > 1 else across
            )
            return attention @ smoothed.transpose(1, 2)
        if encoder == "convolution":
            summary = self.parts["convolve"](across).tanh().masked_fill(~present[:, None], -1).amax(-1)
        else:
            summary = read.sum(1) / present.sum(1, keepdim=True).clamp(1)
        return summary[:, None].expand(-1, earlier.shape[1], -1)
