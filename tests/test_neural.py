"""The neural writer. Whatever a model with random weights likes, the constraints must hold."""

import gc
import re
import subprocess
import sys

import pytest

import gengine
from gengine.generation.brief import brief_for
from gengine.lm.neural import load_causal_model
from tests import checker
from tests.tiny_models import tiny_model

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="module")
def small():
    pytest.importorskip("torch")
    hub = pytest.importorskip("huggingface_hub")
    try:
        hub.hf_hub_download(SMALL_MODEL, "config.json")
    except OSError:
        pytest.skip("the model hub is out of reach")
    return SMALL_MODEL


def own_lines(spec, model, **keys):
    """With weights under which any of the model's lines beats any other."""
    lines = gengine.generate(spec, neural=model, weights={"shape": -100}, **keys)
    return [line for line in lines if line.source == "neural"]


@pytest.mark.parametrize(
    "spec",
    [
        {"include": ["Lumo", "cup of joy"], "characters": {"max": 50}},
        {"initials": "MVEMJ", "avoid_letters": "s"},
        {"rhyme": "away", "syllables": 8, "exclude": ["day"]},
        {"characters": 31, "include": ["don't"]},
        {"meter": "x/x/x/", "style": "verse"},
        {"template": "Less _, more _"},
        {"positions": {2: "espresso", -1: "home"}, "words": 5, "end": "!", "case": "upper"},
    ],
    ids=str,
)
def test_constraints_hold_whatever_the_model_likes(tiny, spec):
    lines = own_lines(spec, tiny, count=4)
    assert lines
    assert all("neural" in line.scores and not checker.violations(line.text, spec) for line in lines)


def test_a_tokenizer_that_marks_the_starts_of_words(tmp_path):
    spec = {"include": ["tea"], "words": 4}
    lines = own_lines(spec, tiny_model(tmp_path, has_word_starts=True), count=2)
    assert lines
    assert not any(checker.violations(line.text, spec) for line in lines)


@pytest.mark.parametrize("spec", [{"include": ["Lumo"], "words": 5}, {"rhyme": "day", "words": 4}], ids=str)
def test_a_line_scores_the_same_when_it_is_read_afresh(small, spec):
    lines = own_lines(spec, small, count=2)
    again = gengine.score(spec, [line.text for line in lines], neural=small)
    # In 8 bits, a rounding can go either way.
    assert [line.raw["neural"] for line in again] == pytest.approx([line.raw["neural"] for line in lines], abs=0.15)


def test_the_first_lines_come_before_the_main_search(tiny, monkeypatch):
    from gengine.generation.neural.source import NeuralSource

    search, rounds = NeuralSource.search, []
    monkeypatch.setattr(NeuralSource, "search", lambda *given: rounds.append(1) or search(*given))
    lines = gengine.iter_generate(neural=tiny, words=4)
    next(lines)
    assert len(rounds) == 1
    assert len(list(lines)) == 9
    assert len(rounds) > 1


def test_the_prompt_has_the_brief_near_lines_and_a_poems_earlier_lines():
    spec = gengine.Spec(about="We roast coffee by the harbor.", include=["Brewly", "morning"])
    request, answer = brief_for(spec).goals.prompt
    assert "We roast coffee by the harbor." in request
    assert len(re.findall(r"(?im)^.*(coffee|roast|brew|cup|bean).*$", answer)) >= 5
    assert "'Brewly' and 'morning'" in request
    assert "The tide is out\n" in brief_for(spec, earlier=["The tide is out"]).goals.prompt.answer


def test_a_users_own_lines_are_the_examples(run, write, tmp_path):
    lore = "\n".join(
        f"{who} fear the {what} of {{town}}." for who in ("Wolves", "Kings") for what in ("bells", "gates")
    )
    assert run("build", write("lore.txt", lore), "--out", tmp_path / "lore").status == 0
    assert "of {town}." in brief_for(gengine.Spec(pack=tmp_path / "lore")).goals.prompt.answer


def test_the_screen_binds_the_model(tiny):
    with pytest.raises(gengine.SensitiveSubject):
        gengine.generate(topic=["suicide"], neural=tiny)
    assert not own_lines({"topic": ["cancer"]}, tiny, count=2)


def test_a_real_model_knows_more_than_the_offline_sources(small):
    facts = {
        "When water freezes it becomes _": "ice",
        "The opposite of cold is _": "hot|warm|heat",
        "A baby cat is called a _": "kitten",
        "We see with our eyes and hear with our _": "ears",
        "A ripe banana is _": "yellow|sweet|soft",
        "A week has seven _": "days",
        "Two plus two makes _": "four",
        "A spider spins a _": "web",
    }

    def known(**keys):
        tops = (gengine.generate(template=fact, style="plain", count=1, **keys)[0].text for fact in facts)
        return sum(bool(re.search(rf" ({word})\W$", top)) for top, word in zip(tops, facts.values(), strict=True))

    assert known(neural=small) >= known() + 2


def test_a_real_model_ends_its_own_lines_and_spells_long_words(small):
    lines = own_lines({"topic": ["coffee"], "include": ["Brewly"]}, small, count=6)
    assert len({len(line.text.split()) for line in lines}) > 1
    assert own_lines({"template": "A cappuccino is milk and a shot of _", "first_letter": "A"}, small)


def test_a_real_model_writes_a_poem(small):
    spec = {"lines": [{"text": "The tide is out"}, {"syllables": 6}], "rhyme_scheme": "AA", "count": 1}
    (poem,) = own_lines(spec, small)
    assert not checker.violations(poem.text.splitlines()[1], {"syllables": 6, "rhyme": "out"})


def test_repair_with_a_model_keeps_the_guarantee(small):
    spec, draft = {"characters": 30}, "Our little shop sells fine bread."
    result = gengine.repair(spec, draft, neural=small)
    assert result.ok
    assert not checker.violations(result.text, spec)
    assert result.cost != gengine.repair(spec, draft).cost


@pytest.mark.parametrize("command", [["generate"], ["repair", "--words", "2", "A very big dog."]])
def test_a_missing_extra_is_named(command):
    script = (
        f"import sys; sys.modules['torch'] = None; from gengine.cli.main import main; main({[*command, '--neural']})"
    )
    outcome = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'pip install ".[neural]"' in outcome.stderr


def test_a_finished_brief_frees_its_cache_for_the_next(tiny):
    model = load_causal_model(tiny)
    gc.collect()
    gc.disable()
    try:
        model.idle.clear()
        gengine.generate(neural=tiny, words=3, count=1)
        assert model.idle
    finally:
        gc.enable()


def test_case_and_a_closing_mark_do_not_change_the_models_view(small):
    texts = ["Good talk starts with tea.", "Good Talk Starts with Tea", "GOOD TALK STARTS WITH TEA."]
    (value,) = {line.raw["neural"] for line in gengine.score({}, texts, neural=small)}
    assert value > -2


def test_a_model_does_not_pad_the_list_with_loops(tiny):
    lines = gengine.generate(vocabulary=["zzzq"], include=["Brewly"], count=2, neural=tiny)
    assert [line.text.count("Brewly") for line in lines] == [1]


def test_a_missing_folder_is_named(tiny, tmp_path):
    with pytest.raises(gengine.PackError, match="no such folder"):
        gengine.generate(neural=tmp_path / "missing")
