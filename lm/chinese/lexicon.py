"""A set of words as a hash table of their prefixes, so that all matches at a place come from one walk.

An entry is a fingerprint above the word's facts. With 32 bits, about one look-up in 150,000 finds a word that is not
there, which a model can bear. Users' own words have 64 bits. A key may lie in either of two pairs of slots (cuckoo
hashing), so a look-up has no branch for the processor to guess.
"""

import numpy as np

from gengine.runtime.arrays import Array
from gengine.runtime.jit import inlined, kernel

# The facts: whether a longer word starts so, jieba's frequency and tag, and how the training text cuts the string.
GOES_ON, FREQUENCY_SHIFT, TAG_SHIFT, USE_SHIFT, FACT_BITS = 1, 1, 6, 10, 12
FREQUENCIES, TAGS, USES = 32, 16, 4
UNSEEN, SPLIT, MIXED, WHOLE = range(USES)
TAG_NAMES = ("", "n", "nr", "nrt", "ns", "nt", "nz", "v", "a", "d", "m", "t", "i", "l", "j", "r")
FREQUENCY_STEP = 0.45
"""A frequency is kept as its natural log, in steps of this size."""
MAX_LOAD = 0.85
_MAX_MOVES = 2_000
_FACTS = (1 << FACT_BITS) - 1


@inlined
def extended(key: np.uint64, symbol: int) -> np.uint64:
    """The key of a string with one more symbol. The empty string's is 0."""
    key = (key + np.uint64(symbol) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return key ^ (key >> np.uint64(29))


@inlined
def pair_key(first: int, second: int) -> np.uint64:
    return extended(extended(np.uint64(0), first), second)


@inlined
def key_of(symbols: Array, start: int, end: int) -> np.uint64:
    key = np.uint64(0)
    for at in range(start, end):
        key = extended(key, symbols[at])
    return key


@inlined
def _fingerprint(table: Array, key: np.uint64) -> np.uint64:
    return (key << np.uint64(64 - 8 * table.itemsize) >> np.uint64(64 + FACT_BITS - 8 * table.itemsize)) | np.uint64(1)


@inlined
def _home(table: Array, key: np.uint64) -> np.uint64:
    return ((key >> np.uint64(32)) * np.uint64(len(table) // 2) >> np.uint64(32)) * np.uint64(2)


@inlined
def _other_home(table: Array, home: np.uint64, fingerprint: np.uint64) -> np.uint64:
    """The same step leads back, so an entry can move without its key."""
    mirror = _home(table, fingerprint * np.uint64(0x9E3779B97F4A7C15))
    return mirror - home + np.uint64(len(table) // 2 * 2 * (mirror < home))


@inlined
def slot_of(table: Array, key: np.uint64) -> np.uint64:
    """Where a key is, or else the last slot, which is always empty."""
    wanted, home = _fingerprint(table, key), _home(table, key)
    other, found = _other_home(table, home, wanted), np.uint64(len(table) - 1)
    for slot in (home, home + np.uint64(1), other, other + np.uint64(1)):
        found = slot if np.uint64(table[slot]) >> np.uint64(FACT_BITS) == wanted else found
    return found


@inlined
def facts_of(table: Array, key: np.uint64) -> int:
    """Over GOES_ON for a word; 0 for a string that no word starts with."""
    return facts_at(table, slot_of(table, key))


def new_table(entries: int, dtype: type) -> Array:
    return np.zeros(int(entries / MAX_LOAD) // 2 * 2 + 65, dtype=dtype)


@inlined
def _put(table: Array, key: np.uint64, facts: int) -> None:
    slot = slot_of(table, key)
    entry, home = _fingerprint(table, key) << np.uint64(FACT_BITS) | np.uint64(facts), _home(table, key)
    if table[slot]:
        table[slot] = entry
        return
    for _ in range(_MAX_MOVES):
        key = extended(key, 0)
        slot = home + (
            key >> np.uint64(63) if table[home] and table[home + np.uint64(1)] else np.uint64(table[home] > 0)
        )
        entry, table[slot] = np.uint64(table[slot]), entry
        if not entry:
            return
        home = _other_home(table, home, entry >> np.uint64(FACT_BITS))
    raise OverflowError("the lexicon is full")


@inlined
def frequency_of(facts: int) -> int:
    return facts >> FREQUENCY_SHIFT & FREQUENCIES - 1


@inlined
def tag_of(facts: int) -> int:
    return facts >> TAG_SHIFT & TAGS - 1


@kernel
def insert(table: Array, symbols: Array, starts: Array, ends: Array, facts: Array, mask: int) -> int:
    """Add words, setting the bits of their facts that are under `mask`. Returns how many slots that filled."""
    filled = 0
    for word in range(len(starts)):
        key = np.uint64(0)
        for at in range(starts[word], ends[word]):
            key = extended(key, symbols[at])
            old = facts_of(table, key)
            filled += table[slot_of(table, key)] == 0
            _put(table, key, old | GOES_ON if at + 1 < ends[word] else old & ~mask | facts[word])
    return filled


@kernel
def insert_pairs(table: Array, firsts: Array, seconds: Array) -> None:
    """Give each pair of symbols a slot, without one for its first symbol."""
    for at in range(len(firsts)):
        _put(table, pair_key(firsts[at], seconds[at]), 0)


@kernel
def find_matches(table: Array, symbols: Array, shortest: int, longest: int) -> Array:
    """Rows of the start, end and slot of each word of these lengths in a text. All walks advance together."""
    size = len(symbols)
    keys, starts = np.zeros(size, np.uint64), np.arange(size)
    found, count, walks = np.empty((size + 1, 3), np.int32), 0, size
    for length in range(1, longest + 1):
        if count + walks >= len(found):
            found = np.concatenate((found, found))
        going = 0
        for walk in range(walks):
            start = starts[walk]
            key, facts = extended(keys[walk], symbols[start + length - 1]), GOES_ON
            if length >= shortest:
                slot = slot_of(table, key)
                facts = facts_at(table, slot)
                found[count, 0], found[count, 1], found[count, 2] = start, start + length, slot
                count += facts > GOES_ON
            keys[going], starts[going] = key, start
            going += facts & GOES_ON & (start + length < size)
        if not (walks := going):
            break
    return found[:count]


def all_matches(table: Array, symbols: Array) -> Array:
    return find_matches(table, symbols, 1, len(symbols))


@inlined
def facts_at(table: Array, slot: int | np.uint64) -> int:
    return np.int64(table[slot]) & _FACTS  # type: ignore[return-value]
