"""Trains a compressor on pairs of sentences and their compressions."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from gengine.errors import InputError
from gengine.lm.compressor.features import folded, graph_of
from gengine.lm.compressor.learning import Lessons, answers_for, fresh_parameters, learn, stored
from gengine.lm.compressor.network import QUESTIONS, CompressorWeights, Parameters
from gengine.lm.compressor.pairs import Pair, aligned, restored_tokens
from gengine.lm.english.text import Span, token_texts, tokenize_sentences
from gengine.lm.syntax.trees import parse_spans, spaced_tokens
from gengine.runtime.parallel import chunked, one_blas_thread
from gengine.runtime.progress import Progress, silent

EPOCHS = 5
_MOST_WORDS, _FEWEST_USES = 14_000, 5
_MAX_TOKENS = 300
_MOSTLY_DELETION = 0.85
_RATE, _FINISHING_RATE = 3e-3, 6e-4
_FEWEST_STEPS = 60


@one_blas_thread
def train_compressor(
    files: Sequence[Sequence[Pair]], start: CompressorWeights | None, epochs: int = EPOCHS, progress: Progress = silent
) -> CompressorWeights:
    """Go on from `start`, or from nothing. With several files, training finishes on the last alone."""
    words = start.words if start else _vocabulary(pair for pairs in files for pair in pairs)
    rows = {word: row for row, word in enumerate(words, 1)}
    parts = [
        Lessons.join([_lessons(chunk, rows) for chunk in progress(chunked(pairs, 2_000), "Parsing the pairs")])
        for pairs in files
    ]
    if not all(part.batches for part in parts):
        raise InputError("a file holds no pair whose short form is its sentence with words left out")
    parameters = Parameters(*map(np.array, start.parameters)) if start else fresh_parameters(len(words))
    stages = [(Lessons.join(parts), epochs, _FINISHING_RATE if start else _RATE)]
    if len(parts) > 1:
        stages.append((parts[-1], 2, _FINISHING_RATE))
    for lessons, rounds, rate in stages:
        rounds = max(rounds, _FEWEST_STEPS // lessons.batches)
        for _ in progress(learn(parameters, lessons, rounds, rate), "Training", rounds * lessons.batches):
            pass
    return stored(words, parameters)


def _vocabulary(pairs: Iterable[Pair]) -> list[str]:
    counts = Counter(folded(word) for pair in pairs for word in token_texts(pair.text.lower().replace("<unk>", "")))
    return [word for word, count in counts.most_common(_MOST_WORDS) if count >= _FEWEST_USES]


def _lessons(pairs: list[Pair], rows: dict[str, int]) -> Lessons:
    usable = [entry for entry in map(_labelled, pairs) if any(entry[2]) and len(entry[2]) <= _MAX_TOKENS]
    trees = parse_spans([text for text, _, _ in usable], [sentences for _, sentences, _ in usable])
    answers = [row for tree, (_, _, kept) in zip(trees, usable, strict=True) for row in answers_for(tree, kept)]
    return Lessons(graph_of(trees, rows), np.array(answers, dtype=np.int8).reshape(-1, len(QUESTIONS)))


def _labelled(pair: Pair) -> tuple[str, list[list[Span]], list[bool]]:
    """A `keep` string labels a text that is already in tokens. Otherwise the compression is aligned with the text."""
    keep = str(pair.more.get("keep", ""))
    if len(keep) == len(pair.text.split()) and "tokens" not in pair.more:
        text, spans = spaced_tokens(restored_tokens(pair), [True] * len(keep))
        return text, [spans], [mark == "1" for mark in keep]
    sentences, target = list(tokenize_sentences(pair.text)), token_texts(pair.targets[0].lower())
    words = [span.text.lower() for sentence in sentences for span in sentence]
    kept = set(aligned(words, target))
    is_a_deletion = len(kept) >= _MOSTLY_DELETION * len(target)
    return pair.text, sentences, [is_a_deletion and at in kept for at in range(len(words))]
