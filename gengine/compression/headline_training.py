"""Trains the headline model on pairs, and tunes its bonuses on some that are held out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from gengine.compression.abstractive import BONUSES, HeadlineSpace, write_headlines
from gengine.errors import InputError
from gengine.lm.compressor.pairs import Pair
from gengine.lm.english.printed import core, fold, folded_words
from gengine.lm.models.headliner import CONTEXT, STOP, Headliner, HeadlinerWeights, Sources, choose_words, read_sources
from gengine.lm.neural import import_torch
from gengine.lm.syntax.trees import parse_lines
from gengine.runtime.arrays import Ints
from gengine.runtime.parallel import chunked
from gengine.runtime.progress import Progress, silent
from gengine.settings.values import UNBOUNDED

EPOCHS = 6
_FEWEST_PAIRS, _MOST_HELD_OUT, _MOST_WORDS = 20, 300, 16
_BATCH, _RATE, _FEWEST_STEPS = 64, 4e-3, 100
_STEPS = (1.0, 0.4)


def train_headliner(
    pairs: Sequence[Pair], encoder: str, epochs: int = EPOCHS, progress: Progress = silent
) -> HeadlinerWeights:
    torch = import_torch("gengine train headline")
    if len(pairs) < _FEWEST_PAIRS:
        raise InputError(f"a headline model needs at least {_FEWEST_PAIRS} pairs, and thousands to write well")
    random = np.random.default_rng(0)
    pairs = [pairs[at] for at in random.permutation(len(pairs))]
    trees = [tree for part in chunked(pairs, 2_000) for tree in parse_lines([pair.text for pair in part])]
    headlines, held = [folded_words(pair.targets[0]) for pair in pairs], min(len(pairs) // 10, _MOST_HELD_OUT)
    weights = HeadlinerWeights([encoder], *choose_words(trees, headlines), np.zeros(0), np.zeros(len(BONUSES)))
    model, batches = Headliner(weights), []
    for rows in chunked(range(held, len(pairs)), _BATCH):
        sources = read_sources([trees[at] for at in rows], weights.rows)
        batches.append((sources, *_targets(model, sources, [headlines[at] for at in rows])))

    steps = max(epochs * len(batches), _FEWEST_STEPS)
    optimizer = torch.optim.AdamW(model.parts.parameters(), _RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=steps, pct_start=0.05)
    order = np.concatenate([random.permutation(len(batches)) for _ in range(steps // len(batches) + 1)])[:steps]
    model.parts.train()
    with torch.random.fork_rng():
        torch.manual_seed(0)
        for at in progress(order.tolist(), "Training", steps):
            _loss(model, *batches[at]).backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    model.parts.eval()
    bonuses = tune_bonuses(model, read_sources(trees[:held], weights.rows), headlines[:held], BONUSES, progress)
    parameters = torch.nn.utils.parameters_to_vector(model.parts.parameters()).detach().numpy()
    return replace(weights, parameters=parameters, bonuses=np.array(list(bonuses.values())))


def _targets(model: Headliner, sources: Sources, headlines: list[list[str]]) -> tuple[Ints, Ints]:
    """For each headline and step: the choice that was made (-1 past the end), and the choices before it.

    A word that the model can neither copy nor write is passed over.
    """
    targets = np.full((len(headlines), _MOST_WORDS + 1), -1)
    for target, spans, words in zip(targets, sources.spans, headlines, strict=True):
        source, choices, last = [core(fold(span.text)) for span in spans], [], 0
        for word in words:
            if word in source:
                last = source.index(word, last if word in source[last:] else 0)
                choices.append(model.first_copy + last)
            elif 0 < model.weights.rows.get(word, 0) < model.first_copy:
                choices.append(model.weights.rows[word])
        target[: len(choices[:_MOST_WORDS]) + 1] = [*choices[:_MOST_WORDS], STOP]
    targets = targets[:, : (targets >= 0).sum(axis=1).max()]
    earlier = np.pad(targets.clip(0), ((0, 0), (CONTEXT, 0)))[:, :-1]
    return targets, np.lib.stride_tricks.sliding_window_view(earlier, CONTEXT, axis=1).copy()


def _loss(model: Headliner, sources: Sources, targets: Ints, context: Ints) -> Any:
    chances = model.log_chances(sources, np.arange(len(targets)), context).flatten(0, 1)
    # `U.S` and `U.S.` can differ in whether the sentence counts as having them, which closes the right choice.
    losses = -chances[np.flatnonzero(targets >= 0), targets[targets >= 0]]
    return losses[losses < 1e3].mean()


def tune_bonuses(
    model: Headliner,
    sources: Sources,
    headlines: Sequence[list[str]],
    names: Sequence[str],
    progress: Progress = silent,
) -> dict[str, float]:
    """One weight at a time, for the F1 of the words. Those not in `names` stay 0."""
    space = HeadlineSpace(model, sources, "abstractive", 10, UNBOUNDED)

    def quality(weights: dict[str, float]) -> float:
        scores = [0.0]
        for at, (choices, _) in write_headlines(space, model, weights).items():
            found, wanted = Counter(core(fold(space.texts[at][c])) for c in choices), Counter(headlines[at])
            scores.append(2 * (found & wanted).total() / (found.total() + wanted.total()))
        return fmean(scores)

    weights = dict.fromkeys(BONUSES, 0.0)
    best = quality(weights)
    for step, name in progress([(step, name) for step in _STEPS for name in names], "Tuning", len(_STEPS) * len(names)):
        for change in (step, -step):
            while (value := quality(trial := weights | {name: weights[name] + change})) > best:
                weights, best = trial, value
    return weights
