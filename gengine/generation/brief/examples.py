"""The lines of a style that are nearest to a brief, to show a neural model what is wanted."""

import numpy as np

from gengine.generation.spec import Spec
from gengine.generation.spec.keys import FEET
from gengine.lm.english.grammar import ENDS_SENTENCE, MARKS
from gengine.lm.english.traits import letter_set
from gengine.lm.pack import tables
from gengine.runtime.arrays import Floats, top
from gengine.scorers.generation.goals import Goals
from gengine.settings.values import Size

_CANDIDATES, _MOST_OF_A_SECTION = 200, 4
_NAMES = (tables.A_NAME, tables.A_NAMES)


def nearest_lines(spec: Spec, goals: Goals, count: int) -> list[str]:
    """The nearest first. No two open alike."""
    patterns, name = goals.style.patterns, _name_in(goals)
    worth = _nearness(goals) + _likeness_of_form(spec, goals) + _fitness_of_places(goals, name)
    chosen: list[int] = []
    for row in top(worth, _CANDIDATES).tolist():
        opens_alike = patterns.word[patterns.starts[row]] in patterns.word[patterns.starts[chosen]]
        is_crowded = patterns.kind[row] and (patterns.kind[chosen] == patterns.kind[row]).sum() >= _MOST_OF_A_SECTION
        if len(chosen) < count and not (opens_alike or is_crowded):
            chosen.append(row)
    return [_text_of(goals, row, name) for row in chosen]


def _nearness(goals: Goals) -> Floats:
    patterns, lexicon = goals.style.patterns, goals.lexicon
    lemmas = lexicon.pack.lemma_number[goals.required_lexemes]
    has_a_required_word = patterns.per_line(np.logical_or, np.isin(lexicon.lemma, lemmas[lemmas > 0])[patterns.word])
    topicality = patterns.per_line(np.maximum, goals.topicality[lexicon.lexeme][patterns.word])
    return 2 * goals.setting[patterns.kind] + topicality + 0.5 * (patterns.merit + has_a_required_word)


def _likeness_of_form(spec: Spec, goals: Goals) -> Floats:
    """A model takes up the lengths and the letters that it is shown."""
    patterns, trait = goals.style.patterns, goals.lexicon.trait
    length, words_off = np.diff(patterns.starts), np.zeros(len(patterns.kind))

    def per_line(values: np.ndarray) -> Floats:
        return patterns.per_line(np.add, values.astype(np.int16)[patterns.word])

    beats = sum(map(spec.meter.count, "x/")) if spec.meter and spec.meter not in FEET else 0
    if words := (Size(len(spec.initials), len(spec.initials)) if spec.initials else spec.words):
        words_off += words.miss(length)
    if syllables := (Size(beats, beats) if beats else spec.syllables):
        words_off += syllables.miss(per_line(trait("syllables"))) / 1.3
    if spec.characters:
        words_off += spec.characters.miss(per_line(trait("characters")) + length) / 5
    if spec.avoid_letters:
        words_off += per_line(trait("letter_set") & letter_set(spec.avoid_letters) > 0)
    return -0.5 * words_off


def _fitness_of_places(goals: Goals, name: str | None) -> Floats:
    """A line must need no name but the brief's, and promise nothing. A user's placeholders stand as they are."""
    patterns = goals.style.patterns
    is_a_name = np.isin(patterns.word, _NAMES) & (not goals.lexicon.pack.is_users(goals.style.name))
    is_unfit = (patterns.place == tables.PROMISE) | (patterns.word == tables.A_TITLE)
    is_unfit |= is_a_name & ((np.array(patterns.places)[patterns.place] != "{name}") | (name is None))
    is_shown = ~patterns.per_line(np.logical_or, is_unfit) & (patterns.poem == 0)
    return np.where(is_shown, 0.3 * patterns.per_line(np.logical_or, is_a_name), -np.inf)


def _name_in(goals: Goals) -> str | None:
    lexicon = goals.lexicon
    is_a_name = (lexicon.like == tables.A_NAME) & ((goals.required > 0) | (goals.offered > 0))
    for word in np.flatnonzero(is_a_name).tolist():
        if lexicon.text(word)[0].isalpha():
            rest = lexicon.text(word + 1) if goals.inside_a_phrase[word] and is_a_name[word + 1] else ""
            return f"{lexicon.text(word)} {rest}".strip()
    return None


def _text_of(goals: Goals, row: int, name: str | None) -> str:
    patterns, lexicon = goals.style.patterns, goals.lexicon
    printed, opens = [], True
    for at in range(patterns.starts[row], patterns.starts[row + 1]):
        word, place = int(patterns.word[at]), patterns.places[patterns.place[at]]
        own = place if place.startswith("{") and lexicon.pack.is_users(goals.style.name) else name or "someone"
        text = lexicon.text(word).replace("<name>", own)
        printed.append((text[:1].upper() + text[1:] if opens else text) + MARKS[patterns.mark[at]])
        opens = ENDS_SENTENCE[patterns.mark[at]]
    return " ".join(printed)
