"""Chooses the lines that become patterns."""

import numpy as np

from gengine.lm.build.corpus import Corpus, corpus_of
from gengine.lm.build.recipe import Source
from gengine.lm.build.shards import Shard
from gengine.lm.build.sources import Line
from gengine.lm.build.vocabulary import Vocabulary
from gengine.lm.english.grammar import COMMA, DEP, ENDS_SENTENCE, STOP, TAG
from gengine.lm.english.printed import PLACEHOLDER, fold
from gengine.lm.pack.tables import (
    A_NAME,
    A_NAMES,
    PLACES,
    RESERVED,
    USUAL_WORDS,
    KnownLines,
    Patterns,
    Words,
    spelling_hashes,
)
from gengine.runtime.arrays import Array, Bools, Ints, best_per_group, expand_runs, mix, noise, offsets_of, top

MIN_WORDS, MAX_WORDS = 2, 40
_LINES_PER_SKELETON = 3
_MOST_PLACES = 256


def choose_patterns(shards: list[Shard], vocabulary: Vocabulary, sources: list[Source]) -> Patterns:
    words, shards = vocabulary.words, [shard for shard in shards if sources[shard.source].style]
    corpus = corpus_of(words, ((shard.trees(), shard.source, shard.sections, 1) for shard in shards))
    places, place = _places(shards)
    marked = [line for shard in shards for line in shard.bank_lines or [Line("")] * shard.lines]
    poem = _numbered([line.poem for line in marked])
    merit = np.array([{"+": 1, "-": -1}.get(line.merit, 0) for line in marked], dtype=np.int8)
    content = vocabulary.content[words.lexeme][corpus.word]
    is_name = np.isin(corpus.word, [A_NAME, A_NAMES])
    unwritable = ((corpus.word < len(RESERVED)) & ~is_name) | words.offensive[corpus.word]
    usable = corpus.plain & (corpus.per_line(unwritable) == 0) & (corpus.length <= MAX_WORDS)
    usable &= ((corpus.length >= MIN_WORDS) & (corpus.per_line(content | is_name) > 0)) | (poem > 0)
    # In a bank, a name that is no placeholder is only a word that the pack lacks.
    is_banked = np.array([source.layout == "bank" for source in sources])[corpus.source]
    usable &= ~is_banked | (corpus.per_line(is_name & (place < len(PLACES))) == 0)
    # A poem goes whole or not at all.
    usable &= ~np.isin(poem, poem[~usable & (poem > 0)])
    quality, skeleton = _quality(corpus, content)

    styles = list(dict.fromkeys(source.style for source in sources if source.style))
    chosen, style = [np.zeros(0, dtype=int)], []
    for index, source in enumerate(sources):
        if not source.style:
            continue
        lines = np.flatnonzero(usable & (corpus.source == index))
        if source.patterns:
            lines = lines[best_per_group(skeleton[lines], quality[lines], _LINES_PER_SKELETON)]
            lines = lines[quality[lines] > -np.inf]
            is_long = corpus.length[lines] > USUAL_WORDS
            short, long = lines[~is_long], lines[is_long]
            long = long[best_per_group(corpus.length[long], quality[long], source.long_patterns)]
            lines = np.union1d(short[top(quality[short], source.patterns)], long)
        chosen.append(lines)
        style += [styles.index(source.style)] * len(lines)
    lines = np.concatenate(chosen)

    owner, column = expand_runs(corpus.length[lines])
    at, starts = corpus.starts[lines][owner] + column, offsets_of(corpus.length[lines])
    mark, last = corpus.mark[at], starts[1:] - 1
    mark[last] = np.where(ENDS_SENTENCE[mark[last]] | (poem[lines] > 0), mark[last], STOP)
    sections = dict.fromkeys(["", *(section for shard in shards for section in shard.sections)])
    roles = corpus.roles
    return Patterns(
        styles,
        np.array(style, dtype=np.uint8),
        corpus.kind[lines],
        starts.astype(np.int32),
        corpus.word[at],
        mark,
        roles.heads[:, at],
        roles.relations[:, at],
        roles.usage[at],
        corpus.dependency[at],
        place[at],
        places,
        poem[lines],
        merit[lines],
        [section.partition("\t")[2] for section in sections],
    )


def _numbered(names: list[str]) -> Array:
    numbers = {"": 0}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.uint16)


def _places(shards: list[Shard]) -> tuple[list[str], Array]:
    """The kinds of place, and each word's. Past the most that a byte can number, a placeholder takes any name."""
    kinds, parts = {kind: at for at, kind in enumerate(PLACES)}, []
    for shard in shards:
        trees = shard.trees()
        found = [PLACEHOLDER.match(entry) for entry in trees.entries]
        numbers = np.array([kinds.setdefault(fold(name[0]), len(kinds)) if name else 0 for name in found])
        place = np.where(numbers < _MOST_PLACES, numbers, 0)[trees.entry]
        if marked := "".join(line.places for line in shard.bank_lines):
            place = np.where(place, place, np.array(list(marked), dtype=int))
        parts.append(place)
    return list(kinds)[:_MOST_PLACES], np.concatenate(parts).astype(np.uint8)


def with_known_patterns(known: KnownLines, patterns: Patterns, words: Words) -> KnownLines:
    """A bank that is not counted must not be copied either."""
    columns = expand_runs(np.diff(patterns.starts))[1]
    hashes = patterns.per_line(np.add, spelling_hashes(words.traits["spelling"][patterns.word], columns))
    bits = known.bits.copy()
    KnownLines.add(bits, hashes)
    return KnownLines(bits)


def whole_sentences(corpus: Corpus, ordinary: Bools) -> Bools:
    """Single sentences with a subject or a command, only `ordinary` words, and no arc that hints at a bad parse."""
    doubtful = [DEP[name] for name in ("dep", "appos", "parataxis", "flat", "vocative", "discourse")]
    odd = corpus.per_line(~ordinary | np.isin(corpus.dependency, doubtful) | (corpus.tag == TAG["UH"]))
    root = corpus.dependency == DEP["root"]
    subjects = np.flatnonzero(np.isin(corpus.dependency, [DEP[name] for name in ("nsubj", "nsubj:pass", "expl")]))
    says = root & (corpus.tag == TAG["VB"])
    says[subjects + corpus.head[subjects]] = True
    closed = ENDS_SENTENCE[corpus.mark[corpus.starts[1:] - 1]]
    return corpus.plain & closed & (odd == 0) & (corpus.per_line(root) == 1) & (corpus.per_line(says & root) == 1)


def _quality(corpus: Corpus, content: Bools) -> tuple[Array, Ints]:
    """Whole sentences of common words are best, in a shape common enough that the parse can be trusted."""
    words, place = corpus.words, expand_runs(corpus.length)[1]
    shape = np.where(content, corpus.tag, corpus.word.astype(np.int32) + 256)
    _, skeleton, counts = np.unique(
        corpus.per_line(mix(shape, corpus.mark, place)), return_inverse=True, return_counts=True
    )
    slots = corpus.per_line(content)
    sound = whole_sentences(corpus, words.proposable[corpus.word]) & (slots >= 2) & (corpus.length >= 3)
    sound &= corpus.per_line(corpus.mark > COMMA) == 1
    rarest = np.minimum.reduceat(np.log1p(words.count)[corpus.word], corpus.starts[:-1])
    quality = 0.3 * np.log(np.minimum(counts[skeleton], 8)) + 0.15 * np.minimum(slots, 5) + 0.1 * np.minimum(rarest, 6)
    return np.where(sound, quality + noise(np.arange(len(sound))), -np.inf), skeleton
