"""The `everyday` standard: the treebank's fine words (图书|馆), joined where the dictionary knows the whole well."""

import numpy as np

from gengine.lm.chinese.lexicon import FREQUENCY_STEP, GOES_ON, TAG_NAMES, extended, facts_of, frequency_of, tag_of
from gengine.lm.chinese.symbols import CUT, SMALL_NUMBER, YEAR, code_points
from gengine.lm.chinese.words import dictionary_score
from gengine.runtime.arrays import Array, Bools
from gengine.runtime.jit import inlined, kernel

STANDARDS = ("everyday", "ud")
_DATE_SIGNS, _RULES = "年月日时", "—…"
_NAMES = tuple(TAG_NAMES.index(tag) for tag in ("nr", "nrt", "ns"))
_NUMERAL = TAG_NAMES.index("m")


def joining_signs(alphabet: Array) -> Array:
    return alphabet[code_points(_DATE_SIGNS + _RULES)]


@inlined
def _is_familiar(facts: int, length: int, suffixed: bool) -> bool:
    """The limits, in ln of jieba's frequency, were chosen on the PKU and MSR training files."""
    if tag_of(facts) == _NUMERAL:
        least = 7.0
    elif length == 2:
        least = 5.5
    elif length == 3:
        least = 0.4 if suffixed else 2.0 if tag_of(facts) in _NAMES else 4.0
    else:
        least = 2.5 if length == 4 else 5.0
    return frequency_of(facts) * FREQUENCY_STEP >= least


@inlined
def _gain(lexicon: Array, symbols: Array, cuts: Bools, start: int, end: int) -> float:
    """What the dictionary scorer gains if these words become one."""
    gain = dictionary_score(symbols, lexicon, start, end)
    for at in range(start + 1, end + 1):
        if cuts[at]:
            gain, start = gain - dictionary_score(symbols, lexicon, start, at), at
    return gain


@kernel
def join_everyday(lexicon: Array, signs: Array, symbols: Array, fixed: Array, cuts: Bools) -> None:
    """Of two joins that overlap, the one that gains more wins."""
    first = last = 0
    for start in range(1, len(symbols) - 1):
        if not cuts[start]:
            continue
        if start >= last:
            cuts[first + 1 : last] = False
            first = last = start
        key, parts, longest = extended(np.uint64(0), symbols[start]), 1, 0
        for end in range(start + 2, len(symbols)):
            if fixed[end - 1] == CUT:
                break
            key, parts = extended(key, symbols[end - 1]), parts + cuts[end - 1]
            facts = facts_of(lexicon, key)
            if parts > 1 and cuts[end] and _is_familiar(facts, end - start, parts == 2 and cuts[end - 1]):
                longest = end
            if not facts & GOES_ON:
                break
        if cuts[start + 1] and cuts[start + 2] and fixed[start + 1] != CUT:
            here, following = symbols[start], symbols[start + 1]
            dated = following == signs[0] if here == YEAR else here == SMALL_NUMBER and following in signs[1:4]
            if dated or (here == following and here in signs[4:]):
                longest = start + 2
        if longest > last and (
            start == last or _gain(lexicon, symbols, cuts, start, longest) > _gain(lexicon, symbols, cuts, first, last)
        ):
            first, last = start, longest
    cuts[first + 1 : last] = False
