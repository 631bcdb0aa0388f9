"""Which sentences are plain enough for the automaton to learn from."""

import numpy as np

from gengine.lm.build.corpus import Corpus
from gengine.lm.english.grammar import NAME, NOUN, POS_OF, TAG, VERB
from gengine.lm.syntax.roles import Dependencies
from gengine.runtime.arrays import Bools

_SUBORDINATORS = "that if because as while although though since until before after unless whether so once".split()


def misleading_words(corpus: Corpus, tree: Dependencies, content: Bools, asks: Bools) -> Bools:
    """Words that break agreement, or stand in a construction that no function word announces.

    Most of the first are the parser's mistakes. With the second, almost any string of words has some parse.
    """
    tag, pos = corpus.tag, POS_OF[corpus.tag]
    parent, has, is_a, spelled = tree.parent, tree.has, tree.is_a, corpus.spelled
    wh, subject, helper = (tag == TAG["WH"], is_a("nsubj", "nsubj:pass", "expl"), is_a("aux", "aux:pass", "cop"))
    has_subject, marked, ing = has(subject), has(is_a("mark")), tag == TAG["VBG"]
    helped = has(helper | (subject & (tag == TAG["CONTR"])))
    finite = np.isin(tag, [TAG[name] for name in ("VBZ", "VBD", "VBP", "AUX", "CONTR")])
    announced_time = wh & is_a("advmod") & is_a("advcl")[parent]
    singular = ((tag == TAG["NN"]) | spelled("he", "she", "it", "this")) & ~has(is_a("conj"))
    plural = (tag == TAG["NNS"]) | spelled("we", "you", "they")
    wants_singular = (tag == TAG["VBZ"]) | spelled("is", "was", "has", "does", "isn't", "wasn't", "doesn't")
    wants_plural = (tag == TAG["VBP"]) | spelled("are", "were", "am", "don't", "aren't", "weren't")
    tests = (
        wh & ~asks & ~(subject & is_a("acl:relcl")[parent]) & ~announced_time,
        is_a("obj", "ccomp", "xcomp") & (corpus.head > 0) & ~asks,
        subject & (corpus.head < 0) & ~has(is_a("expl"))[parent] & ~asks,
        is_a("acl:relcl") & ~has(subject & wh),
        is_a("ccomp") & ~(marked & has_subject),
        is_a("advcl") & ~(marked | has(announced_time) | (ing & ~has_subject)),
        is_a("advcl") & ~has_subject & ~ing & (tag != TAG["VB"]),
        is_a("acl") & ~marked & ~ing,
        is_a("xcomp") & (pos == VERB) & ~marked & ~ing,
        is_a("conj")
        & (~has(is_a("cc")) | (~has_subject & (tag != tag[parent]) & ((pos != pos[parent]) | (pos == VERB)))),
        is_a("obl", "nmod", "obl:unmarked") & ~has(is_a("case")) & content,
        is_a("case") & (corpus.head < 0),
        is_a("compound") & (has(is_a("compound")) | (corpus.head != 1) | (tag != TAG["NN"])),
        is_a("amod") & ((corpus.head > 2) | (corpus.head < 0)),
        is_a("csubj") | (is_a("iobj") & content),
        has_subject & ~helped & ~finite,
        helped & finite & (pos == VERB),
        has(subject & singular) & (wants_plural | has(helper & wants_plural)),
        has(subject & plural) & (wants_singular | has(helper & wants_singular)),
        (tag == TAG["NNS"]) & has(is_a("det") & spelled("a", "an", "every", "each", "this")) & ~has(spelled("few")),
        is_a("conj") & ~has_subject & (helped | (tag == TAG["AUX"])),
        is_a("mark") & has_subject[parent] & ~spelled(*_SUBORDINATORS),
        is_a("case", "det") & (pos[parent] != NOUN) & (pos[parent] != NAME) & content[parent],
        is_a("obl", "obj", "nmod") & spelled("i", "he", "she", "we", "they"),
        is_a("obj") & has(is_a("case")),
        is_a("obl", "advmod") & (tag == TAG["IN"]),
    )
    return np.logical_or.reduce(tests)
