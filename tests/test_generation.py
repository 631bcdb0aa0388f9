"""Hard constraints, judged by the independent checker."""

import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, islice

import numpy as np
import pytest
import yaml

import gengine
from tests import checker
from tests.conftest import ROOT

SPECS = [
    {"include": ["cup of joy", "morning"], "count": 20},
    {"include": [{"lemma": "shine"}, "Lumo"]},
    {"include": [{"any": ["smooth", "bold"]}, {"word": "brew", "pos": "verb"}]},
    {"include": ["price"], "exclude": ["cheap", "ass", "low cost", "the", "good"]},
    {"include": ["flibbertigibbet"]},
    {"include": ["snorfle", "iPhone"]},
    {"include": ["no", "on", "null", "007"]},
    {"include": ["on the go"], "topic": ["coffee"]},
    {"include": ["Ben & Jerry", "don't"]},
    {"include": ["Yahoo!"], "characters": 30},
    {"include": ["{town}", "{hero}"], "placeholders": {"town": "Ravensford"}, "characters": {"max": 45}},
    {"include": ["river", "stone", "carry", "slowly", "green"], "style": "plain"},
    {"include": ["apple"], "characters": {"max": 24}, "end": "!", "case": "upper"},
    {"words": 1},
    {"include": ["ever after", "tea"]},
    {"words": 2},
    {"template": "Fresh. _. _."},
    {"words": 40, "count": 2},
    {"characters": 97, "style": "plain"},
    {"syllables": 7, "include": ["IP", "Zyntra"], "pronounce": {"Zyntra": "Z IH1 N T R AH0", "IP": "AY1 P IY1"}},
    {"rhyme": "away"},
    {"rhyme": {"with": "orange", "kind": "slant"}},
    {"meter": "x/x/x/x/", "rhyme": "night", "include": ["river"], "style": "verse"},
    {"meter": "dactylic", "syllables": {"min": 7}},
    {"initials": "ROYGBIV", "include": ["garden"]},
    {"avoid_letters": "et", "words": {"min": 5}},
    {"word_length": {"max": 4}, "words": {"min": 20}, "style": "plain"},
    {"word_length": {"min": 5}},
    {"positions": {4: "have", -1: "night"}},
    {"positions": {4: "of", 8: "Glasgow", 11: "the"}, "words": 16, "style": "plain"},
    {"template": "I left the _ ...", "topic": ["sea"]},
    {"template": "... and ... but _", "include": ["rain"]},
    {"template": "Less _, more _."},
]


@pytest.mark.parametrize("spec", SPECS, ids=str)
def test_lines_are_valid_ranked_and_all_delivered(spec):
    lines = gengine.generate(spec)
    assert {line.text: checker.violations(line.text, spec) for line in lines} == {line.text: [] for line in lines}
    assert (len(lines), lines.shortfall) == (spec.get("count", 10), None)
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)
    assert all(sum(line.scores.values()) == pytest.approx(line.score) for line in lines)
    assert not any(line.violations for line in gengine.score(spec, [line.text for line in lines[:3]]))


@pytest.mark.parametrize("seed", range(25))
def test_constraints_read_off_a_line_can_be_met_together(seed):
    generator = random.Random(seed)
    sentence = gengine.generate(style="plain", seed=seed, topic=generator.choice(["farm", "music", "storm"]), count=1)[
        0
    ].text
    spec = checker.constraints_of(sentence, generator) | {"count": 3, "style": "plain"}
    assert not any(checker.violations(line.text, spec) for line in gengine.generate(spec))


@pytest.mark.parametrize("path", sorted((ROOT / "specs").glob("*.yaml")), ids=lambda path: path.name)
def test_example_specs(path):
    spec, lines = yaml.safe_load(path.read_text()), gengine.generate(path)
    assert len(lines) == spec.get("count", 10)
    assert not any(line.violations for line in gengine.score(path, [line.text for line in lines]))
    assert "lines" in spec or not any(checker.violations(line.text, spec) for line in lines)


def test_lines_differ_and_spread_over_patterns():
    lines = gengine.generate(include=["coffee"])
    assert min(checker.distance(a.text, b.text) for a, b in combinations(lines, 2)) > 1
    assert max(Counter(line.pattern for line in lines if line.pattern).values()) <= 2


def test_no_line_repeats_a_bank():
    rows = (row for path in (ROOT / "lm" / "styles").rglob("*.tsv") for row in path.read_text().splitlines())
    bank = {tuple(checker.words_of(row.partition("\t")[0].lower())) for row in rows}
    assert not bank & {
        tuple(checker.words_of(line.text.lower())) for line in gengine.generate(topic="coffee", count=100)
    }


def test_unlike_rules_out_near_repeats():
    used = [line.text for line in gengine.generate(include=["bread"])]
    spec = {"include": ["bread"], "unlike": used}
    assert not any(checker.violations(line.text, spec) for line in gengine.generate(spec))


def test_a_tight_template_relaxes_variety_before_it_delivers_less():
    lines = gengine.generate(template="She gave me a _ gift.")
    assert len({line.text for line in lines}) == 10


def test_articles_agree_before_characters_are_counted():
    texts = {
        word: gengine.generate(template="It is a _ gift", include=[word], count=1)[0].text
        for word in ("useful", "honest")
    }
    assert texts == {"useful": "It is a useful gift.", "honest": "It is an honest gift."}
    for line in gengine.generate(include=["honest", "umbrella"], characters={"max": 32}, count=20):
        assert not re.search(r"\b[Aa] (honest|umbrella)", line.text)
        assert len(line.text) <= 32


@pytest.mark.parametrize(
    ("case", "end", "text"),
    [
        ("sentence", "auto", "The best of eBay is low-cost."),
        ("title", "none", "The Best of eBay Is Low-Cost"),
        ("upper", "!", "THE BEST OF eBay IS LOW-COST!"),
        ("lower", "...", "the best of eBay is low-cost..."),
    ],
)
def test_case_and_end(case, end, text):
    assert gengine.generate(template="the best of eBay is low-cost", case=case, end=end, count=1)[0].text == text


def test_vocabulary_limits_all_but_required_words(write):
    words = "the a cat dog sat ran on in mat sun big red is and see can we it my".split()
    lines = gengine.generate(vocabulary={"file": write("words.txt", "\n".join(words))}, include=["Zed"], style="plain")
    assert {word for line in lines for word in checker.words_of(line.text.lower())} <= {*words, "zed"}


def test_many_lines_stream_distinct_clean_and_unworn():
    texts = [line.text for line in gengine.iter_generate(topic=["night", "body"], count=1500)]
    assert len(set(texts)) == 1500
    blocked = (checker.PACK / "words" / "blocked.txt").read_text().splitlines()
    lines = [f" {' '.join(checker.words_of(text.lower()))} " for text in texts]
    assert not [entry for entry in blocked if any(f" {entry} " in line for line in lines)]
    uses = Counter(word for line in lines for word in set(line.split()) if len(word) > 4)
    assert uses.most_common(1)[0][1] < 0.1 * len(texts)
    assert len(list(islice(gengine.iter_generate(count=100_000), 3))) == 3


def test_an_obscenity_appears_when_required():
    assert all("damn" in line.text.lower() for line in gengine.generate(include=["damn"]))


def test_seeds_repeat_across_threads_and_leave_global_state_alone():
    states = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    with ThreadPoolExecutor(4) as pool:
        first, second, third, other = pool.map(lambda seed: gengine.generate(include=["tea"], seed=seed), [7, 7, 7, 8])
    assert first == second == third != other
    assert states == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002


def test_guessed_pronunciations_are_shown_and_can_be_overridden():
    assert any("Zyntra" in note for note in gengine.generate(include=["Zyntra"], syllables=7).notes)
    spec = {"include": ["Zyntra"], "syllables": 7, "pronounce": {"Zyntra": "Z IY1 IH0 N T R AH0"}}
    lines = gengine.generate(spec)
    assert not lines.notes
    assert not any(checker.violations(line.text, spec) for line in lines)


@pytest.mark.parametrize(
    ("template", "keys", "text"),
    [
        ("Why _", {"end": "?", "include": ["U.S."], "characters": 9}, "Why U.S.?"),
        ("Try _", {"include": ["Yahoo!"], "characters": 10}, "Try Yahoo!"),
        ("an _ a day", {"positions": {2: "pear"}}, "A pear a day."),
        ("Fish & _", {"include": ["chips"], "words": 2}, "Fish & chips."),
    ],
)
def test_marks_and_articles_round_typed_words(template, keys, text):
    assert [line.text for line in gengine.generate(keys, template=template)] == [text]
