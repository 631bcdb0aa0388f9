from itertools import combinations

import pytest

import gengine
from tests import checker


def test_a_poem_meets_its_scheme_its_meter_and_its_outer_keys():
    line_spec = {"meter": "x/x/x/x/", "exclude": ["door"]}
    poems = gengine.generate(line_spec, rhyme_scheme="ABAB", include=["moon", "boat"], topic="sea", count=3)
    assert len({poem.text for poem in poems}) == 3
    for poem in poems:
        lines = poem.text.split("\n")
        assert not checker.violations(poem.text, {"include": ["moon", "boat"]})
        assert not any(checker.violations(line, line_spec) for line in lines)
        for first, second in ((0, 2), (1, 3)):
            assert not checker.violations(lines[second], {"rhyme": checker.words_of(lines[first])[-1]})
        content = [{t.lemma for s in gengine.parse(line) for t in s if t.upos in ("NOUN", "ADJ")} for line in lines]
        assert not any(first & second for first, second in combinations(content, 2))


def test_a_given_line_stays_and_anchors_the_rhyme_before_it():
    (poem,) = gengine.generate(lines=[{"syllables": 6}, {"text": "and then it was Night"}], rhyme_scheme="AA", count=1)
    first, second = poem.text.split("\n")
    assert second == "and then it was Night"
    assert not checker.violations(first, {"syllables": 6, "rhyme": "night"})


def test_a_poem_can_be_scored():
    spec = {"lines": [{"words": 3}, {"words": 3}], "rhyme_scheme": "AA"}
    good, bad = gengine.score(spec, ["Dogs like day.\nCats like hay.", "Dogs like day.\nCats like fresh fish."])
    assert not good.violations
    assert [violation.partition(":")[0] for violation in bad.violations] == ["rhyme_scheme", "words"]


def test_required_entries_spread_over_the_lines_that_have_room():
    (poem,) = gengine.generate(lines=2, include=["green tea", "fresh milk"], words=3, count=1)
    assert not checker.violations(poem.text, {"include": ["green tea", "fresh milk"], "words": 6})


def test_an_earlier_line_rhymes_with_a_later_fixed_ending():
    (poem,) = gengine.generate(lines=[{}, {"template": "... the sea"}], rhyme_scheme="AA", count=1)
    assert not checker.violations(poem.text.split("\n")[0], {"rhyme": "sea"})


def test_rhymes_that_disagree_name_the_line():
    with pytest.raises(gengine.NotFound, match="line 2, to rhyme with blue"):
        gengine.generate(lines=[{"text": "The sky is blue"}, {"rhyme": "cloud"}], rhyme_scheme="AA", count=1)
