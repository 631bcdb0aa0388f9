"""Trains the extractor on documents with people's summaries. The labels are weak: words that the two share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from warnings import catch_warnings

import numpy as np
from scipy import sparse

from gengine.errors import InputError
from gengine.lm.models.extractor import HASHED, ExtractorWeights, RoleWeights
from gengine.runtime.arrays import Array, Bools, Floats, logistic, offsets_of, top
from gengine.runtime.progress import Progress, silent
from gengine.summarization.api import language_of
from gengine.summarization.documents import Documents, Language
from gengine.summarization.examples import Example, read_examples
from gengine.summarization.features import Features
from gengine.summarization.japanese import Japanese
from gengine.summarization.role_training import FEWEST_LABELS, labelled, train_roles

__all__ = ["Example", "read_examples", "train_extractor", "train_role_models"]

_MOST_PER_FILE = 700
# Of each input, about this many sentences and concepts are drawn, whatever its size.
_SENTENCES, _CONCEPTS = 40, 500
_HIDDEN, _FEWEST = 48, 5
# A summary of up to so many words shows a document's main point. So many of a file's rows may teach it in that way.
_LONGEST_POINT, _MOST_UNLABELLED = 70, 400


class _Lesson(NamedTuple):
    features: Features
    wanted: Floats
    """For each concept, the share of the references that have it."""
    references: list[list[str]]
    weight: float


def train_extractor(files: Sequence[Sequence[Example]], lang: str, progress: Progress = silent) -> ExtractorWeights:
    """Each file counts the same, whatever its size, so that no one genre sets the model's habits."""
    language, random = language_of(lang, np.zeros(0)), np.random.default_rng(0)
    lessons: list[_Lesson] = []
    # Rows with labels have a model of their own, so here they all count as one file.
    with_labels = [example for file in files for example in file if example.main is not None]
    others = ([example for example in file if example.main is None and example.documents] for file in files)
    files = list(filter(None, (*others, with_labels)))
    most = 2 * _MOST_PER_FILE if len(files) == 1 else _MOST_PER_FILE
    for examples in progress(files, "Reading the examples", len(files)):
        drawn = random.permutation(len(examples))[:most]
        lessons += filter(None, (_lesson(examples[at], language, max(len(drawn), 100) ** -1.0) for at in drawn))
    if len(lessons) < _FEWEST:
        raise InputError(
            f"training needs at least {_FEWEST} documents of several sentences that share words with their summaries"
        )
    nothing = np.zeros(0, dtype=np.float32)
    weights = ExtractorWeights([lang], *[nothing] * 6)
    # A small training set need not converge for the result to be useful.
    with catch_warnings(action="ignore"):
        for stage in progress((_fit_sentences, _fit_concepts), "Training", 2):
            weights = stage(weights, lessons, random)
        if isinstance(language, Japanese):
            weights = replace(weights, phrases=_fit_phrases(lessons, language, progress))
    return weights


def train_role_models(files: Sequence[Sequence[Example]], progress: Progress = silent) -> RoleWeights | None:
    """For English, if enough examples name their main point. Others teach too, if their summaries are short."""
    examples = [example for file in files for example in file]
    if sum(example.main is not None for example in examples) < FEWEST_LABELS:
        return None
    chosen = [example for example in examples if example.main is not None]
    for file in files:
        short = (one for one in file if one.main is None and one.references and not one.query)
        chosen += [one for one in short if len(one.references[0].split()) <= _LONGEST_POINT][:_MOST_UNLABELLED]
    language, documents = language_of("en", np.zeros(0)), []
    for example in progress(chosen, "Reading the roles", len(chosen)):
        if lesson := _lesson(example, language, 1.0):
            read = lesson.features.documents
            nearest = int(_density(read, lesson.wanted).argmax())
            documents.append(labelled(example, read.sentences, nearest, _shares(read, lesson.wanted)))
    if len(usable := list(filter(None, documents))) < FEWEST_LABELS:
        return None
    with catch_warnings(action="ignore"):
        return train_roles(usable, [line for example in examples for line in example.boilerplate or ()])


def _density(documents: Documents, wanted: Floats) -> Floats:
    """For each sentence, of the references' concepts."""
    concept, sentence = documents.incidence
    return np.bincount(sentence, wanted[concept], len(documents)) / (documents.lengths + 8)


def _shares(documents: Documents, wanted: Floats) -> Floats:
    """How much of each sentence the references have. A word that many sentences have says little of any."""
    concept, sentence = documents.incidence
    is_single = ~documents.concepts.is_pair[concept]
    found = wanted[concept] / np.sqrt(np.bincount(concept)[concept])
    return np.bincount(sentence, found * is_single) / (np.bincount(sentence, is_single) + 1)


def _lesson(example: Example, language: Language, weight: float) -> _Lesson | None:
    documents = Documents(example.documents, example.query, language)
    if len(documents) < 2:
        return None
    numbers, concepts = {term: at for at, term in enumerate(documents.vocabulary.terms)}, documents.concepts
    references = [language.vocabulary(language.words(text)).terms for text in example.references]
    wanted, size = np.zeros(len(concepts.terms)), len(numbers) + 1
    for terms in (np.array([numbers.get(term, size - 1) for term in reference], dtype=int) for reference in references):
        pairs = np.isin(concepts.terms @ [size, 1], terms[:-1] * size + terms[1:])
        wanted += np.where(concepts.is_pair, pairs, np.isin(concepts.terms[:, 0], terms)) / len(references)
    return _Lesson(Features(documents), wanted, references, weight) if wanted.any() else None


def _svm(features: Any, labels: Bools, weights: Floats, strength: float) -> Array:
    from sklearn.svm import LinearSVC

    if labels.all() or not labels.any():
        return np.zeros(features.shape[1] + 1, dtype=np.float32)
    features.indices, features.indptr = sparse.safely_cast_index_arrays(features)
    svm = LinearSVC(C=strength, dual=False, tol=1e-3).fit(features, labels, weights / weights.mean())
    return np.append(svm.coef_, svm.intercept_).astype(np.float32)


def _fit_sentences(model: ExtractorWeights, lessons: list[_Lesson], random: np.random.Generator) -> ExtractorWeights:
    """A sentence is important if it is among those densest in the references' concepts, up to their length."""
    rows, labels, weights = [], [], []
    for features, wanted, references, weight in lessons:
        documents = features.documents
        best = top(_density(documents, wanted), len(documents) // 2)
        best = best[: np.searchsorted(documents.lengths[best].cumsum(), 1.5 * len(references[0])) + 1]
        others = random.permutation(np.setdiff1d(np.arange(len(documents)), best))[:_SENTENCES]
        scaled = documents.lengths[documents.sentence_of] ** -0.5
        words = sparse.csr_array(
            (scaled, features.term_hashes[documents.term], documents.starts), (len(documents), HASHED)
        )
        rows.append(sparse.hstack([sparse.csr_array(features.of_sentences), words], "csr")[np.append(best, others)])
        labels += [True] * len(best) + [False] * len(others)
        weights += [weight / len(part) for part in (best, others) for _ in part]
    fitted = _svm(sparse.vstack(rows, "csr"), np.array(labels), np.array(weights), 0.02)
    return replace(
        model, sentence=np.append(fitted[: -HASHED - 1], fitted[-1]), sentence_terms=fitted[-HASHED - 1 : -1]
    )


def _fit_concepts(model: ExtractorWeights, lessons: list[_Lesson], random: np.random.Generator) -> ExtractorWeights:
    from sklearn.neural_network import MLPClassifier

    rows, terms, labels, sizes = [], [], [], len(lessons) / sum(lesson.weight for lesson in lessons)
    for features, wanted, _, weight in lessons:
        # Sentences' words have been fitted to these very examples, so their part is taken at half its word.
        importance = features.importance(replace(model, sentence_terms=model.sentence_terms / 2))
        drawn = random.integers(len(wanted), size=int(_CONCEPTS * weight * sizes))
        rows.append(features.of_concepts(importance)[drawn])
        terms.append(features.term_hashes[features.documents.concepts.terms[drawn]])
        labels.append(random.random(len(drawn)) < wanted[drawn])
    table, term, label = np.concatenate(rows), np.concatenate(terms), np.concatenate(labels)
    mean, spread = table.mean(axis=0), table.std(axis=0) + 0.1
    network = MLPClassifier(
        (_HIDDEN,), alpha=0.02, batch_size=min(1024, len(table)), learning_rate_init=3e-3, random_state=0
    )
    for _ in range(max(6, 300_000 // len(table))):
        network.partial_fit((table - mean) / spread, label, classes=[False, True])
    hidden = network.coefs_[0] / spread[:, None]
    model = replace(
        model,
        hidden=np.vstack([hidden, network.intercepts_[0] - mean @ hidden]).astype(np.float32),
        output=np.append(network.coefs_[1], network.intercepts_[1]).astype(np.float32),
    )
    expected = logistic(model.concept_odds(table))
    seen, hoped = (np.bincount(term.ravel(), column.repeat(2), HASHED) for column in (label, expected))
    return replace(model, term_bias=np.log((seen + 25) / (hoped + 25)).astype(np.float32))


def _fit_phrases(lessons: list[_Lesson], language: Japanese, progress: Progress) -> Array:
    """A bunsetsu is needed if the reference has one of its content words, or of its dependents'."""
    features, labels = [], []
    for lesson in progress(lessons, "Parsing", len(lessons)):
        documents = lesson.features.documents
        wanted = {term for terms in lesson.references for term in terms if term[0] != " "}
        concept, sentence = documents.incidence
        nearest = documents.sentences[np.bincount(sentence, lesson.wanted[concept]).argmax()]
        (phrases,) = language.cuttable([nearest.text])
        needed = np.bincount(phrases.unit_of, [not wanted.isdisjoint(words) for words in phrases.words]) > 0
        for unit in np.flatnonzero(phrases.parents >= 0):
            needed[phrases.parents[unit]] |= needed[unit]
        features += phrases.features
        labels += needed.tolist()
    starts = offsets_of(list(map(len, features)))
    table = sparse.csr_matrix((np.ones(starts[-1]), np.concatenate(features), starts), (len(features), HASHED))
    return 3 * _svm(table, np.array(labels), np.ones(len(labels)), 0.02)[:-1]
