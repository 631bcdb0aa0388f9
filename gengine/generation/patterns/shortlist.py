"""The patterns worth planning with: those of the style that suit a spec best, and new ones made from them."""

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief
from gengine.generation.constraints import Rules
from gengine.generation.patterns.grafting import grafted
from gengine.generation.patterns.naming import is_a_brand, name_places, with_names
from gengine.generation.patterns.trimming import trimmed
from gengine.lm.english.grammar import NAME, NOUN, POS_OF
from gengine.lm.hypotheses.patterns import Skeletons
from gengine.lm.pack.pack import Style
from gengine.lm.pack.tables import A_NAME, A_NAMES, OPEN
from gengine.runtime.arrays import Array, Bools, Floats, Ints, count_rows, top

# Exact sizes, sounds and places rule out most patterns, so they need a longer list.
_PATTERNS, _PATTERNS_IF_STRICT = 1_500, 10_000
_PATTERNS_PER_LINE = 10
_STOCK, _GRAFTS, _TRIMS = 400, 160, 120
_MOST_ENTRIES, _INVITED, _A_USUAL_READING = 62, 0.7, 0.2


def shortlist(
    brief: Brief, rules: Rules, battery: LineBattery, style: Style, fixed: Bools, swap_gains: Floats
) -> Skeletons:
    """`fixed` words cannot be replaced, and `swap_gains` has what replacing each of the others could gain."""
    patterns, wanted = style.patterns, _wanted(brief)
    if (model := rules.surroundings.model) is not None:
        return Skeletons.of(patterns.take(np.array([model])), np.array([model]))

    def per_line(operation: np.ufunc, values: Array) -> Array:
        return patterns.per_line(operation, values[patterns.word])

    worth = per_line(np.add, np.where(fixed & ~rules.allowed, -np.inf, np.maximum(battery.word_scores, -0.25)))
    worth += 0.5 * per_line(np.maximum, swap_gains) + _room_for_entries(brief, style, wanted)
    worth[(patterns.poem > 0) | ~rules.screen.admits(style)] = -np.inf
    for rule in rules.at_position:
        if rule.position == 1:
            worth += rule.allowed[patterns.word[patterns.starts[:-1]]]
    worth += battery.weight("setting") * brief.goals.setting[patterns.kind] + battery.weight("merit") * patterns.merit
    worth += brief.jitter(np.arange(len(worth))) / 2
    length = np.diff(patterns.starts)
    for size in (rule.size for rule in rules.word_counts):
        worth[(length > size.max) | (length + brief.most_required_words < size.min)] = -np.inf
    for total in rules.totals:
        size = per_line(np.add, total.values.astype(np.int16)) + length * (total.name == "characters")
        words_off = total.size.miss(size) / (total.mean + 1)
        worth -= np.maximum(words_off - 0.5 - len(brief.offered) / 2 - brief.most_required_words / 2, 0)

    is_exact = any(total.is_exact for total in rules.totals)
    strict = is_exact or rules.at_position or rules.anywhere or brief.spec.sounds or len(brief.requirements) > 2
    best = top(worth, max(_PATTERNS_IF_STRICT if strict else _PATTERNS, _PATTERNS_PER_LINE * brief.spec.count))
    own = Skeletons.of(patterns.take(best), best)
    if not battery.weight("graft") or not len(own):
        return own
    # Lines join well only if they are about one thing, as those of a section or of a user's small corpus are.
    rows = np.flatnonzero(
        ((own.section[:_STOCK] > 0) & (count_rows(own.place[:_STOCK] == OPEN) == 0)) | (len(worth) <= _PATTERNS)
    )
    stock = own.take(rows)
    made = [grafted(brief.lexicon, battery.word_scores, stock, worth[best[rows]], wanted, _GRAFTS)]
    leading = own.take(np.arange(min(len(own), _STOCK)))
    if battery.weight("trim"):
        made.append(trimmed(brief.lexicon, leading, worth[best[:_STOCK]], wanted, _TRIMS))
    if any(is_a_brand(entry, brief.lexicon) for entry in (*brief.requirements, *brief.offered)):
        made.append(with_names(brief.lexicon, leading, style.name == "slogan"))
    return Skeletons.stack([own, *made])


def _wanted(brief: Brief) -> Ints:
    """For each word, a bit for each required entry that could take its place unchanged."""
    lexicon = brief.lexicon
    wanted = np.zeros(len(lexicon), dtype=np.int64)
    for bit, requirement in enumerate(brief.requirements):
        words = [word for word in requirement.words if lexicon.content[word]] or requirement.words
        wanted[lexicon.like[words]] |= 1 << bit
    wanted[[A_NAME, A_NAMES]] = 0
    return wanted


def _room_for_entries(brief: Brief, style: Style, wanted: Ints) -> Floats:
    """For each pattern: 1 for each required entry that it has already, and nearly that for each that it invites."""
    patterns, goals, lexicon = style.patterns, brief.goals, brief.lexicon
    invited, by_place = np.zeros_like(wanted), np.zeros(len(patterns.places), dtype=np.int64)
    entries = [*brief.requirements, *filter(None, [brief.topic_word]), *brief.offered][:_MOST_ENTRIES]
    for bit, entry in enumerate(entries):
        for head in (word for option in entry.options for word in option[-1]):
            if POS_OF[lexicon.tag[head]] == NAME:
                by_place[name_places(entry, brief, style)] |= 1 << bit
            elif lexicon.typed[head - lexicon.first_typed].share > _A_USUAL_READING:
                suits = goals.sorts & goals.sorts[head] > 0 if POS_OF[lexicon.tag[head]] == NOUN else True
                invited[(lexicon.tag == lexicon.tag[head]) & suits] |= 1 << bit
    at, lines = style.marked_places
    words, places = patterns.word[at], patterns.place[at]
    bits = np.where(places == OPEN, invited[words], by_place[places] * np.isin(words, [A_NAME, A_NAMES]))
    has = patterns.per_line(np.bitwise_or, wanted[patterns.word])
    invites = np.zeros_like(has)
    np.bitwise_or.at(invites, lines, bits)
    # One place takes one entry, and a place for a name must be filled.
    count = np.minimum(np.bitwise_count(invites & ~has), np.bincount(lines, bits > 0, len(has)))
    unfilled = np.bincount(lines, (bits == 0) & ((places != OPEN) | goals.is_unnamed_ware[words]), len(has))
    return np.bitwise_count(has) + _INVITED * count - unfilled
