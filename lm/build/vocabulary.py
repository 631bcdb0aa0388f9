"""Chooses a pack's words and lexemes from the parsed corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from gengine.lm.build.recipe import Source
from gengine.lm.build.shards import Shard
from gengine.lm.english.grammar import FUNCTION, NAME, PARTS_OF_SPEECH, POS_OF, STRUCTURAL, TAG, TAGS
from gengine.lm.english.meanings import CALENDAR
from gengine.lm.english.morphology import Morphology
from gengine.lm.english.phonetics import Pronouncer, ways_for
from gengine.lm.english.printed import fold, parts
from gengine.lm.english.traits import TRAITS, describe
from gengine.lm.pack.operators import FIRST_CLASS
from gengine.lm.pack.store import Store
from gengine.lm.pack.tables import A_NAME, A_NAMES, FIRST_RARE, NAME_LEXEME, RESERVED, Lexemes, Words
from gengine.runtime.arrays import Array, Bools

MAX_WORDS = FIRST_CLASS - 1
"""So that words, lexemes and word classes all fit in 16 bits."""
_WRITABLE = re.compile(r"[^\W_](?:[\w'&.,-]{0,30}[^\W_])?")
_ORDINARY = re.compile(r"(?:[a-zé]{2,}|a|I)(?:-[a-z]+)?(?:'(?:s|t|d|m|re|ve|ll))?")
# A tag that a spelling has less often than this is the tagger's mistake.
_MIN_TAG_SHARE = 0.015
# Past this many different words, the rarer half is forgotten.
_MOST_COUNTED = 800_000

Key = tuple[str, str]
"""A folded spelling and a tag."""


@dataclass(frozen=True)
class Vocabulary:
    words: Words
    lemmas: list[str]
    pos: Array
    content: Bools

    @classmethod
    def of(cls, store: Store) -> "Vocabulary":
        lexemes = store.load(Lexemes)
        return cls(store.load(Words), lexemes.lemma, lexemes.pos, lexemes.content)


def choose_vocabulary(
    shards: list[Shard], sources: list[Source], morphology: Morphology, pronouncer: Pronouncer, offensive: set[str]
) -> Vocabulary:
    spellings, styled = _count_entries(shards, sources)
    counts = {key: variants.total() for key, variants in spellings.items()}
    usual = {key: variants.most_common(1)[0][0] for key, variants in spellings.items()}
    floor = min(6, 1 + sum(counts.values()) // 2_000_000)
    form_counts: Counter[str] = Counter()
    for (form, _), count in counts.items():
        form_counts[form] += count

    def listed(key: Key) -> bool:
        return morphology.is_lemma(usual[key][1], PARTS_OF_SPEECH[POS_OF[TAG[key[1]]]])

    def priority(key: Key) -> float:
        if key in styled:
            return np.inf
        if counts[key] < _MIN_TAG_SHARE * form_counts[key[0]] or counts[key] * 2 < floor:
            return 0
        return counts[key] * (0.15 if key[1].startswith("NNP") else 2 if listed(key) else 0.6)

    ranked = sorted((-priority(key), key) for key in counts if _WRITABLE.fullmatch(key[0]))
    keys = sorted(key for rank, key in ranked[: MAX_WORDS - len(RESERVED)] if -rank >= floor)

    lexeme_ids = {("", FUNCTION): 0, ("<name>", NAME): NAME_LEXEME}
    first_of_form = {form: at for at, (form, _) in reversed(list(enumerate(keys, len(RESERVED))))}
    banned = set(chain.from_iterable(morphology.family(word) for word in offensive if " " not in word))
    rows = [
        (word, _reserved_tag(at), NAME_LEXEME if at in (A_NAME, A_NAMES) else 0, at, 0, False, False)
        for at, word in enumerate(RESERVED)
    ]
    for key in keys:
        (form, tag), (text, lemma) = key, usual[key]
        pos = int(POS_OF[TAG[tag]])
        is_name = pos == NAME and form not in CALENDAR
        offends = not banned.isdisjoint([form, *parts(form)])
        trusted = key in styled or (counts[key] >= 40 * floor if pos == FUNCTION else listed(key))
        rows.append((
            text,
            TAG[tag],
            lexeme_ids.setdefault((lemma, pos), len(lexeme_ids)),
            (A_NAMES if tag == "NNP$" else A_NAME) if is_name else first_of_form[form],
            counts[key],
            trusted and not offends and pos != NAME and bool(_ORDINARY.fullmatch(text)),
            offends,
        ))  # fmt: skip

    texts, tags, lexemes, tokens, totals, proposable, offensives = zip(*rows, strict=True)
    words = Words(
        list(texts),
        np.array(tags, dtype=np.uint8),
        np.array(lexemes, dtype=np.uint16),
        np.array(tokens, dtype=np.uint16),
        np.array(totals, dtype=np.float32),
        np.array(proposable),
        np.array(offensives),
        traits_of(texts, tags, pronouncer),
        sorted(offensive),
    )
    content = np.array([pos < NAME and lemma not in STRUCTURAL for lemma, pos in lexeme_ids])
    pos_column = np.array([pos for _, pos in lexeme_ids], dtype=np.uint8)
    return Vocabulary(words, [lemma for lemma, _ in lexeme_ids], pos_column, content)


def traits_of(texts: Sequence[str], tags: Sequence[int], pronouncer: Pronouncer) -> Array:
    traits = np.zeros(len(texts), dtype=TRAITS)
    for word in range(len(RESERVED), len(texts)):
        ways = pronouncer.pronounce(texts[word])
        traits[word] = describe(texts[word], ways[ways_for(texts[word], ways, TAGS[tags[word]])[0]])
    return traits


def _reserved_tag(word: int) -> int:
    if word >= FIRST_RARE:
        return word - FIRST_RARE
    return {A_NAME: TAG["NNP"], A_NAMES: TAG["NNP$"]}.get(word, TAG["X"])


def _count_entries(shards: list[Shard], sources: list[Source]) -> tuple[dict[Key, Counter[tuple[str, str]]], set[Key]]:
    """Counts of each key's (spelling, lemma), and the keys of sources whose every line is a pattern."""
    spellings: defaultdict[Key, Counter[tuple[str, str]]] = defaultdict(Counter)
    styled: set[Key] = set()
    for shard in shards:
        trees, source = shard.trees(), sources[shard.source]
        for entry, count in zip(trees.entries, np.bincount(trees.entry).tolist(), strict=True):
            text, tag, lemma = entry.split(" ")
            spellings[fold(text), tag][text, lemma] += count * source.weight
            if source.style and not source.patterns:
                styled.add((fold(text), tag))
        if len(spellings) > _MOST_COUNTED:
            for key in sorted(spellings, key=lambda key: spellings[key].total())[: _MOST_COUNTED // 2]:
                del spellings[key]
    return spellings, styled
