"""The scorers by name, and each style's default weights."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

from gengine.errors import SpecError
from gengine.scorers.associations import Color, Emotion, Tone
from gengine.scorers.base import Goals, LineScorer
from gengine.scorers.coherence import Coherence
from gengine.scorers.diction import SpecSatisfaction, Unusual, Variety, Voice
from gengine.scorers.fluency import Fluency
from gengine.scorers.frame import Frame, Kinship, Novelty, Setting, Shape, Ties
from gengine.scorers.meaning import Cohesion, Focus, Topic
from gengine.scorers.sounds import Alliteration, Assonance, Plosives, Rhyme, Stress
from gengine.scorers.syntax import Dependency, Valency

TextScorer = Callable[[str], float]
ENTRY_POINT_GROUP = "gengine.scorers"

SCORERS: dict[str, Callable[[Goals], LineScorer]] = {
    "spec": SpecSatisfaction,
    "fluency": Fluency,
    "dependency": Dependency,
    "valency": Valency,
    "frame": Frame,
    "kinship": Kinship,
    "ties": Ties,
    "setting": Setting,
    "shape": Shape,
    "novelty": Novelty,
    "topic": Topic,
    "focus": Focus,
    "cohesion": Cohesion,
    "emotion": Emotion,
    "color": Color,
    "tone": Tone,
    "alliteration": Alliteration,
    "rhyme": Rhyme,
    "plosives": Plosives,
    "assonance": Assonance,
    "stress": Stress,
    "variety": Variety,
    "unusual": Unusual,
    "voice": Voice,
    "coherence": Coherence,
}
SLOW = ("coherence", "neural")
"""These see only the best whole lines of each round. `neural` needs a prompt, so the request makes it."""
BUILT_IN = (*SCORERS, "neural")
SOUNDS = ("alliteration", "rhyme", "plosives", "assonance")

# Fitted to model-labelled ratings (docs/benchmarks.md) and rounded. Weights that the fit set to zero keep a little.
_ALWAYS = {
    "spec": 0.6, "fluency": 0.75, "coherence": 0.6, "dependency": 0.4, "valency": 0.95, "frame": 1.3, "kinship": 0.4,
    "ties": 0.6, "setting": 1.0, "shape": 2.8, "novelty": 0.2, "topic": 1.1, "focus": 1.05, "cohesion": 0.1,
    "variety": 2.0, "voice": 0.15,
}  # fmt: skip
_BY_STYLE: dict[str, dict[str, float]] = {
    "slogan": {"tone": 0.4},
    "proverb": {"spec": 1.1, "coherence": 0.8, "frame": 1.5, "ties": 1.2, "setting": 1.2, "shape": 3.5},
    "verse": {"spec": 1.3, "fluency": 1, "coherence": 1.1, "valency": 1.4, "frame": 1.8, "setting": 2, "shape": 3.2},
    "plain": {"fluency": 1.5, "coherence": 1.2, "valency": 1.6, "frame": 1, "setting": 2.5, "shape": 1.7, "tone": 0.4},
}
_WHEN_ASKED = {
    "emotion": 1.8, "color": 1.8, "alliteration": 1.3, "rhyme": 2.2, "plosives": 2.4, "assonance": 1.3, "stress": 0.8,
    "neural": 4.0,
}  # fmt: skip
NEEDS_ITS_KEY = {"emotion": "emotion", "color": "color", "stress": "meter", "neural": "neural"}
"""These have nothing to measure unless the spec sets that key."""


def choose_weights(style: str, asked: Iterable[str], given: Mapping[str, float]) -> dict[str, float]:
    """The style's defaults, then the goals that the spec asks for, then its own weights."""
    weights = _ALWAYS | _BY_STYLE.get(style, {}) | {name: _WHEN_ASKED[name] for name in asked}
    if "emotion" in weights:
        weights.pop("tone", None)
    if "neural" in weights:
        # Open text is no longer the weaker space.
        weights["shape"] /= 2
    idle = [name for name in NEEDS_ITS_KEY if name not in weights]
    return {name: weight for name, weight in (weights | dict(given)).items() if weight and name not in idle}


@cache
def installed_scorers() -> dict[str, Callable[[], TextScorer]]:
    """Loaders of the scorers that other packages register. One is imported only when a spec gives it a weight."""
    from importlib.metadata import entry_points

    def loader(name: str, load: Callable[[], TextScorer]) -> Callable[[], TextScorer]:
        def checked() -> TextScorer:
            try:
                return load()
            except (ImportError, AttributeError) as error:
                raise SpecError(f"the installed scorer {name} cannot be loaded: {error}") from error

        return checked

    return {point.name: loader(point.name, point.load) for point in entry_points(group=ENTRY_POINT_GROUP)}
