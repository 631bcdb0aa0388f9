"""Compression of lines as people paste them. All are model-written."""

import json

import pytest

import gengine

SENTENCE = "Ann Lee, a retired nurse, won the election."
SHORT = "Ann Lee won the election."
DAM = "It was a quiet morning in the village. Nobody expected trouble. Then the dam burst and flooded 200 homes."


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"\x1b[32m{SENTENCE}\x1b[0m", SHORT),
        ("**Ann Lee**, a *retired* nurse, won the [election](https://vote.example/2).", SHORT),
        ("Ann Lee, a retired nurse,[1] won the election.[2][3]", SHORT),
        (f"- {SENTENCE}", f"- {SHORT}"),
        (f"(iv) {SENTENCE}", f"(iv) {SHORT}"),
        (f"NEW YORK (AP) - {SENTENCE}", f"NEW YORK (AP) - {SHORT}"),
        (f"## {SENTENCE}", f"## {SHORT}"),
        (f"Tom Hart: {SENTENCE}", f"Tom Hart: {SHORT}"),
    ],
)
def test_markup_survives_or_goes_cleanly(line, expected):
    result = gengine.compress(line, max_chars=len(expected))
    assert (result.text, result.source) == (expected, line)
    assert [line[start:end] for start, end in result.offsets][-5:] == SHORT[:-1].split()


def test_a_label_counts_towards_the_budget():
    (result,) = gengine.compress([f"Tom Hart: {SENTENCE}"], max_words=6)
    assert (result.ok, result.shortest) == (False, f"Tom Hart: {SHORT}")


def test_each_sentence_of_a_line_is_shortened():
    second = "Bo Chan, a local farmer, congratulated the winner."
    assert gengine.compress(f"{SENTENCE} {second}").text == f"{SHORT} Bo Chan congratulated the winner."
    assert gengine.compress(f"{SENTENCE} {second}", max_words=5).text == SHORT


def test_a_pronoun_keeps_the_sentence_that_it_points_to():
    text = "Lopez joined Acme in 2010. Brown joined Bolt in 2012. He robbed a bank on Monday."
    results = [gengine.compress([text], max_words=size)[0].text for size in range(3, 16)]
    assert any("He robbed" in result and result != text for result in results)
    assert all("Brown" in result for result in results if "He robbed" in result)


def test_a_code_fence_and_a_merge_tag_are_left_alone():
    fence, tagged = gengine.compress(["```python", f"*|FNAME|*, {SENTENCE}"])
    assert (fence.text, fence.ok, tagged.text[:10]) == ("```python", True, "*|FNAME|*,")


def test_the_headline_of_a_text_is_its_main_news():
    assert "dam bursts and floods 200 homes" in gengine.headline(DAM).text.lower()
    assert "quiet" not in gengine.headline(DAM, max_words=30).text


def test_a_verb_that_can_name_a_state_still_gives_the_news():
    text = "The ferry ran aground near Skye on Sunday. All 40 passengers were taken off by lifeboat."
    assert "aground" in gengine.headline(text).text


def test_a_negation_on_another_matter_does_not_stop_a_headline():
    text = "Acme has bought a mill. No jobs will be lost, and the town has never been happier."
    assert gengine.headline(text).text == "Acme buys mill"


@pytest.mark.parametrize(
    "text",
    [
        "The minister resigned on Tuesday. That was the claim on social media, but it was false.",
        "Get free delivery today. Minimum spend $50.",
    ],
)
def test_a_sentence_that_qualifies_another_stays_with_it(text):
    assert text.split(". ")[1][-12:] in gengine.compress([text], max_words=4)[0].shortest
    with pytest.raises(gengine.Unsatisfiable, match="no one sentence"):
        gengine.headline(text)


@pytest.mark.parametrize(
    "line", ["El gobierno no aprobó el viernes el plan para la nueva biblioteca.", "政府周五没有批准新图书馆的计划。"]
)
def test_other_languages_are_refused(line, run):
    for shorten in (gengine.compress, gengine.headline):
        with pytest.raises(gengine.InputError, match="English only"):
            shorten(line)
    status, out, err = run("compress", "--max-words", 5, stdin=f"{line}\n{SENTENCE}\n")
    assert (status, out) == (1, f"{line}\n{SHORT}\n")
    assert ":1: this works on English only" in err


def test_keep_finds_a_name_inside_a_word():
    text = "The senate rejected the budget on Monday, dealing a setback to the Macron-led coalition."
    result = gengine.compress(text, keep=["Macron"])
    assert "Macron-led" in result.text
    assert result.notes == []


def test_an_entry_that_matches_nothing_gets_a_note(run):
    assert gengine.compress(SENTENCE, keep=["nurse", "doctor"]).notes == ['keep: "doctor" is not in the text']
    status, _, err = run("compress", "--keep", "nurse", "--keep", "doctor", stdin=f"{SENTENCE}\n\n{DAM}")
    assert (status, err.count("keep:"), "doctor" in err) == (0, 1, True)


def test_the_command_reports_the_shortest_version(run):
    assert json.loads(run("compress", "--max-words", 2, "--format", "jsonl", stdin=SENTENCE).out)["shortest"] == SHORT
