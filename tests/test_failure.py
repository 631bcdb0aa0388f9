import pytest

import gengine
from gengine import NotFound, Unsatisfiable


@pytest.mark.parametrize(
    ("spec", "keys"),
    [
        ({"include": ["extraordinary"], "characters": {"max": 10}}, {"include", "characters"}),
        ({"include": ["cheaper"], "exclude": ["cheap"]}, {"include", "exclude"}),
        ({"include": ["low-cost"], "exclude": ["low cost"]}, {"include", "exclude"}),
        ({"include": ["low cost"], "exclude": ["low-cost"]}, {"include", "exclude"}),
        ({"include": ["coffee"], "avoid_letters": "e"}, {"include", "avoid_letters"}),
        ({"include": ["coffee"], "word_length": {"max": 4}}, {"include", "word_length"}),
        ({"include": ["red", "hot", "tea"], "words": 2}, {"include", "words"}),
        ({"include": ["banana"], "syllables": 2}, {"include", "syllables"}),
        ({"include": ["beautiful"], "meter": "////"}, {"include", "meter"}),
        ({"include": ["zebra"], "initials": "ABC"}, {"include", "initials"}),
        ({"initials": "ABC", "words": 5}, {"initials", "words"}),
        ({"initials": "ABE", "avoid_letters": "e"}, {"initials", "avoid_letters"}),
        ({"initials": "ABC", "positions": {2: "cat"}}, {"initials", "positions"}),
        ({"meter": "x/x/", "syllables": 5}, {"meter", "syllables"}),
        ({"words": 9, "syllables": 5}, {"words", "syllables"}),
        ({"words": {"min": 12}, "characters": {"max": 20}}, {"words", "characters"}),
        ({"positions": {9: "cat"}, "words": {"max": 5}}, {"positions", "words"}),
        ({"positions": {-1: "tree"}, "rhyme": "away"}, {"positions", "rhyme"}),
        ({"template": "I love _", "positions": {1: "we"}}, {"template", "positions"}),
        ({"template": "I love _", "words": 5}, {"template", "words"}),
        ({"rhyme": "orange"}, {"rhyme"}),
        ({"words": 41}, {"words"}),
        ({"lines": [{"syllables": 2}], "include": ["banana"]}, {"include", "syllables"}),
    ],
    ids=str,
)
def test_a_clash_names_its_keys(spec, keys):
    with pytest.raises(Unsatisfiable, match="cannot be met") as caught:
        gengine.generate(spec)
    assert set(caught.value.keys) == keys
    assert all(key in str(caught.value) for key in keys)


def test_a_dry_search_is_not_called_impossible():
    with pytest.raises(NotFound, match=r"may exist.*unlike removed the most"):
        gengine.generate(template="Good _ to you", unlike=["Good morning to you"])


def test_a_shortfall_comes_with_its_reason():
    lines = gengine.generate(template="We bring _ to you", include=[{"any": ["luck", "joy"]}])
    assert sorted(line.text for line in lines) == ["We bring joy to you.", "We bring luck to you."]
    assert lines.shortfall.startswith("found 2 of 10 lines: ")
