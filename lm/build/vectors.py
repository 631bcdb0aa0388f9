"""Topic and role vectors."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np
from scipy import sparse

from gengine.errors import InputError
from gengine.lm.build.corpus import Corpus
from gengine.lm.build.embedding import count_pairs, embed, principal_axes, to_bytes
from gengine.lm.build.vocabulary import Vocabulary
from gengine.lm.english.grammar import FUNCTION, NAME
from gengine.lm.english.morphology import Morphology
from gengine.lm.pack.operators import AS_CHILD, AS_HEAD, context_key
from gengine.lm.pack.tables import Vectors
from gengine.runtime.arrays import Floats, unit
from gengine.runtime.parallel import chunked

TOPIC_DIMENSIONS, ROLE_DIMENSIONS = 128, 40
_COUNTED_DIMENSIONS = 200
_TOPIC_CONTEXTS, _ROLE_CONTEXTS = 10_000, 30_000
_DEFINITION_WEIGHT = 2
_ENCODER_WEIGHT = 1.2


def build_vectors(
    corpus: Corpus, vocabulary: Vocabulary, morphology: Morphology, definitions: Iterable[str], encoder: str
) -> Vectors:
    """Lexemes of one lemma share a topic vector, from the lines and definitions that they occur in."""
    lemmas, lemma_of = np.unique(np.array(vocabulary.lemmas, dtype=object), return_inverse=True)
    meaningful = vocabulary.pos != FUNCTION
    meaningful[:2] = False
    lexeme = corpus.words.lexeme[corpus.word]
    kept = vocabulary.content[lexeme] | (meaningful[lexeme] & (vocabulary.pos[lexeme] == NAME))
    lines = count_pairs(corpus.line[kept], lemma_of[lexeme[kept]], (len(corpus.length), len(lemmas)))
    defined = _definition_matrix(definitions, lemmas.tolist(), morphology)
    documents = sparse.vstack([lines, *[defined] * _DEFINITION_WEIGHT], format="csr").sign()
    frequency = lines.sum(axis=0).astype(np.float64)
    contexts = np.argsort(-frequency, kind="stable")[:_TOPIC_CONTEXTS]
    topic = embed(documents.T @ documents[:, contexts], _COUNTED_DIMENSIONS)
    if encoder:
        encoded = _encode(lemmas.tolist(), encoder)
        topic = np.hstack([topic, _ENCODER_WEIGHT * unit(encoded - encoded.mean(axis=0))])
    topic = _principal(topic, np.log1p(frequency), TOPIC_DIMENSIONS)[lemma_of] * meaningful[:, None]
    return Vectors(to_bytes(topic), to_bytes(_role_vectors(corpus, vocabulary)))


def _definition_matrix(definitions: Iterable[str], lemmas: list[str], morphology: Morphology) -> sparse.csr_array:
    ids = {lemma: index for index, lemma in enumerate(lemmas)}

    @cache
    def lemma_id(word: str) -> int:
        return ids.get(word) or next((ids[lemma] for lemma, _ in morphology.readings(word) if lemma in ids), 0)

    rows = [[lemma_id(word) for word in re.findall(r"[a-z][a-z-]{2,}", text.lower())] for text in definitions]
    pairs = np.array([(row, lemma) for row, found in enumerate(rows) for lemma in found if lemma], int).reshape(-1, 2)
    return count_pairs(pairs[:, 0], pairs[:, 1], (len(rows), len(lemmas)))


def _principal(vectors: Floats, weights: Floats, dimensions: int) -> Floats:
    centred = vectors - np.average(vectors, axis=0, weights=weights + 1e-6)
    _, axes = principal_axes((centred * weights[:, None]).T @ centred, dimensions)
    return centred @ np.pad(axes, ((0, 0), (0, dimensions - axes.shape[1])))


def _role_vectors(corpus: Corpus, vocabulary: Vocabulary) -> Floats:
    """From the arcs that a lexeme takes part in. Each part of speech has a space of its own."""
    head, relation, child = corpus.arcs()
    lexeme = np.concatenate([head, child])
    context = np.concatenate([context_key(child, relation, AS_CHILD), context_key(head, relation, AS_HEAD)])
    vectors = np.zeros((len(vocabulary.pos), ROLE_DIMENSIONS))
    for pos in range(NAME):
        members, inside = np.flatnonzero(vocabulary.pos == pos), vocabulary.pos[lexeme] == pos
        if not inside.any():
            continue
        counts = np.bincount(context[inside])
        common = np.argsort(-counts, kind="stable")[: min(_ROLE_CONTEXTS, np.count_nonzero(counts))]
        matrix = count_pairs(lexeme[inside], context[inside], (len(vectors), len(counts)))[members][:, common]
        # The first component only says how common a word is.
        vectors[members] = embed(matrix, ROLE_DIMENSIONS + 1)[:, :-1]
    return vectors


def _encode(lemmas: list[str], name: str) -> Floats:
    try:
        import torch
        from transformers import AutoModel, AutoTokenizer
    except ImportError:
        raise InputError(f'this recipe uses the encoder {name}: pip install ".[neural]"') from None
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    by_length = np.argsort([len(ids) for ids in tokenizer(lemmas)["input_ids"]], kind="stable")
    vectors = np.zeros((len(lemmas), model.config.hidden_size), dtype=np.float32)
    with torch.inference_mode():
        for rows in chunked(by_length.tolist(), 256):
            batch = tokenizer([lemmas[row] for row in rows], padding=True, return_tensors="pt")
            vectors[rows] = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1).numpy()
    return unit(vectors)
