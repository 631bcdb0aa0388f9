"""Each space of generation on the beam, against exhaustive search. There, no constraint looks ahead."""

from dataclasses import replace

import numpy as np
import pytest

import gengine
from gengine.generation.battery import LineBattery
from gengine.generation.brief import Printer, brief_for
from gengine.generation.constraints import possible_blanks, rules_for
from gengine.generation.functions import Functions
from gengine.generation.open_text.source import OpenTextSource
from gengine.generation.patterns.planning import Planner
from gengine.generation.patterns.proposals import Proposer
from gengine.generation.patterns.space import PatternSpace
from gengine.search import beam_search, exhaustive_search


def resolved(**keys):
    brief = brief_for(gengine.Spec(**keys))
    printer = Printer.of(brief)
    return brief, rules_for(brief, printer, Functions()), printer, LineBattery(brief, printer, {})


def test_the_pattern_beam_and_its_look_ahead_agree_with_exhaustive_search():
    brief, rules, printer, battery = resolved(include=["tea"], characters={"max": 34}, syllables={"min": 6, "max": 8})
    plans = next(Planner(brief, rules, printer, battery, brief.goals.style).batches(4))
    space = PatternSpace(brief.lexicon, printer, plans, Proposer(brief, rules, battery, np.float32(0), 3))
    beam, oracle = beam_search(space, battery, rules.all, width=1000), exhaustive_search(space, battery, rules.all)
    assert len(oracle) > 20
    assert np.sort(beam.scores) == pytest.approx(np.sort(oracle.scores))


@pytest.mark.parametrize(
    "keys",
    [
        {"words": 5, "include": ["tea"], "characters": {"min": 20, "max": 24}},
        {"words": 5, "include": ["green tea"], "syllables": 6},
        {"words": 5, "meter": "iambic", "rhyme": "day"},
        {"template": "We _ the _ _", "avoid_letters": "s"},
    ],
    ids=str,
)
def test_the_open_text_beam_and_its_look_ahead_agree_with_exhaustive_search(keys):
    brief, rules, printer, battery = resolved(**keys)
    blanks = possible_blanks(brief, rules)
    blanks = replace(blanks, words=blanks.words[:, :5], marks=blanks.marks[:, :5])
    source = OpenTextSource(brief, rules, printer, battery, blanks)
    space, guided = source.pose(blanks, np.zeros(len(brief.lexicon), dtype=np.float32), breadth=4)
    problem = space, guided, [*rules.all, rules.room]

    def scored(found):
        return dict(
            zip(
                map(str, np.hstack([found.batch.words, found.batch.marks]).tolist()), found.scores.tolist(), strict=True
            )
        )

    oracle, recombined = scored(exhaustive_search(*problem)), scored(beam_search(*problem, width=10_000))
    assert len(oracle) > len(recombined) > 5
    assert recombined == pytest.approx({text: oracle[text] for text in recombined})
    space.keys = lambda batch: None
    assert scored(beam_search(*problem, width=10_000)) == pytest.approx(oracle)
