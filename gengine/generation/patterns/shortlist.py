"""The patterns worth planning with: those of the style that suit a spec best, and new ones made from them."""

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief
from gengine.generation.constraints import Rules
from gengine.generation.patterns.grafting import grafted
from gengine.generation.patterns.naming import with_names
from gengine.lm.english.grammar import TAG
from gengine.lm.hypotheses.patterns import Skeletons
from gengine.lm.pack.pack import Style
from gengine.runtime.arrays import Array, Bools, Floats, Ints, top

# Exact sizes, sounds and places rule out most patterns, so they need a longer list.
_PATTERNS, _PATTERNS_IF_STRICT = 1_000, 14_000
_PATTERNS_PER_LINE = 10
_STOCK, _GRAFTS = 400, 160


def shortlist(
    brief: Brief, rules: Rules, battery: LineBattery, style: Style, fixed: Bools, swap_gains: Floats
) -> Skeletons:
    """`fixed` words cannot be replaced, and `swap_gains` has what replacing each of the others could gain."""
    patterns, wanted = style.patterns, _wanted(brief)

    def per_line(operation: np.ufunc, values: Array) -> Array:
        return operation.reduceat(values[patterns.word], patterns.starts[:-1])

    worth = per_line(np.add, np.where(fixed & ~rules.allowed, -np.inf, np.maximum(battery.word_scores, -0.25)))
    worth += 0.5 * per_line(np.maximum, swap_gains) + np.bitwise_count(per_line(np.bitwise_or, wanted))
    worth += battery.weight("setting") * brief.goals.setting[patterns.kind]
    worth += brief.jitter(np.arange(len(worth))) / 2
    length = np.diff(patterns.starts)
    for size in (rule.size for rule in rules.word_counts):
        worth[(length > size.max) | (length + brief.most_required_words < size.min)] = -np.inf

    strict = rules.totals or rules.at_position or rules.anywhere or brief.spec.sounds or len(brief.requirements) > 2
    best = top(worth, max(_PATTERNS_IF_STRICT if strict else _PATTERNS, _PATTERNS_PER_LINE * brief.spec.count))
    own = Skeletons.of(patterns.take(best), best)
    if not battery.weight("graft") or not len(own):
        return own
    # PatternLines join well only if they are about one thing, as those of a section or of a user's small corpus are.
    rows = np.flatnonzero((own.section[:_STOCK] > 0) | (len(worth) <= _PATTERNS))
    stock = own.take(rows)
    made = [grafted(brief.lexicon, battery.word_scores, stock, worth[best[rows]], wanted, _GRAFTS)]
    if (brief.lexicon.tag[brief.goals.required > 0] == TAG["NNP"]).any():
        made.append(with_names(brief.lexicon, stock))
    return Skeletons.stack([own, *made])


def _wanted(brief: Brief) -> Ints:
    """For each word, a bit for each required entry that could take its place unchanged."""
    lexicon = brief.lexicon
    wanted = np.zeros(len(lexicon), dtype=np.int64)
    for bit, requirement in enumerate(brief.requirements):
        words = [word for word in requirement.words if lexicon.content[word]] or requirement.words
        wanted[lexicon.like[words]] |= 1 << bit
    return wanted
