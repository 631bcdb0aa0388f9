"""Trains the recurrent model. This is the one part of a build, with the encoder, that needs torch."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gengine.lm.build.corpus import Corpus, corpus_tokens
from gengine.lm.build.recipe import Source
from gengine.lm.english.grammar import ENDS_SENTENCE, MARKS, TAGS
from gengine.lm.neural import import_torch
from gengine.lm.pack.recurrent import Recurrent, word_features
from gengine.lm.pack.tables import RESERVED, Vectors
from gengine.runtime.arrays import Array, Ints, unit
from gengine.runtime.progress import Progress

_EMBEDDING, _STATE, _MARK_VIEW = 160, 512, 48
_OWN_WORDS = 9_000
_MAX_WORDS = 22
_BATCH_WORDS = 2_400
# The softmax runs over the commonest words and a sample of the rest.
_ALWAYS, _SAMPLED = 192, 320
_SELF_NORMALISING = 0.3
_LEARNING_RATE, _WARM_UP = 4e-3, 200


def train_recurrent(
    corpus: Corpus, vectors: Vectors, sources: list[Source], words: int, progress: Progress
) -> Recurrent:
    """Train on about this many words, going over the corpus again if need be."""
    torch = import_torch("a recipe with a recurrent model")
    torch.manual_seed(0)
    token = corpus_tokens(corpus)
    text = np.where(token < len(RESERVED), token, corpus.word).astype(np.int64)
    styles = list(dict.fromkeys(source.style for source in sources if source.layout == "bank"))
    style = np.array([styles.index(s.style) + 1 if s.layout == "bank" else 0 for s in sources])[corpus.source]
    network = _Network(torch, corpus, vectors, np.bincount(text, minlength=len(corpus.words.text)), len(styles))

    steps = words // _BATCH_WORDS
    optimizer = torch.optim.AdamW(
        network.parts.parameters(), _LEARNING_RATE, (0.9, 0.98), weight_decay=0.02, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP, 1, 1.4 * (1 - step / steps))
    )
    for _, lines in zip(progress(range(steps), "Training the recurrent model", steps), _batches(corpus), strict=False):
        at = corpus.starts[lines] + np.arange(corpus.length[lines[0]])[:, None]
        network.loss(text[at], corpus.mark[at].astype(np.int64), style[lines]).backward()
        torch.nn.utils.clip_grad_norm_(network.parts.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return network.table(styles)


def _batches(corpus: Corpus) -> Iterator[Ints]:
    """Whole lines of one length, so that nothing is padded."""
    random = np.random.default_rng(0)
    closed = ENDS_SENTENCE[corpus.mark[corpus.starts[1:] - 1]]
    usable = np.flatnonzero(corpus.plain & closed & (corpus.length <= _MAX_WORDS))
    while True:
        batches = []
        for length in np.unique(corpus.length[usable]):
            lines = random.permutation(usable[corpus.length[usable] == length])
            batches += np.array_split(lines, len(lines) * length // _BATCH_WORDS + 1)
        yield from (batches[at] for at in random.permutation(len(batches)))


class _Network:
    def __init__(self, torch: Any, corpus: Corpus, vectors: Vectors, counts: Ints, styles: int) -> None:
        self._torch, nn, words = torch, torch.nn, corpus.words
        by_count = np.argsort(-counts, kind="stable")
        self._own_row = np.zeros(len(counts), dtype=np.int64)
        self._own_row[by_count[:_OWN_WORDS]] = np.arange(1, len(by_count[:_OWN_WORDS]) + 1)
        self._tag = words.tag.astype(np.int64)
        self._features = word_features(words.tag, unit(vectors.topic)[words.lexeme], unit(vectors.role)[words.lexeme])
        self._log_share = np.log((counts + 0.1) / counts.sum()).astype(np.float32)
        self._always, self._rest = by_count[:_ALWAYS], by_count[_ALWAYS:]
        self._odds = (counts[self._rest] + 0.1) ** 0.85
        self._odds /= self._odds.sum()
        self._cumulative, self._random = self._odds.cumsum(), np.random.default_rng(0)
        self.parts = parts = nn.ModuleDict()
        for name, rows in (("own", _OWN_WORDS + 1), ("tag", len(TAGS)), ("mark", len(MARKS)), ("style", styles + 1)):
            parts[name] = nn.Embedding(rows, _EMBEDDING, padding_idx=0 if name == "own" else None)
            parts[name].weight.data *= 0.05
        parts["bias"] = nn.Embedding.from_pretrained(torch.zeros(_OWN_WORDS + 1, 1), freeze=False)
        parts["features"] = nn.Linear(self._features.shape[1], _EMBEDDING, bias=False)
        parts["gru"] = nn.GRU(_EMBEDDING, _STATE)
        parts["readout"] = nn.Linear(_STATE, _EMBEDDING + _MARK_VIEW)
        parts["mark_from_word"] = nn.Linear(_EMBEDDING, _MARK_VIEW, bias=False)
        parts["mark_out"] = nn.Linear(_MARK_VIEW, len(MARKS), bias=False)

    def loss(self, words: Ints, marks: Ints, styles: Ints) -> Any:
        """`words` and `marks` have a row for each place in the lines."""
        torch, parts, tensor = self._torch, self.parts, self._torch.from_numpy
        drawn = self._cumulative.searchsorted(self._random.random(_SAMPLED) * self._cumulative[-1])
        rivals = np.append(self._always, self._rest[drawn])
        log_weight = self._log_share[rivals] - np.append(
            np.zeros(len(self._always)), np.log(_SAMPLED * self._odds[drawn])
        )
        distinct, inverse = np.unique(np.append(words, rivals), return_inverse=True)
        rows, own, rival = tensor(self._own_row[distinct]), tensor(inverse[: words.size]), tensor(inverse[words.size :])
        with torch.autocast("cpu", dtype=torch.bfloat16):
            table = (
                parts["own"](rows)
                + parts["tag"](tensor(self._tag[distinct]))
                + parts["features"](tensor(self._features[distinct]))
            )
            bias, embedded = parts["bias"](rows)[:, 0], table.index_select(0, own).view(*words.shape, -1)
            said = (embedded + parts["mark"](tensor(marks)))[:-1]
            inputs = torch.cat([torch.zeros_like(embedded[:1]), said]) + parts["style"](tensor(styles))
            reads, embedded = parts["readout"](parts["gru"](inputs)[0]).flatten(0, 1), embedded.flatten(0, 1)
            others = (reads[:, :_EMBEDDING] @ table[rival].T).float() + (bias[rival] + tensor(log_weight).float())
            mark_logits = parts["mark_out"](torch.relu(reads[:, _EMBEDDING:] + parts["mark_from_word"](embedded)))
        lift = (reads[:, :_EMBEDDING].float() * embedded).sum(1) + bias[own]
        # The word itself counts exactly, in place of any draw of it.
        others = others.masked_fill(own[:, None] == rival, -30.0)
        log_total = torch.logaddexp(others.logsumexp(1), lift + tensor(self._log_share[words.ravel()]))
        mark_loss = torch.nn.functional.cross_entropy(mark_logits.float(), tensor(marks).ravel())
        return (log_total - lift + _SELF_NORMALISING * log_total**2).mean() + mark_loss

    def table(self, styles: list[str]) -> Recurrent:
        weights = {name.removesuffix(".weight"): value.numpy() for name, value in self.parts.state_dict().items()}
        gates = np.vstack([weights["gru.weight_ih_l0"].T, weights["gru.weight_hh_l0"].T])
        return Recurrent(
            styles,
            self._own_row.astype(np.uint16),
            *_as_bytes(weights["own"]),
            weights["bias"][:, 0],
            weights["features"].T,
            weights["tag"],
            weights["mark"],
            weights["style"],
            *_as_bytes(gates),
            np.stack([weights["gru.bias_ih_l0"], weights["gru.bias_hh_l0"]]),
            np.vstack([weights["readout"].T, weights["readout.bias"]]),
            weights["mark_from_word"].T,
            weights["mark_out"].T,
        )


def _as_bytes(weights: Array) -> tuple[Array, Array]:
    scale = np.maximum(np.abs(weights).max(axis=1, keepdims=True), 1e-9) / 127
    return np.rint(weights / scale).astype(np.int8), scale.astype(np.float32)
