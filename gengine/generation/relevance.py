"""What makes a valid line mere filler."""

import numpy as np

from gengine.generation.brief import Brief
from gengine.generation.brief.kinds import PEOPLES
from gengine.generation.constraints import Surroundings
from gengine.generation.patterns.naming import has_its_own_places
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Bools, count_rows
from gengine.scorers.generation.places import strays

_NEAR_SECTION, _WORDS_TO_A_NEAR_ONE = 0.8, 5
# Entries of these kinds make sense only in a place that was written for them.
_PLACED_KINDS = ("price", "offer", "year", "place")


def fillers_among(lines: Lines, brief: Brief, surroundings: Surroundings, is_last_resort: bool) -> dict[str, Bools]:
    """For each key of the spec that lines can meet in name only, those that do."""
    goals, lexicon, found = brief.goals, brief.lexicon, {}
    if lines.knows_the_brief:
        return {}
    # A line for a people is about them, and a mnemonic is about its letters.
    is_excused = (
        surroundings.is_in_a_poem
        or brief.spec.initials
        or any(e.kind in PEOPLES for e in brief.requirements if is_last_resort)
    )
    if goals.topic_is_unnamed and not is_excused:
        # Open text can name the topic once and then drift.
        least = (
            1
            if lines.has_a_pattern or is_last_resort
            else count_rows(lines.filled & (goals.required[lines.words] == 0)) // _WORDS_TO_A_NEAR_ONE
        )
        is_at_home = (goals.setting[lines.sections] >= _NEAR_SECTION) & lines.has_a_pattern
        found["topic"] = (count_rows(goals.shows_the_topic[lines.words]) < np.maximum(least, 1)) & ~is_at_home
    if goals.style.name == "slogan" and goals.wares:
        found["topic"] = found.get("topic", False) | (count_rows(strays(goals, lines)) > 0)
    if lexicon.pack.is_users(goals.style.name):
        is_own = np.zeros(len(lexicon.pack.lemma), dtype=bool)
        is_own[lexicon.pack.styles[goals.style.name].lexeme_ids] = True
        chosen = (goals.free & (goals.topicality[lexicon.lexeme] < 1))[lines.words]
        found["pack"] = 2 * count_rows(chosen & is_own[lexicon.lexeme[lines.words]]) < count_rows(chosen)
        is_bound = not is_last_resort or any(has_its_own_places(entry, brief) for entry in brief.requirements)
        found["pack"] |= is_bound and not lines.has_a_pattern
    if not is_last_resort and any(
        entry.kind in _PLACED_KINDS or (entry.kind == "person" and entry.is_kind_stated) for entry in brief.requirements
    ):
        found["include"] = np.full(len(lines), not lines.has_a_pattern)
    return found
