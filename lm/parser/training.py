"""Training and evaluating the tagger and the parser."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from gengine.errors import InputError
from gengine.lm.english.morphology import Morphology
from gengine.lm.parser.attributes import Attributes, WordClasses
from gengine.lm.parser.augment import derived_sentences, projective_heads, uncased
from gengine.lm.parser.labeller import name_arcs
from gengine.lm.parser.linear import MAX_CLASSES, fit, seed_dropout
from gengine.lm.parser.model import GraphParser, ParserWeights, TransitionParser, tag_kinds, tag_masks
from gengine.lm.parser.tagger import tag_sentences, train_tagger
from gengine.lm.parser.transitions import find_heads
from gengine.lm.syntax.conllu import UNKNOWN, Sentence
from gengine.runtime.arrays import Array, Ints, offsets_of
from gengine.runtime.progress import Progress, silent

EPOCHS = 16
_TAGGER_SIZE, _ARC_SIZE, _LABEL_SIZE = 1_300_000, 6_000_000, 1_600_000
# The final weights are the mean of this many runs in different orders.
_RUNS = 3
_FOLDS = 4
_SILVER_SHARE = 0.2
# With fewer trees than this, tags guessed from other folds would be mostly wrong.
_MIN_FOLDED_TREES = 300
# A tag or a relation rarer than this share of tokens is mostly noise, and slows every word.
_MIN_SHARE = 4e-5


def train_parser(
    trees: Sequence[Sentence],
    classes: WordClasses,
    morphology: Morphology,
    tagged: Sequence[Sentence] = (),
    epochs: int = EPOCHS,
    progress: Progress = silent,
    silver: Sequence[Sentence] = (),
) -> TransitionParser:
    """Train on `trees`. The `tagged` sentences have only Penn tags, and teach only the tagger.

    `silver` trees are machine-made, and each epoch sees only some of them.
    """
    if not any(len(tree) > 1 for tree in trees):
        raise InputError("there is no sentence of two or more words to train on")
    trees = [*trees, *list(chain.from_iterable(map(derived_sentences, trees)))[::2], *map(uncased, trees[::8])]
    trusted, trees = trees, [*trees, *silver]
    tokens = list(chain.from_iterable([*trees, *tagged]))
    words = Attributes(classes, morphology).of([token.form for token in tokens])
    starts = offsets_of([len(sentence) for sentence in (*trees, *tagged)])
    tags, relations = tags_and_relations(trusted)
    masks, mask_of = tag_masks(tags, [(token.upos, token.xpos) for token in tokens])
    random = np.random.default_rng(0)
    seed_dropout(0)

    def shuffled(sentences: Ints, times: int) -> Ints:
        order = np.concatenate([random.permutation(sentences) for _ in range(max(times, 1))])
        return order[(order < len(trusted)) | (order >= len(trees)) | (random.random(len(order)) < _SILVER_SHARE)]

    def fit_tagger(sentences: Ints, runs: int = 1) -> Array:
        def train(weights: Array, sums: Array) -> int:
            return train_tagger(words, starts, masks, mask_of, shuffled(sentences, epochs // 2), weights, sums)

        return fit(_TAGGER_SIZE, train, runs)

    # The parser learns from tags with a realistic share of errors: each fold's come from the other folds.
    # Folds go by text, so that a sentence given twice cannot leak its own tags.
    everything = np.arange(len(starts) - 1)
    fold_of = np.add.reduceat(words[:, 0].astype(np.int64), starts[:-1]) % _FOLDS
    guessed = np.zeros(len(words), dtype=np.int32)
    for fold in progress(range(_FOLDS), "Training the tagger", _FOLDS):
        tagger = fit_tagger(everything[(fold_of != fold) | (len(trees) < _MIN_FOLDED_TREES)])
        inside = np.repeat(fold_of == fold, np.diff(starts))
        guessed[inside] = tag_sentences(words, starts, tagger, np.ones_like(masks), mask_of)[inside]

    kinds, parsed = tag_kinds(tags), everything[: len(trees)]
    heads = np.fromiter(chain.from_iterable(map(projective_heads, trees)), dtype=np.int32)
    ids = {relation: index for index, relation in enumerate(relations)}
    gold = np.array([ids.get(t.relation, ids.get(t.relation.split(":")[0], 1)) for t in tokens], dtype=np.int32)

    def train_arcs(weights: Array, sums: Array) -> int:
        find_heads(words, guessed, starts, kinds, weights, heads, order := shuffled(parsed, epochs), sums)
        return len(order)

    def train_labels(weights: Array, sums: Array) -> int:
        order = shuffled(parsed, epochs // 2)
        name_arcs(words, guessed, starts, kinds, heads, len(relations), weights, gold, order, sums)
        return len(order)

    stages: tuple[Callable[[], Array], ...] = (
        lambda: fit_tagger(everything, _RUNS),
        lambda: fit(_ARC_SIZE, train_arcs, _RUNS),
        lambda: fit(_LABEL_SIZE, train_labels, _RUNS),
    )
    tables = [stage() for stage in progress(stages, "Training the parser", len(stages))]
    return TransitionParser(ParserWeights(tags, relations, *tables), classes, morphology)


def tags_and_relations(trees: Sequence[Sentence]) -> tuple[list[str], list[str]]:
    tags = _common_labels([f"{token.upos} {token.xpos}" for tree in trees for token in tree])
    relations = _common_labels([token.relation for tree in trees for token in tree if token.head >= 0])
    return tags, ["root", *relations]


def _common_labels(labels: list[str]) -> list[str]:
    counts = Counter(labels).most_common(MAX_CLASSES - 1)
    return [label for label, count in counts if count >= _MIN_SHARE * len(labels)]


def evaluate_parser(parser: GraphParser | TransitionParser, trees: Sequence[Sentence]) -> dict[str, float]:
    """Percentages over all tokens, punctuation too, from gold tokens. LAS compares whole relation names."""
    parsed = parser.parse_tokens([[token.form for token in tree] for tree in trees])
    pairs = list(zip(chain.from_iterable(trees), chain.from_iterable(parsed), strict=True))
    hits = {
        "UPOS": [gold.upos == ours.upos for gold, ours in pairs],
        "XPOS": [gold.xpos == ours.xpos for gold, ours in pairs if gold.xpos != UNKNOWN],
        "lemma": [gold.lemma.lower() == ours.lemma.lower() for gold, ours in pairs if gold.lemma != UNKNOWN],
        "UAS": [gold.head == ours.head for gold, ours in pairs],
        "LAS": [(gold.head, gold.relation) == (ours.head, ours.relation) for gold, ours in pairs],
    }
    return {name: 100 * sum(marks) / len(marks) for name, marks in hits.items() if marks}
