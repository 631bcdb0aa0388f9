"""The scorers of generation by name, and every default weight."""

from collections.abc import Mapping
from typing import NamedTuple

from gengine.scorers.generation import (
    associations,
    diction,
    fluency,
    idiom,
    meaning,
    neural,
    originality,
    places,
    provenance,
    sounds,
    syntax,
)
from gengine.scorers.generation.base import LineScorer
from gengine.scorers.generation.goals import Goals


class Entry(NamedTuple):
    kind: type[LineScorer]
    weight: float = 0
    by_style: Mapping[str, float] = {}
    when_asked: bool = False
    """Whether the weight applies only if one of the spec's keys asks for this scorer."""


# `benchmarks.fit` gives about these, but for the scorers that it sets near zero. Graded lines have all passed
# those already, so the grades understate them, and they keep the weight that ablations support.
SCORERS = {
    "spec": Entry(diction.SpecSatisfaction, 0.45),
    "fluency": Entry(fluency.Fluency, 0.7, {"proverb": 1.2, "verse": 1.4, "plain": 2.0}),
    "grammar": Entry(syntax.Grammar, 0.4, {"proverb": 0.5, "verse": 1.2, "plain": 0.8}),
    "dependency": Entry(syntax.Dependency, 0.15, {"plain": 0.25}),
    "valency": Entry(syntax.Valency, 0.25, {"proverb": 0.5, "plain": 0.8}),
    "topic": Entry(meaning.Topic, 0.35, {"plain": 0.5}),
    "focus": Entry(meaning.Focus, 0.25, {"slogan": 0.45, "plain": 0.4}),
    "cohesion": Entry(meaning.Cohesion, 0.05, {"proverb": 1.0}),
    "variety": Entry(diction.Variety, 0.7, {"plain": 1.7}),
    "originality": Entry(originality.Originality, 2.5),
    "tone": Entry(associations.Tone, 0, {"slogan": 0.2, "plain": 0.2}),
    "brevity": Entry(diction.Brevity, 0.6, {"proverb": 0.25, "verse": 0.25, "plain": 0}),
    "unusual": Entry(diction.Unusual),
    "emotion": Entry(associations.Emotion, 1.5, when_asked=True),
    "color": Entry(associations.Color, 2.2, when_asked=True),
    "alliteration": Entry(sounds.Alliteration, 1.5, when_asked=True),
    "rhyme": Entry(sounds.InnerRhyme, 2.4, when_asked=True),
    "plosives": Entry(sounds.Plosives, 3.3, when_asked=True),
    "assonance": Entry(sounds.Assonance, 1.5, when_asked=True),
    "stress": Entry(sounds.Stress, 0.8, when_asked=True),
    "neural": Entry(neural.Neural, 4.0, when_asked=True),
    "draft": Entry(provenance.Draft, 20, when_asked=True),
    "shape": Entry(provenance.Shape, 3.2, {"plain": 2.4}),
    "coherence": Entry(provenance.Coherence, 1.6, {"plain": 1.3}),
    "frame": Entry(provenance.Frame, 1.3, {"proverb": 1.8, "verse": 1.9, "plain": 2.7}),
    "kinship": Entry(provenance.Kinship, 1.3, {"verse": 1.5, "plain": 0.6}),
    "synonymy": Entry(places.Synonymy, 0.3, {"proverb": 0.7}),
    "place": Entry(places.Place, 1.6, {"verse": 0.4, "plain": 1.4}),
    "pairing": Entry(places.Pairing, 0.2, {"plain": 0.55}),
    "rival": Entry(places.Rival, 1.0, {"proverb": 0.3, "verse": 0.5, "plain": 0.15}),
    "idiom": Entry(idiom.Idiom, 1.3, {"proverb": 0.55, "verse": 1.1}),
    "setting": Entry(provenance.Setting, 1.8, {"proverb": 0.7, "verse": 0.9, "plain": 0.3}),
    "subject": Entry(provenance.Subject, 0.7, {"proverb": 0.3, "verse": 0.55, "plain": 0.5}),
    "merit": Entry(provenance.Merit, 0.15),
    "graft": Entry(provenance.Graft, 2.4, {"proverb": 3.2, "plain": 1.7}),
    "trim": Entry(provenance.Trim, 2.1, {"proverb": 2.6, "verse": 2.5, "plain": 0.1}),
    "wedge": Entry(provenance.Wedge, 2.7, {"verse": 1.8, "plain": 1.5}),
    "sequence": Entry(provenance.Sequence, 2.0),
    "hindsight": Entry(originality.Hindsight, 2.5),
    "novelty": Entry(provenance.Novelty, 0.05),
}
HEURISTICS = {"pace": 0.25, "exploration": 0.2, "reuse": 0.3, "relevance": 0.6}
"""These steer open text, and are no part of a line's score."""
_JUDGED_BETTER_BY_A_MODEL = (
    "fluency",
    "grammar",
    "dependency",
    "valency",
    "topic",
    "focus",
    "cohesion",
    "tone",
    "idiom",
)
_BESIDE_A_MODEL = 0.15
RETIRED = {"ties": "kinship", "voice": "idiom"}
"""Names that stored weights may still have, and the scorer nearest to each."""
SOUNDS = ("alliteration", "rhyme", "plosives", "assonance")
PROVENANCE = tuple(name for name, entry in SCORERS.items() if entry.kind.is_provenance)


def choose_weights(goals: Goals, given: Mapping[str, float]) -> dict[str, float]:
    """The defaults for the style and the goals, and then the spec's own."""
    asked, weights = goals.asked, dict(HEURISTICS)
    for name, entry in SCORERS.items():
        weights[name] = entry.by_style.get(goals.style.name, entry.weight) * (name in asked or not entry.when_asked)
    if goals.emotion:
        weights["tone"] = 0
    if goals.neural:
        weights |= {name: weights[name] * _BESIDE_A_MODEL for name in _JUDGED_BETTER_BY_A_MODEL}
    # These have nothing to measure unless the spec sets their key.
    idle = {"emotion", "color", "stress", "neural"} - asked
    return weights | dict(given) | dict.fromkeys(idle, 0)
