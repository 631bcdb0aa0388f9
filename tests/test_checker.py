"""The checker judges everything else, so it must be able to say no."""

import pytest

from tests.checker import violations


@pytest.mark.parametrize(
    ("spec", "good", "bad"),
    [
        ({"include": ["cup of joy"]}, "A cup of joy!", "A cup of pure joy."),
        ({"include": ["Brewly"]}, "Try Brewly.", "Try Brewly's tea."),
        ({"include": [{"lemma": "shine"}]}, "It shone.", "In sunshine."),
        ({"exclude": ["cheap", "low cost", "ass"]}, "First class.", "Low-cost and cheaper."),
        ({"words": 3}, "Don't go — now.", "Do not go now."),
        ({"characters": {"max": 7}}, "Go now.", "Go home."),
        ({"syllables": 3}, "Wonderful.", "Wonder."),
        ({"meter": "iambic"}, "The rain is falling.", "Falling rain."),
        ({"rhyme": "away"}, "A good day.", "Go away."),
        ({"rhyme": {"with": "home", "kind": "slant"}}, "A stone.", "A tree."),
        ({"initials": "AB"}, "Any bird.", "Any cat."),
        ({"avoid_letters": "e"}, "A cat.", "A café."),
        ({"word_length": {"max": 3}}, "A cat.", "A bird."),
        ({"positions": {2: "cat", -1: "sat"}}, "The cat sat.", "The cat sat down."),
        ({"template": "I left the _ ..."}, "I left the door open.", "I left the door."),
        ({"unlike": ["The cat sat down."]}, "A dog sat down.", "The dog sat down!"),
    ],
)
def test_checker_tells_good_from_bad(spec, good, bad):
    assert not violations(good, spec)
    assert violations(bad, spec)
