"""Chooses the lines that become patterns."""

import numpy as np

from gengine.lm.build.corpus import Corpus
from gengine.lm.build.recipe import Source
from gengine.lm.build.vocabulary import Vocabulary
from gengine.lm.english.grammar import COMMA, DEP, ENDS_SENTENCE, STOP, TAG
from gengine.lm.pack.tables import A_NAME, A_NAMES, RESERVED, USUAL_WORDS, Patterns
from gengine.runtime.arrays import Array, Bools, Ints, best_per_group, expand_runs, mix, noise, offsets_of, top

MIN_WORDS, MAX_WORDS = 2, 40
_LINES_PER_SKELETON = 3
_PAIR_BUCKETS = 1 << 23


def choose_patterns(corpus: Corpus, vocabulary: Vocabulary, sources: list[Source]) -> Patterns:
    words = corpus.words
    content = vocabulary.content[words.lexeme][corpus.word]
    is_name = np.isin(corpus.word, [A_NAME, A_NAMES])
    unwritable = ((corpus.word < len(RESERVED)) & ~is_name) | words.offensive[corpus.word]
    usable = corpus.plain & ~corpus.repeat & (corpus.per_line(unwritable) == 0) & (corpus.per_line(content) > 0)
    usable &= (corpus.length >= MIN_WORDS) & (corpus.length <= MAX_WORDS)
    quality, skeleton = _quality(corpus, content)

    styles = list(dict.fromkeys(source.style for source in sources if source.style))
    lends = usable & (quality > -np.inf) & np.array([source.patterns > 0 for source in sources])[corpus.source]
    chosen, style, kind = [np.zeros(0, dtype=int)], [], [np.zeros(0, dtype=np.uint16)]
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
        kind.append(corpus.kind[lines])
        if source.kindred:
            voice = np.where(lends, _voice(corpus, corpus.source == index), -np.inf)
            kindred = np.sort(top(voice, source.kindred))
            lines = np.append(lines, kindred)
            # They make a section about nothing in particular, so a bank's own lines come first.
            kind.append(np.full(len(kindred), corpus.kind.max() + 1, dtype=np.uint16))
        chosen.append(lines)
        style += [styles.index(source.style)] * len(lines)
    lines = np.concatenate(chosen)

    owner, place = expand_runs(corpus.length[lines])
    at, starts = corpus.starts[lines][owner] + place, offsets_of(corpus.length[lines])
    mark = corpus.mark[at]
    mark[starts[1:] - 1] = np.where(ENDS_SENTENCE[mark[starts[1:] - 1]], mark[starts[1:] - 1], STOP)
    roles = corpus.roles
    return Patterns(
        styles,
        np.array(style, dtype=np.uint8),
        np.concatenate(kind),
        starts.astype(np.int32),
        corpus.word[at],
        mark,
        roles.heads[:, at],
        roles.relations[:, at],
        roles.usage[at],
        corpus.dependency[at],
    )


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


def _voice(corpus: Corpus, in_bank: Bools) -> Array:
    """How much likelier each line's words and word pairs are in a bank than in the rest (Moore and Lewis, 2010)."""
    earlier = np.roll(corpus.word, 1)
    earlier[corpus.starts[:-1]] = 0
    inside, odds = in_bank[corpus.line], np.zeros(len(corpus.word), dtype=np.float32)
    for feature in (corpus.word, (mix(earlier, corpus.word) % np.uint64(_PAIR_BUCKETS)).astype(np.int32)):
        expected = np.bincount(feature) * inside.mean()
        seen = np.bincount(feature[inside], minlength=len(expected))
        odds += np.clip(np.log((seen + 2) / (expected + 2)), -3, 1.5).astype(np.float32)[feature]
    return corpus.per_line(odds) / (corpus.length + 2)
