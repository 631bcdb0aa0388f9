"""A brief as a prompt for a local model: a request, and a list of near lines for the model to go on with.

The search enforces the constraints of form, which a small model would not meet by being told.
"""

from collections.abc import Sequence

from gengine.generation.brief.examples import nearest_lines
from gengine.generation.spec import Spec
from gengine.scorers.generation.goals import Goals, Prompt

_KINDS = {
    "slogan": "witty advertising slogans",
    "proverb": "new proverbs",
    "verse": "vivid lines of poetry",
    "plain": "simple, natural sentences",
}
_EXAMPLES, _MOST_EARLIER_LINES, _MOST_PROSE, _MOST_WORDS = 7, 7, 600, 8


def prompt_for(spec: Spec, earlier: Sequence[str], goals: Goals) -> Prompt:
    shown = earlier[-_MOST_EARLIER_LINES:] or nearest_lines(spec, goals, _EXAMPLES)[::-1]
    request = _request(spec, "a poem" if earlier else _KINDS.get(goals.style.name, "lines in one voice"))
    return Prompt(request, "".join(f"- {line}\n" for line in shown) + "-")


def _request(spec: Spec, kind: str) -> str:
    text = f"Write {kind}" + (f" about {' and '.join(spec.topic[:3])}." if spec.topic else ".")
    text += f" {spec.about[:_MOST_PROSE].rstrip('.')}." if spec.about else ""
    text += f" Mood: {spec.emotion}." if spec.emotion else ""
    text += f" Color: {spec.color}." if spec.color else ""
    text += f" Use {' and '.join(spec.sounds)}." if spec.sounds else ""
    words = [*(entry.any[0].text for entry in spec.include), *spec.positions.values()][:_MOST_WORDS]
    return text + (f" Use the words {' and '.join(map(repr, words))}." if words else "")
