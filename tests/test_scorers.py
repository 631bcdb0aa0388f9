"""Each soft goal moves the output, by a measure that is not the scorer's own."""

from itertools import combinations
from statistics import fmean

import pytest

import gengine
from gengine.generation import writer
from gengine.generation.patterns.source import PatternSource
from gengine.scorers.generation.base import LineScorer
from gengine.scorers.registry import PROVENANCE, SCORERS, Entry
from tests import checker
from tests.conftest import ROOT

SMALL_WORDS = set("a an the to of in on at for and is are you your we our it its that this with be can".split())


def lines_of(**keys):
    lines = [line for word in ("city", "garden", "letter") for line in gengine.generate(include=[word], **keys)]
    return [checker.words_of(line.text.lower()) for line in lines]


def share_with(stems, lines):
    return fmean(any(word.startswith(tuple(stems.split())) for word in line) for line in lines)


def test_joy_against_sadness():
    glad = (
        "joy happ laugh smil sing delight cheer fun play glad celebrat danc sunn sunsh enjoy wonderful party merry grin"
    )
    sad = "sad sorrow lone cry crie tear weep grie los miss empt gloom fad forg brok"
    sad += " goodbye farewell mourn abandon alone ache"
    joy, sadness = lines_of(emotion="joy"), lines_of(emotion="sadness")
    assert share_with(glad, joy) > 0.6 > 0.15 > share_with(glad, sadness)
    assert share_with(sad, sadness) > 0.6 > 0.15 > share_with(sad, joy)


def test_color():
    reds, blues = (
        "red rose fire wine cherr blood scarlet crimson apple flame heart tomato brick",
        "blue sky skies sea ocean water lake wave",
    )
    red, blue = lines_of(color="red"), lines_of(color="blue")
    assert share_with(reds, red) > 0.6 > 0.15 > share_with(reds, blue)
    assert share_with(blues, blue) > 0.6 > 0.15 > share_with(blues, red)


def some_pair(test):
    return lambda words: any(test(first, second) for first, second in combinations(words, 2))


def main_vowel(phones):
    return next((phone for phone in phones if phone[-1] == "1"), None)


@pytest.mark.parametrize(
    ("sound", "measure", "gain"),
    [
        ("alliteration", some_pair(lambda a, b: a[0] == b[0]), 0.4),
        ("rhyme", some_pair(checker.rhymes), 0.6),
        ("assonance", some_pair(lambda a, b: main_vowel(a) == main_vowel(b)), 0.25),
        (
            "plosives",
            lambda words: fmean(p in "PTKBDG" for word in words for p in word if p in checker.CONSONANTS),
            0.1,
        ),
    ],
)
def test_sounds(sound, measure, gain):
    def level(lines):
        known = [sorted(set(line) & checker.dictionary().keys() - SMALL_WORDS) for line in lines]
        return fmean(measure([checker.dictionary()[word][0] for word in line]) for line in known)

    assert level(lines_of(sounds=[sound])) > level(lines_of()) + gain


def test_topic():
    sea = "sea ocean wave tide shore sail boat beach ship water harbor coast salt island reef whale fish"
    assert share_with(sea, lines_of(topic=["sea"])) > 0.4 > 0.1 > share_with(sea, lines_of(topic=["money"]))


def test_unusual_words():
    def length(lines):
        return fmean(max(map(len, line)) for line in lines)

    assert length(lines_of(weights={"unusual": 7})) > length(lines_of()) + 0.5


@pytest.mark.parametrize(
    ("name", "better", "worse"),
    [
        ("fluency", "Coffee is good in the morning.", "Morning the in good is coffee."),
        ("grammar", "She poured the coffee into a cup.", "She the poured coffee a into cup."),
        ("originality", "Coffee roasted over applewood embers.", "Coffee is good for you."),
        ("originality", "Coffee wakes the whole harbor.", "Some mornings need a bigger tractor coffee."),
        ("dependency", "Drink the coffee.", "Elect the coffee."),
        ("valency", "We enjoy coffee.", "We arrive coffee."),
        ("cohesion", "Coffee with milk and sugar.", "Coffee with tanks and algebra."),
        ("focus", "Coffee for good people.", "Coffee for naval turbines."),
        ("variety", "Good coffee, warm milk.", "Good coffee, good milk."),
        ("spec", "I like coffee.", "I like tea."),
        ("tone", "Coffee is lovely.", "Coffee is terrible."),
    ],
)
def test_a_scorer_prefers_what_it_should(name, better, worse):
    first, second = gengine.score({"include": ["coffee"]}, [better, worse])
    assert first.raw[name] > second.raw[name]


def test_weights_scale_shares_and_zero_turns_a_scorer_off():
    line = gengine.generate(include=["tea"], weights={"topic": 2.5, "cohesion": 0})[0]
    assert line.scores["topic"] == pytest.approx(2.5 * line.raw["topic"])
    assert "cohesion" not in line.scores


def test_every_scorer_is_in_the_reference():
    reference = (ROOT / "docs" / "scorers.md").read_text()
    assert [name for name in SCORERS if f"`{name}`" not in reference] == []


def test_a_function_is_a_scorer():
    short = gengine.generate(include=["tea"], scorers={"short": lambda text: -len(text) / 10})
    assert short[0].scores["short"] == -len(short[0].text) / 10
    assert (
        fmean(len(line.text) for line in short)
        < fmean(len(line.text) for line in gengine.generate(include=["tea"])) - 5
    )
    with pytest.raises(gengine.SpecError, match="finite number"):
        gengine.generate(scorers={"broken": lambda text: None})


def test_a_spec_can_name_an_installed_scorer(install):
    install("gengine.scorers")
    assert gengine.generate(include=["tea"], weights={"asks": 5})[0].text.endswith("?")


ONE_SCALE = [
    {"include": ["20% off"], "topic": ["phone repair"], "case": "title", "end": "none"},
    {"include": ["Brewly", "cup of joy"], "emotion": "joy", "sounds": ["alliteration"]},
    {"include": ["Yahoo!", {"lemma": "shine"}], "case": "upper"},
    {"include": ["{town}"], "placeholders": {"town": "Ravensford"}, "meter": "iambic", "style": "verse"},
    {"initials": "MVEMJSUN", "style": "plain"},
    {"lines": [{"text": "The tide is out"}, {}, {}], "rhyme_scheme": "ABB", "include": ["boat"], "count": 2},
]


@pytest.mark.parametrize("spec", ONE_SCALE, ids=str)
def test_a_text_scores_the_same_whoever_wrote_it(spec):
    lines = gengine.generate(spec)
    for made, read in zip(lines, gengine.score(spec, [line.text for line in lines]), strict=True):
        assert read.scores == pytest.approx({name: s for name, s in made.scores.items() if name not in PROVENANCE})
        assert (made.text_score, read.provenance, read.source) == (pytest.approx(read.score), 0, None)


def test_a_score_depends_on_neither_letter_case_nor_the_other_texts():
    spec, text = {"include": ["20% off"], "topic": ["phone repair"]}, "Get 20% off screen repairs."
    good, bad = gengine.score(spec, ["Get 20% Off Screen Repairs", "We Need to Make a 20% Off"])
    assert good.score == pytest.approx(gengine.score(spec, text).score)
    assert good.score > bad.score


def test_each_line_names_its_source():
    assert {(line.source, bool(line.pattern)) for line in gengine.generate(include=["tea"])} == {("pattern", True)}
    assert {(line.source, line.pattern) for line in gengine.generate(OPEN_TEXT_ONLY)} == {("open", None)}


OPEN_TEXT_ONLY = {"positions": {4: "of", 8: "Glasgow", 11: "the"}, "words": 16, "style": "plain"}


@pytest.mark.parametrize("name", ["topic", "dependency", "fluency", "cohesion"])
def test_a_weight_moves_open_text_too(name):
    spec = OPEN_TEXT_ONLY | {"topic": ["music"]}
    low, high = (gengine.generate(spec, weights={name: weight}) for weight in (0.01, 8))
    assert {line.source for line in low + high} == {"open"}
    assert min(line.raw[name] for line in high) > fmean(line.raw[name] for line in low)


def test_a_scorer_or_a_source_is_one_entry_in_its_registry(monkeypatch):
    class Long(LineScorer):
        def score(self, batch):
            return batch.length / 10

    class Copy(PatternSource):
        name = "copy"

    monkeypatch.setitem(SCORERS, "long", Entry(Long, 1))
    monkeypatch.setattr(writer, "SOURCES", [Copy])
    line = gengine.generate(include=["tea"])[0]
    assert (line.source, line.scores["long"]) == ("copy", len(checker.words_of(line.text)) / 10)
