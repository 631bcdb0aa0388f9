"""Drafts, their repair, and what programs are given."""

import json
import random
import re

import pytest

import gengine
from tests import checker

LINES = [
    "Fresh bread is waiting on the corner every morning.",
    "We do not close until the last guest has gone home.",
    "The quiet river carries the leaves toward the sea.",
    "Maria paid $4.50 for 2 big apples, and she wasn't sorry.",
    "A small dog slept beneath the old wooden table.",
    "Your driver is 5 minutes away",
]


def test_a_valid_draft_comes_first_and_untouched_then_a_mended_one_then_our_own():
    spec = {"include": ["tea"], "characters": {"max": 30}}
    drafts = [
        "We do not rush our pots of tea.",
        # Under a negation, `good` cannot go.
        "We do not rush a good cup of tea.",
        "Coffee is the answer.",
        "tea,  “properly” made ☕",
        "Tea, now!",
        "Tea, then!",
    ]
    lines = gengine.generate(spec, drafts=drafts, count=6)
    assert [line.source for line in lines] == ["draft"] * 3 + ["repair"] + ["pattern"] * 2
    assert {line.text for line in lines[:3]} == set(drafts[3:])
    assert (lines[3].draft, bool(lines[3].changes)) == (drafts[0], True)
    assert not any(checker.violations(line.text, spec) for line in lines)
    assert [note for note in lines.notes if "Coffee is the answer." in note and "lacks tea" in note]
    assert [note for note in lines.notes if "a good cup" in note and "3 characters too long" in note]
    assert lines[0].text_score == pytest.approx(gengine.score(spec, lines[0].text).score)


@pytest.mark.pinned
@pytest.mark.parametrize(
    ("spec", "draft", "mended"),
    [
        ({"characters": {"max": 22}}, "Good bread takes time..", None),
        ({"characters": {"max": 21}}, "Good bread takes time.", "Good bread takes time"),
        ({"words": 5}, "We do not cut any corners.", "We don't cut any corners."),
        ({"syllables": 7}, "We're open until midnight", None),
        ({"exclude": ["begin"]}, "Great days begin with oats.", "Great days start with oats."),
        ({"include": ["kids"], "style": "plain"}, "The children ran home.", "The kids ran home."),
        ({"include": ["Brewly"]}, "Mornings start at brewly.", "Mornings start at Brewly."),
        ({"exclude": ["huge"], "style": "plain"}, "It was a huge wave.", None),
        ({"case": "title", "end": "none"}, "Bread for the whole street.", "Bread for the Whole Street"),
        ({"rhyme": "art", "style": "verse"}, "We wait for spring to begin", "We wait for spring to start"),
    ],
)
def test_the_mildest_edit_is_made(spec, draft, mended):
    result = gengine.repair(spec, draft)
    assert result.text == mended or mended is None
    assert result.ok == (not checker.violations(result.text, spec))
    assert not re.search(r"\ba [aeio]|\ban [^aeiouh]", result.text)


@pytest.mark.parametrize("seed", range(40))
def test_a_repair_is_valid_and_keeps_names_numbers_and_negations(seed):
    generator = random.Random(seed)
    draft = generator.choice(LINES)
    sizes = gengine.measure(draft)._asdict()
    key = generator.choice(["words", "characters", "characters", *(["syllables"] * (not re.search(r"\d", draft)))])
    miss = generator.choice([-1, 1]) * generator.randint(1, 6 if key == "characters" else 2)
    spec = {key: sizes[key] + miss, "style": generator.choice(["slogan", "plain", "verse"])}
    result = gengine.repair(spec, draft)

    def fixed(text):
        return re.findall(r"Maria|\$?\d[\d.]*\d|\d(?: minutes)?|driver", text), len(re.findall(r"\bnot\b|n't", text))

    assert fixed(result.text) == fixed(draft)
    if result.ok:
        assert not checker.violations(result.text, spec)
    else:
        assert (result.text, result.changes) == (draft, [])


def test_most_near_misses_are_mended():
    near = [gengine.repair({"characters": len(line) + miss}, line) for line in LINES for miss in (-2, -1, 1, 2, 3)]
    assert sum(result.ok for result in near) > 0.8 * len(near)


@pytest.mark.parametrize(
    ("spec", "draft"),
    [
        ({"include": ["phone"]}, "Your driver is 5 minutes away"),
        ({"avoid_letters": "v"}, "Visit Velvet Valley"),
        ({"words": {"max": 4}, "style": "plain"}, "Do not give this to children under three."),
        ({"end": "?"}, "We bake all night."),
    ],
)
def test_what_cannot_keep_its_meaning_is_refused(spec, draft):
    result = gengine.repair(spec, draft)
    assert (result.ok, result.text, result.changes) == (False, draft, [])
    assert next(iter(spec)) in result.reason


def test_poems_go_whole():
    spec = {"lines": [{"words": 5}, {"words": 5}], "rhyme_scheme": "AA", "include": ["sea"]}
    good, near, short = (
        "We sail across the sea,\nmy little dog and me",
        "We do not fear the sea,\nmy little dog and me",
        "The sea",
    )
    poems = gengine.generate(spec, drafts=[short, near, good], count=3)
    assert [poem.text for poem in poems[:2]] == [good, "We don't fear the sea,\nmy little dog and me"]
    assert [poem.source for poem in poems[:2]] == ["draft", "repair"]
    assert len(poems) == 3
    assert "lines: has 1, not 2" in gengine.repair(spec, short).reason


@pytest.mark.parametrize(
    "content",
    [
        "Tea for two.\nTea, at last!\n",
        "\ufeffIdeas:\r\n\r\n1. Tea for two.\r\n2) “Tea, at last!”\r\n",
        'Tea ideas\n\n- **Tea for two.** (12 characters)\n- "Tea, at last!"\n',
    ],
)
def test_a_file_of_drafts_as_people_save_it(write, content):
    write("ideas.txt", content)
    lines = gengine.generate(write("spec.yaml", "drafts: {file: ideas.txt}\ncount: 2"))
    assert {line.text for line in lines} == {"Tea for two.", "Tea, at last!"}


def test_the_repair_command_shows_its_changes_and_prints_only_valid_lines(run):
    status, out, err = run("repair", "--words", 5, "We do not cut any corners.", "No.", "We bake the bread ourselves.")
    assert (status, out) == (1, "We don't cut any corners.\nWe bake the bread ourselves.\n")
    assert "do not → don't" in err
    assert "4 words too short" in err
    row = json.loads(run("repair", "--words", 5, "--format", "jsonl", stdin="We do not cut any corners.\n").out)
    assert row["changes"] == [{"old": "do not", "new": "don't"}]


def test_score_needs_no_spec_file_and_says_by_how_much(run):
    status, out, _ = run(
        "score", "--max-chars", 20, "--meter", "iambic", "--include", "tea", "The tea is a morning joy."
    )
    assert status == 1
    assert "5 characters too long" in out
    assert "syllable 5 should be unstressed" in out
    assert run("score", "Tea.", "--words", 1, "Milk.").out.count(" = ") == 2


def test_a_function_is_a_constraint():
    constraints = {"no_s": lambda text: "s" not in text.lower()}
    for spec in ({"include": ["tea"]}, {"words": 12, "positions": {4: "of", 8: "Berlin"}}, {"lines": 2, "count": 2}):
        lines = gengine.generate(spec, constraints=constraints)
        assert len(lines) == spec.get("count", 10)
        assert not any("s" in line.text.lower() for line in lines)
    assert gengine.score({}, "Yes.", constraints=constraints).violations[0].startswith("no_s")
    assert "s" not in gengine.repair({}, "We start early.", constraints=constraints).text


def test_a_spec_can_name_an_installed_constraint(install):
    install("gengine.constraints")
    assert all(line.text.endswith("?") for line in gengine.generate({"constraints": ["asks"]}, count=3))
    with pytest.raises(gengine.SpecError, match="did you mean asks"):
        gengine.generate(constraints=["ask"])


def test_results_as_data_and_in_a_notebook():
    lines = gengine.generate(drafts=["Tea <b>now</b>"], seed=7, count=2)
    data = json.loads(json.dumps(lines.to_dict()))
    assert (data["seed"], data["version"], data["lines"][1]["seed"]) == (7, gengine.__version__, 7)
    assert data["lines"][0]["text"] == "Tea <b>now</b>"
    assert repr(lines[0]) == f"Line('Tea <b>now</b>', score={lines[0].score:.2f})"
    assert "Tea &lt;b&gt;now" in lines._repr_html_()


def test_words_are_found_by_sound_and_length():
    found = gengine.find_words(rhyme="night", stress="x/", length={"max": 7})
    assert "delight" in [word.text for word in found]
    spec = {"rhyme": "night", "meter": "x/", "word_length": {"max": 7}}
    assert not any(checker.violations(word.text, spec) for word in found)
