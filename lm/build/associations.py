"""Spreads emotion and colour from a few labelled words over the whole vocabulary."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import numpy as np

from gengine.lm.build.embedding import directions, rounded
from gengine.lm.english.morphology import Morphology
from gengine.lm.pack.tables import COLORS, EMOTIONS, Associations, Lexemes, Vectors
from gengine.runtime.arrays import Array, Floats
from gengine.runtime.files import read_lines

Seeds = dict[str, Floats]
"""For each lemma, its strength from 0 to 1 in every class."""

_GOEMOTIONS = {
    "joy": ("joy", "excitement", "amusement"),
    "sadness": ("sadness", "grief", "disappointment"),
    "anger": ("anger", "annoyance"),
    "fear": ("fear", "nervousness"),
    "disgust": ("disgust",),
    "surprise": ("surprise",),
    "love": ("love", "caring"),
}
_POLARITY = np.array([1, -1, -1, -1, -1, 0, 1])
_MIN_COMMENTS = 8
_BANDWIDTH = 0.1
# A word whose nearest seeds are no more alike than this stays near zero.
_NEUTRAL_SIMILARITY = 0.55
_BLOCK = 1024


def spread_associations(lexemes: Lexemes, vectors: Vectors, emotion: Seeds, color: Seeds) -> Associations:
    topic = directions(vectors.topic)
    feelings = _spread(emotion, lexemes, topic, len(EMOTIONS))
    # Opposites keep the same company, so vectors blur them; a word's valence settles which it is.
    valence = feelings[:, -2:] @ [1, -1]
    feelings[:, :-2] *= np.clip(0.6 + 2 * valence[:, None] * _POLARITY + 0.4 * (_POLARITY == 0), 0, 1)
    return Associations(_as_bytes(feelings), _as_bytes(_spread(color, lexemes, topic, len(COLORS))))


def _as_bytes(strengths: Floats) -> Array:
    return rounded(np.clip(strengths, 0, 1) * 255).astype(np.uint8)


def _spread(seeds: Seeds, lexemes: Lexemes, topic: Floats, classes: int) -> Floats:
    """Kernel regression on topic vectors. A seed keeps its own values."""
    rows = [row for row, lemma in enumerate(lexemes.lemma) if lemma in seeds]
    values = np.array([seeds[lexemes.lemma[row]] for row in rows], dtype=np.float64).reshape(-1, classes)
    spread = np.zeros((len(topic), classes))
    for start in range(0, len(topic), _BLOCK):
        kernel = np.exp((topic[start : start + _BLOCK] @ topic[rows].T - _NEUTRAL_SIMILARITY) / _BANDWIDTH)
        spread[start : start + _BLOCK] = kernel @ values / (kernel.sum(axis=1, keepdims=True) + 4)
    spread = np.minimum(spread, 0.6)
    spread[rows] = np.where(values.any(axis=1, keepdims=True), values, 0.5 * spread[rows])
    return spread * lexemes.content[:, None]


def _rows(path: Path) -> Iterator[list[str]]:
    return (line.split("\t") for line in read_lines(path) if line.strip() and not line.startswith("# "))


def emotion_seeds(paths: Mapping[str, Path], morphology: Morphology) -> Seeds:
    """Emotions by how much likelier a word is in GoEmotions comments that show them; valence from the lexicons."""

    @cache
    def lemmas(word: str) -> list[str]:
        return [word, *(lemma for lemma, _ in morphology.readings(word))]

    counts: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(len(_GOEMOTIONS) + 1))
    for _, text, labels, _ in _rows(paths["goemotions"]):
        shown = np.array([*(any(x in labels.split(",") for x in names) for names in _GOEMOTIONS.values()), True])
        for lemma in {"", *(lemma for word in re.findall("[a-z]+", text.lower()) for lemma in lemmas(word))}:
            counts[lemma] += shown
    base = counts[""][:-1] / counts.pop("")[-1]

    ratings: defaultdict[str, list[float]] = defaultdict(list)
    for name, scale in (("vader", 3.0), ("afinn", 3.5)):
        for word, rating, *_ in _rows(paths[name]):
            ratings[word].append(float(rating) / scale)

    seeds: Seeds = {}
    for lemma in sorted({*ratings, *(word for word, seen in counts.items() if seen[-1] >= _MIN_COMMENTS)}):
        seen, valence = counts[lemma], float(np.mean(ratings.get(lemma, [0.0])))
        lift = np.log((seen[:-1] + 1) / (seen[-1] * base + 1))
        # Only a word's leading emotion counts, and little unless the lexicons find it charged: Reddit is noisy.
        feelings = np.clip((lift - 0.5) / 1.6, 0, 0.8) * (lift == lift.max()) * (1 if valence else 0.15)
        seeds[lemma] = np.clip([*feelings, valence, -valence], 0, 1)
    for column, lemma in _written_seeds(paths, EMOTIONS):
        seed = seeds.setdefault(lemma, np.zeros(len(EMOTIONS)))
        seed[column] = 1
        if _POLARITY[column]:
            side = -2 if _POLARITY[column] > 0 else -1
            seed[side] = max(seed[side], 0.3)
    return seeds


def _written_seeds(paths: Mapping[str, Path], classes: tuple[str, ...]) -> Iterator[tuple[int, str]]:
    rows = (row for row in _rows(paths["associations"]) if row[0] in classes)
    return ((classes.index(name), lemma) for name, lemmas in rows for lemma in lemmas.split())


def color_seeds(paths: Mapping[str, Path]) -> Seeds:
    """Objects' usual colours from CoDa, and xkcd's one-word colour names by the basic colour nearest to each."""
    rgb = {name: np.array(list(bytes.fromhex(code[1:]))) for name, code in _rows(paths["xkcd"]) if code[0] == "#"}
    basic, one_hot = np.array([rgb[color.replace("gray", "grey")] for color in COLORS]), np.eye(len(COLORS))
    seeds = {name: 0.4 * one_hot[np.linalg.norm(basic - value, axis=1).argmin()] for name, value in rgb.items()}
    header, *objects = _rows(paths["coda"])
    for row in objects:
        # Squared, since a thing that comes in many colours evokes none.
        seeds[row[0]] = 0.8 * np.array([float(row[header.index(color)]) for color in COLORS]) ** 2
    written: Seeds = {}
    for column, lemma in _written_seeds(paths, COLORS):
        written.setdefault(lemma, np.zeros(len(COLORS)))[column] = 1 if lemma in COLORS else 0.8
    return seeds | written
