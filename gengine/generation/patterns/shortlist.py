"""The patterns worth planning with: those of the style that suit a spec best, and new ones made from them."""

import numpy as np

from gengine.generation.patterns.grafting import grafted
from gengine.generation.patterns.naming import with_names
from gengine.generation.request import Request
from gengine.lm.english.grammar import TAG
from gengine.lm.hypotheses.lines import Skeletons
from gengine.lm.pack.pack import Style
from gengine.runtime.arrays import Array, Bools, Floats, Ints, top

# Exact sizes, sounds and places rule out most patterns, so they need a longer list.
_PATTERNS, _PATTERNS_IF_STRICT = 1_000, 14_000
_PATTERNS_PER_LINE = 10
_STOCK, _GRAFTS = 400, 160


def shortlist(request: Request, style: Style, fixed: Bools, upside: Floats) -> Skeletons:
    """`fixed` are the words that cannot be replaced, and `upside` is what replacing each of the others could gain."""
    patterns, rules = style.patterns, request.rules
    wanted = _wanted(request)

    def per_line(operation: np.ufunc, values: Array) -> Array:
        return operation.reduceat(values[patterns.word], patterns.starts[:-1])

    worth = per_line(np.add, np.where(fixed & ~rules.allowed, -np.inf, np.maximum(request.appeal, -0.25)))
    worth += 0.5 * per_line(np.maximum, upside) + np.bitwise_count(per_line(np.bitwise_or, wanted))
    worth += request.weights.get("setting", 0) * request.goals.setting[patterns.kind]
    worth += request.luck(np.arange(len(worth))) / 2
    length, longest = np.diff(patterns.starts), sum(max(map(len, r.options)) for r in request.requirements)
    for size in (rule.size for rule in rules.word_counts):
        worth[(length > size.max) | (length + longest < size.min)] = -np.inf

    strict = rules.totals or rules.at_position or rules.anywhere or request.spec.sounds or len(request.requirements) > 2
    best = top(worth, max(_PATTERNS_IF_STRICT if strict else _PATTERNS, _PATTERNS_PER_LINE * request.spec.count))
    own = Skeletons.of(patterns.take(best), best)
    if "graft" not in request.weights or not len(own):
        return own
    # Lines join well only if they are about one thing, as those of a section or of a user's small corpus are.
    rows = np.flatnonzero((own.kind[:_STOCK] > 0) | (len(worth) <= _PATTERNS))
    stock = own.take(rows)
    made = [grafted(request, stock, worth[best[rows]], wanted, _GRAFTS)]
    if any(request.lexicon.tag[word] == TAG["NNP"] for r in request.requirements for word in r.words):
        made.append(with_names(request, stock))
    return Skeletons.stack([own, *made])


def _wanted(request: Request) -> Ints:
    """For each word, a bit for each required entry that could take its place unchanged."""
    lexicon = request.lexicon
    wanted = np.zeros(len(lexicon), dtype=np.int64)
    for bit, requirement in enumerate(request.requirements):
        words = [word for word in requirement.words if lexicon.content[word]] or requirement.words
        wanted[lexicon.like[words]] |= 1 << bit
    return wanted
