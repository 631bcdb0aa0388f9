"""Typed entries, briefs in prose, forms, and lists without filler."""

import csv
import io
import re

import pytest

import gengine
from gengine.generation.brief.brief import speller_for
from gengine.generation.brief.prose import read_prose
from gengine.lm.build.sources import read_bank
from tests import checker
from tests.conftest import ROOT

LORE = """[Sighs] Another day in {town}, another rat in the ale.
"Halt," said the guard, "nobody enters {town} after dark."
Don't drink the water in {town}.
Well met, {player}! The road is long.
{player}, bring me the {item} before dawn.
They say the {item} was forged in {town} (long ago).
Hmm... the wolves are loud tonight, {player}.
"""


def texts(spec=None, **keys):
    return [line.text for line in gengine.generate(spec, **keys)]


@pytest.mark.parametrize(
    ("entry", "text", "is_met"),
    [
        ("$5", "Save 5% today.", False),
        ("5%", "Save $5 today.", False),
        ("$9.99", "Only €9.99!", False),
        ("C++", "Learn C# now.", False),
        ("Salt & Pepper", "Try Salt Pepper.", False),
        ("$9.99", "Only ($9.99)!", True),
        ("C++", "Learn C++, now.", True),
        ("Salt & Pepper", "Try Salt & Pepper.", True),
    ],
)
def test_a_symbol_is_part_of_an_entry(entry, text, is_met):
    assert (not gengine.score({"include": [entry]}, text).violations) == is_met


@pytest.mark.parametrize(
    ("entry", "placeholder"),
    [
        ("$9.99", "{price}"),
        ("1952", "{year}"),
        ("20% off", "{offer}"),
        ("Leeds, UK", "{place}"),
        ({"word": "Ravensford", "kind": "place"}, "{place}"),
        ({"word": "Zelmira", "kind": "person"}, "{person}"),
    ],
)
def test_an_entry_takes_a_place_of_its_kind(entry, placeholder):
    def neighbours(text, word):
        before, _, after = text.replace("[", "").replace("]", "").lower().partition(word.lower())
        return {("before", "".join(before.split()[-1:])), ("after", "".join(after.split()[:1]))}

    lines = [line.text for line in read_bank(ROOT / "lm/styles/slogan/wide") if placeholder in line.text]
    seen = set().union(*(neighbours(line, placeholder) for line in lines))
    word = entry if isinstance(entry, str) else entry["word"]
    found = gengine.generate(include=[entry], topic=["pizza"], count=5)
    assert {line.source for line in found} == {"pattern"}
    assert all(neighbours(line.text, word) & seen for line in found)
    assert not any(re.search(r"(?i)(call|buy) (\$|1952)", line.text) for line in found)


def test_a_thing_is_a_noun_whatever_its_capitals():
    assert not any(text.startswith("Kindle:") for text in texts(include=[{"word": "Kindle", "kind": "thing"}]))


def test_a_packs_placeholders_keep_their_places_and_its_lore_runs_out(run, write, tmp_path):
    assert run("build", write("lore.txt", LORE), "--out", tmp_path / "lore").status == 0
    many = gengine.generate(pack=tmp_path / "lore", count=1000)
    assert 10 < len(many) < 1000
    assert "run out" in many.shortfall
    found = [line.text for line in many] + texts(pack=tmp_path / "lore", include=["{player}"])
    assert {name for text in found for name in re.findall(r"{\w+}", text)} == {"{town}", "{player}", "{item}"}
    for text in found:
        assert not re.search(r"in {(player|item)}|, {(town|item)}[.!]|^{(town|item)},|(?<!the ){item}|Sighs", text)


def test_lines_stay_on_the_topic_or_fall_short():
    lines = gengine.generate(topic=["phone repair"], characters="70-90", count=30)
    assert all(re.search(r"(?i)phone|repair|fix|screen|servic|mainten", line.text) for line in lines[:10])
    few = gengine.generate(topic=["beekeeping"], avoid_letters="e", count=40)
    assert len(few) < 40
    assert "topic" in few.shortfall


def test_weak_lines_are_marked_and_one_note_points_to_a_chat_model():
    poor = gengine.generate(include=["octopus", "mortgage", "sneeze"], style="proverb")
    assert all(line.weak for line in poor)
    assert len([note for note in poor.notes if "--chat" in note]) == 1
    good = gengine.generate(include=["Brewly"], topic=["coffee"], drafts=["Brewly zzz qq."])
    assert sum(line.weak for line in good) < 3
    assert not good[0].weak
    assert not good.notes


def test_prose_gives_the_subject_the_names_and_the_figures(run):
    out = run("generate", "Crumbwell bakes sourdough bread in Leeds, from $4. Since 1952.", "--count", 40).out
    assert all(word in out for word in ("Crumbwell", "bread", "Leeds", "$4", "1952"))
    assert "cannot read" in run("generate", "my specs/coffee.yaml").err
    assert len(gengine.generate(about="Write me a haiku about rain", count=1)[0].text.splitlines()) == 3
    assert gengine.Spec(about="I need sentences about frogs").style == "plain"
    assert gengine.Spec(about="We sell framed poems.").form is None


@pytest.mark.parametrize(
    ("form", "each_line", "scheme"),
    [
        ("haiku", [{"syllables": count} for count in (5, 7, 5)], "---"),
        ("limerick", [{"meter": f"(x)x/xx/{'xx/' * long}(x)"} for long in (1, 1, 0, 0, 1)], "AABBA"),
        ("quatrain", [{"meter": "x/" * 4}] * 4, "ABAB"),
        ("sonnet", [{"meter": "x/" * 5}] * 14, "ABABCDCDEFEFGG"),
    ],
)
@pytest.mark.parametrize("topic", ["sea", "tractor"])
def test_a_poems_form(form, each_line, scheme, topic):
    bank = (ROOT / "lm/styles/verse/wide/poems.tsv").read_text("utf-8").lower()
    for poem in texts(form=form, topic=[topic], count=2):
        lines = poem.splitlines()
        assert poem.lower() not in bank
        assert not any(checker.violations(line, spec) for line, spec in zip(lines, each_line, strict=True))
        for at, line in enumerate(lines):
            for other in (other for other in range(at) if "-" not in scheme):
                rhymes = not checker.violations(line, {"rhyme": checker.words_of(lines[other])[-1]})
                assert rhymes == (scheme[at] == scheme[other]), poem


def test_a_poem_follows_a_whole_one_where_the_bank_has_its_subject():
    poems = gengine.generate(form="quatrain", topic=["birthday"], include=["Emma"])
    assert not poems[0].weak
    assert all("Emma" in poem.text for poem in poems)


def test_a_form_follows_on_from_a_given_line():
    first = "The snow is falling on the hill"
    for poem in texts(form="quatrain", lines=[{"text": first}]):
        assert poem.splitlines()[0] == first
        assert not checker.violations(poem.splitlines()[2], {"rhyme": "hill"})
        snowy, other = (
            gengine.score({"topic": [topic], "lines": 3}, poem.removeprefix(first)) for topic in ("snow", "office")
        )
        assert snowy.raw["topic"] > other.raw["topic"] + 0.2


def test_acrostics_and_mnemonics():
    assert {"".join(line[0] for line in poem.splitlines()) for poem in texts(form="acrostic", of="Emma")} == {"EMMA"}
    planets = "Mercury,Venus,Earth,Mars,Jupiter,Saturn,Uranus,Neptune"
    for lines in (texts(form="mnemonic", of=planets), texts(initials=planets, style="plain")):
        assert not any(checker.violations(line, {"initials": "MVEMJSUN"}) for line in lines)
        assert len({tuple(line.split()[:2]) for line in lines}) >= 5
    assert gengine.Spec(initials="ROY G BIV").initials == "roygbiv"


def test_a_search_ad_is_a_csv_for_the_ads_editor(run, write):
    drafts = write("ideas.txt", "Cracked Screen Sorted\n")
    brief = "Fixly repairs phones in Leeds from $29."
    (row,) = csv.DictReader(io.StringIO(run("generate", brief, "--form", "search-ad", "--drafts", drafts).out))
    assert list(row) == [f"Headline {n}" for n in range(1, 16)] + [f"Description {n}" for n in range(1, 5)]
    assert len(set(row.values())) == 19
    assert all(0 < len(text) <= (30 if label[0] == "H" else 90) for label, text in row.items())
    assert all(
        any(word in text for text in row.values()) for word in ("Fixly", "Leeds", "$29", "Cracked Screen Sorted")
    )


def test_a_form_works_with_a_chat_model():
    haiku = "Rain on the tin roof\nthe kettle starts its low song\nno one wants to leave"
    assert texts(form="haiku", count=1, chat=lambda messages: haiku) == [haiku]
    ad = gengine.generate(form="search-ad", topic=["tea"], chat=lambda messages: "Loose Leaves Daily")[0]
    assert ad.parts["Headline 1"] == "Loose Leaves Daily"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"form": "acrostic"}, "needs `of`"),
        ({"of": "EMMA"}, "goes with form"),
        ({"form": "haiku", "lines": 4}, "has 3, not 4"),
        ({"form": "sonet"}, "did you mean sonnet"),
        ({"first_letter": "ab"}, "one letter"),
        ({"include": [{"word": "x", "kind": "town"}]}, "choose from brand"),
        ({"about": "word " * 2000}, "the limit is 5,000"),
    ],
)
def test_a_bad_form_or_kind_names_its_cause(spec, message):
    with pytest.raises(gengine.SpecError, match=message):
        gengine.generate(spec)


def test_a_templates_first_word_keeps_its_role():
    lines = gengine.generate(template="Every ...")
    assert not any(gengine.parse(line.text)[0][1].upos in ("VERB", "AUX") for line in lines)


def test_sound_follows_the_part_of_speech():
    def of(pos, **spec):
        return gengine.generate(include=[{"word": "record", "pos": pos}], count=1, words=1, **spec)

    assert of("noun", meter="/x")
    with pytest.raises(gengine.Unsatisfiable):
        of("noun", meter="x/")
    assert not any(re.search(r"(?i)\bthe wind\W*$", text) for text in texts(rhyme="find", positions={-1: "wind"}))


@pytest.mark.parametrize(
    ("word", "syllables"), [("$40", 4), ("50%", 4), ("Dr.", 2), ("hmm", 1), ("$9.99", 4), ("shh", 1)]
)
def test_symbols_and_hums_are_measured_as_they_are_said(word, syllables):
    assert gengine.measure(word).syllables == syllables
    assert not gengine.score({"syllables": syllables}, word).violations


def test_a_hard_rhyme_takes_the_blame():
    with pytest.raises(gengine.NotFound, match=r"rhyme_scheme.*priya"):
        gengine.generate(lines=[{"text": "A girl called Priya"}, {"meter": "x/xx/xx/"}], rhyme_scheme="AA", count=1)


def test_another_script_gets_a_note():
    assert "English only" in gengine.generate(include=["咖啡"], count=1).notes[0]


def test_yaml_as_people_write_it(write):
    def load(text):
        return gengine.load_spec(write("spec.yaml", text))

    assert (load("rhyme: null").rhyme, str(load("include: [null]").include[0])) == (None, "null")
    assert load("lines:\n- &short {words: 3}\n- {<<: *short, end: none}").lines[1].keys() == {"words", "end"}
    assert load("words: 5 #short").words.max == 5
    for text, message in (("template: I am #1 in _", "quotes"), ('end: "\\U99999999"', "not valid YAML")):
        with pytest.raises(gengine.SpecError, match=message):
            load(text)


@pytest.mark.parametrize(
    ("about", "topic", "names"),
    [
        ("Pedalo fixes bikes in York from $15.", "bike repair", {"Pedalo", "York", "$15"}),
        ("Wagtail walks dogs.", "dog walking", {"Wagtail"}),
        ("Crumbwell bakes bread, and opens in May.", "bread", {"Crumbwell"}),
    ],
)
def test_prose_tells_work_on_a_thing_from_its_sale(about, topic, names):
    prose = read_prose(about, speller_for(gengine.Spec()))
    assert (prose.topics[0], {entry.text for entry in prose.entries}) == (topic, names)


def test_a_price_is_for_what_the_brief_prices():
    priced = [text for text in texts(about="Pedalo fixes bikes in York from $15.", count=40) if "$15" in text]
    assert priced
    assert not [text for text in priced if "bike" in text.lower() and "repair" not in text.lower()]


def test_a_later_sentence_may_name_the_form():
    assert gengine.Spec(about="Rosa is ninety. A birthday poem.").form == "quatrain"
