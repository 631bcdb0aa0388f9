"""The scorers by name, and each style's default weights."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

from gengine.errors import SpecError
from gengine.scorers.generation.associations import Color, Emotion, Tone
from gengine.scorers.generation.base import Goals, LineScorer
from gengine.scorers.generation.coherence import Coherence
from gengine.scorers.generation.diction import Brevity, SpecSatisfaction, Unusual, Variety, Voice
from gengine.scorers.generation.fluency import Fluency
from gengine.scorers.generation.frame import Frame, Graft, Kinship, Novelty, Setting, Shape, Ties
from gengine.scorers.generation.idiom import Idiom
from gengine.scorers.generation.meaning import Cohesion, Focus, Topic
from gengine.scorers.generation.sounds import Alliteration, Assonance, Plosives, Rhyme, Stress
from gengine.scorers.generation.syntax import Dependency, Valency

TextScorer = Callable[[str], float]
ENTRY_POINT_GROUP = "gengine.scorers"

SCORERS: dict[str, Callable[[Goals], LineScorer]] = {
    "spec": SpecSatisfaction,
    "fluency": Fluency,
    "dependency": Dependency,
    "valency": Valency,
    "idiom": Idiom,
    "frame": Frame,
    "kinship": Kinship,
    "ties": Ties,
    "setting": Setting,
    "graft": Graft,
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
    "brevity": Brevity,
    "voice": Voice,
    "coherence": Coherence,
}
SLOW = ("coherence", "neural")
"""These see only the best whole lines of each round. `neural` needs a prompt, so the request makes it."""
BUILT_IN = (*SCORERS, "neural")
SOUNDS = ("alliteration", "rhyme", "plosives", "assonance")

# Fitted to model-labelled ratings (docs/benchmarks.md) and rounded. Weights that the fit set to zero keep a little.
_ALWAYS = {
    "spec": 0.45, "fluency": 0.4, "coherence": 0.7, "dependency": 0.35, "valency": 0.5, "idiom": 0.7, "frame": 1.2,
    "kinship": 0.7, "ties": 0.35, "setting": 2.6, "graft": 1.15, "shape": 2.6, "novelty": 0.05, "topic": 0.9,
    "focus": 1.3, "cohesion": 0.05, "variety": 1.5, "brevity": 0.55, "voice": 0.05,
}  # fmt: skip
_BY_STYLE: dict[str, dict[str, float]] = {
    "slogan": {"tone": 0.3},
    "proverb": {"brevity": 0.3},
    "verse": {"brevity": 0.2},
    "plain": {
        "spec": 0.6, "fluency": 1.5, "coherence": 1.2, "dependency": 0.4, "valency": 1.6, "idiom": 0.2, "frame": 1,
        "kinship": 0.4, "ties": 0.6, "setting": 2.0, "shape": 1.7, "topic": 1.1, "focus": 1.05, "variety": 2.0,
        "brevity": 0, "voice": 0.15, "tone": 0.4,
    },
}  # fmt: skip
_WHEN_ASKED = {
    "emotion": 1.8, "color": 1.8, "alliteration": 1.5, "rhyme": 2.4, "plosives": 2.8, "assonance": 1.5, "stress": 0.8,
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
