"""Reads the syntactic automaton off the parsed corpus."""

import numpy as np

from gengine.lm.build.corpus import Corpus
from gengine.lm.build.patterns import whole_sentences
from gengine.lm.build.plain_syntax import misleading_words
from gengine.lm.build.vocabulary import Vocabulary
from gengine.lm.english.grammar import COMMA, ENDS_SENTENCE, NAME, POS_OF, PREPOSITIONS, QUESTION, TAG
from gengine.lm.pack.automaton import ANYWHERE, BETWEEN_SENTENCES, FIRST_WORD_SYMBOL, SYMBOL_BITS, Automaton
from gengine.lm.syntax.roles import Dependencies
from gengine.runtime.arrays import Array, Bools, Ints, best_per_group, mix, run_starts
from gengine.runtime.jit import kernel

_MAX_DEPTH = 4
_MAX_STATES = 1 << 32 - SYMBOL_BITS
# Rare edges are mostly the parser's mistakes.
_WORDS_PER_SIGHTING = 5_000_000
_EDGES_FROM_ANYWHERE = 12

# What a word tells its head to come, as (bits that it replaces, bits that it sets).
_SUBJECT, _AUXILIARY, _MARKER, _DETERMINER = 0x7, 0x38, 0xC0, 0x300
_SINGULAR, _PLURAL, _FIRST_PERSON, _AGREED = 1, 2, 3, 4
_BASE, _PERFECT, _PROGRESSIVE, _PASSIVE, _COPULA, _ANY_BE = (kind << 3 for kind in range(1, 7))
_CASE, _CONJUNCTION, _FRONTED_OBJECT, _EXPLETIVE = 0x400, 0x800, 0x1000, 0x2000
_COMPLEMENTS = ("obj", "iobj", "xcomp", "ccomp", "compound:prt", "fixed", "nsubj")


def build_automaton(corpus: Corpus, vocabulary: Vocabulary) -> Automaton:
    words, tag = corpus.words, corpus.tag
    inner_marks = corpus.per_line(corpus.mark > COMMA)
    sound = whole_sentences(corpus, words.proposable[corpus.word] | (POS_OF[tag] == NAME)) & (inner_marks == 1)
    tree = Dependencies(corpus.head, corpus.dependency)
    asks = (corpus.mark[corpus.starts[1:] - 1] == QUESTION)[corpus.line]
    is_content = (vocabulary.content[words.lexeme] | (POS_OF[words.tag] == NAME))[corpus.word]
    sound &= corpus.per_line(misleading_words(corpus, tree, is_content, asks)) == 0
    # A subject's `and` is owed from the start, or `the dog` could take a plural verb.
    joins_subject = tree.is_a("conj") & tree.is_a("nsubj")[tree.parent]
    replaces, sets = _signals(corpus, tree, tree.parent[joins_subject])
    label = np.where(tree.is_a("conj"), 64 + tag, corpus.dependency)
    label[tree.is_a("root") & asks] = 63
    tense = np.select([asks, tag == TAG["VBZ"], tag == TAG["VBD"]], [3, 2, 1]).astype(np.uint8)
    owed = (tree.is_a(*_COMPLEMENTS) | joins_subject) & (corpus.head < 0)
    after = _states(corpus.starts, sound, corpus.head, label, owed, replaces, sets, tense)
    at = np.flatnonzero(sound[corpus.line])
    after = np.where(ENDS_SENTENCE[corpus.mark[at]], 0, mix(after[at], tag[at], corpus.mark[at]))

    floor = 1 + len(tag) // _WORDS_PER_SIGHTING
    hashes, target, counts = np.unique(after, return_inverse=True, return_counts=True)
    kept = best_per_group(np.zeros(len(counts)), np.where(hashes == 0, np.inf, counts), _MAX_STATES - 1)
    kept = kept[counts[kept] >= floor]
    number = np.full(len(hashes), -1)
    number[kept] = np.append(BETWEEN_SENTENCES, np.arange(2, len(kept) + 1))[: len(kept)]
    target = number[target]
    state = np.roll(target, 1)

    content = is_content[at]
    edge = (
        target << 16
        | corpus.mark[at].astype(int) << 12
        | corpus.dependency[at].astype(int) << 4
        | corpus.roles.usage[at]
    )
    known = (state >= 0) & (target >= 0)
    by_word = (state << SYMBOL_BITS | FIRST_WORD_SYMBOL + corpus.word[at].astype(int))[known & ~content]
    by_tag = (state << SYMBOL_BITS | tag[at])[known]
    anywhere = ANYWHERE << SYMBOL_BITS | tag[at][known].astype(int)
    keys = np.concatenate([by_word, by_tag, anywhere]).astype(np.uint64)
    values = np.concatenate([edge[known & ~content], edge[known], edge[known]]).astype(np.uint64)
    edges, counts = np.unique(keys << np.uint64(32) | values, return_counts=True)
    key = (edges >> np.uint64(32)).astype(np.int64)
    visits = np.bincount(state[known], minlength=2)
    visits[ANYWHERE] = known.sum()
    limit = np.where(key >> SYMBOL_BITS == ANYWHERE, _EDGES_FROM_ANYWHERE, len(key))
    kept = np.sort(best_per_group(key << 1 | ENDS_SENTENCE[edges >> np.uint64(12) & np.uint64(15)], counts, limit))
    kept = kept[counts[kept] >= floor]
    run = np.cumsum(run_starts(key)) - 1
    choice = np.log10(counts / np.bincount(run, counts)[run])
    edges = edges[kept]
    return Automaton(
        key[kept].astype(np.uint32),
        (edges >> np.uint64(16)).astype(np.uint16),
        (edges >> np.uint64(12) & np.uint64(15)).astype(np.uint8),
        (edges >> np.uint64(4)).astype(np.uint8),
        (edges & np.uint64(15)).astype(np.uint8),
        (counts[kept] / visits[key[kept] >> SYMBOL_BITS]).astype(np.float32),
        choice[kept].astype(np.float16),
    )


def _signals(corpus: Corpus, tree: Dependencies, joined_subjects: Ints) -> tuple[Array, Array]:
    texts = [text.lower() for text in corpus.words.text]
    spelled = corpus.spelled

    def ending(*suffixes: str) -> Bools:
        return np.array([text.endswith(suffixes) for text in texts])[corpus.word] & (corpus.tag == TAG["CONTR"])

    subject, aux, det = tree.is_a("nsubj", "nsubj:pass", "csubj"), tree.is_a("aux"), tree.is_a("det")
    plural = (corpus.tag == TAG["NNS"]) | spelled("we", "you", "they", "these", "those", "many", "both")
    plural[joined_subjects] = True
    clause = _SUBJECT | _AUXILIARY
    # A later rule overrides an earlier one.
    rules = [
        (subject, _SUBJECT, _SINGULAR),
        (subject & plural, _SUBJECT, _PLURAL),
        (subject & spelled("i"), _SUBJECT, _FIRST_PERSON),
        (subject & ending("'s", "'m", "'re"), clause, _AGREED | _ANY_BE),
        (subject & ending("'ll", "'d"), clause, _AGREED | _BASE),
        (subject & ending("'ve"), clause, _AGREED | _PERFECT),
        (aux, _AUXILIARY, _BASE),
        (aux & spelled("has", "have", "had", "hasn't", "haven't", "hadn't", "having"), _AUXILIARY, _PERFECT),
        (
            aux & spelled("am", "is", "are", "was", "were", "be", "been", "isn't", "aren't", "wasn't"),
            _AUXILIARY,
            _PROGRESSIVE,
        ),
        (tree.is_a("aux:pass"), _AUXILIARY, _PASSIVE),
        (tree.is_a("cop"), _AUXILIARY, _COPULA),
        (tree.is_a("mark"), _MARKER, 0x40),
        (tree.is_a("mark") & spelled(*PREPOSITIONS), _MARKER, 0x80),
        (tree.is_a("mark") & (corpus.tag == TAG["TO"]), _MARKER, 0xC0),
        (det | tree.is_a("nmod:poss"), _DETERMINER, 0x100),
        (det & spelled("a", "an", "every", "each", "another", "this", "that"), _DETERMINER, 0x200),
        ((det & plural) | (tree.is_a("nummod") & ~spelled("one")), _DETERMINER, 0x300),
        (tree.is_a("amod") & spelled("few", "many", "several"), _DETERMINER, 0x300),
        (tree.is_a("case"), 0, _CASE),
        (tree.is_a("cc"), 0, _CONJUNCTION),
        (tree.is_a("obj"), 0, _FRONTED_OBJECT),
        (tree.is_a("expl"), 0, _EXPLETIVE),
    ]
    replaces, sets = np.zeros((2, len(corpus.word)), dtype=np.int16)
    for applies, replaced, value in rules:
        replaces[applies], sets[applies] = replaced, value
    return replaces, sets


@kernel
def _states(
    starts: Array, sound: Array, head: Array, label: Array, owed: Array, replaces: Array, sets: Array, tense: Array
) -> Array:
    """After each word, a hash of the heads to come and what each has been told, and of the main verb's tense."""
    states = np.zeros(len(head), dtype=np.int64)
    for line in np.flatnonzero(sound):
        start, end = starts[line], starts[line + 1]
        told = np.full(end - start, -1)
        main = 0
        for at in range(start, end):
            if head[at] > 0:
                signal = max(told[at - start + head[at]], 0) & ~replaces[at] | sets[at]
                # Once an auxiliary has agreed with the subject, its number no longer matters.
                told[at - start + head[at]] = (
                    signal & ~_SUBJECT | _AGREED if signal & _SUBJECT and signal & _AUXILIARY else signal
                )
            elif head[at] == 0:
                main = 1 + tense[at]
            state, depth = main, 0
            for later in range(at + 1, end):
                promised = head[later] == 0 or (owed[later] and later + head[later] <= at)
                if promised or told[later - start] >= 0:
                    state = state * 0x2545F4914F6CDD1D + (int(label[later]) << 16) + max(told[later - start], 0)
                    depth += 1
            # A state too deep gets a hash of its own, and so is pruned as rare.
            states[at] = state if depth <= _MAX_DEPTH else -at
    return states
