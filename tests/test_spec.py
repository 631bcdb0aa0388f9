import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gengine
from gengine import Spec, SpecError, load_spec
from gengine.cli.spec_flags import LIST_FLAGS, VALUE_FLAGS
from gengine.generation.spec.model import KEYS


def required(spec):
    return [str(entry) for entry in spec.include]


def test_yaml_words_stay_words(write):
    spec = load_spec(write("spec.yaml", "include: [no, on, null, 007]\nweights: {topic: 1e3}\nend: !\n"))
    assert required(spec) == ["no", "on", "null", "007"]
    assert (spec.weights, spec.end) == ({"topic": 1000.0}, "!")


@pytest.mark.parametrize(
    ("loose", "strict"),
    [
        ("include: coffee, morning", {"include": ["coffee", "morning"]}),
        ("Emotion: Joy\ncolour: Grey", {"emotion": "joy", "color": "gray"}),
        ("words: 4-8", {"words": {"min": 4, "max": 8}}),
        ("include: [{town}]", {"include": ["{town}"]}),
        ("include:\n  - {town}\n  - 1,000 cups\nexclude:\n", {"include": ["{town}", "1,000 cups"]}),
        ("\ufeff# A comment\r\n\r\nword-length: {Max: 6}\r\n", {"word_length": {"max": 6}}),
        ("meter: iambic pentameter", {"meter": "x/x/x/x/x/"}),
        ("include:\xa0[tea.]", {"include": ["tea"]}),
        ("exclude:\n  - tea, coffee\navoid_letters: a and e", {"exclude": ["tea", "coffee"], "avoid_letters": "ae"}),
        ("", {}),
    ],
)
def test_specs_are_read_as_meant(write, loose, strict):
    assert load_spec(write("spec.yaml", loose)) == Spec(**strict)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("count: 3\nsylables: 7", r"spec.yaml:2: sylables: unknown key; did you mean syllables\?"),
        ("exclude: [a]\ncount: 3\nexclude: [b]", "exclude is given twice, on lines 1 and 3"),
        ("count: 3\nemotion: joyy", r"spec.yaml:2: .*did you mean joy\?"),
        ("count: 3\ncolour: blu", r"spec.yaml:2: .*did you mean blue\?"),
        ("include:\n  - tea\n  - {lemma: go, pos: vrb}", r"spec.yaml:3: .*did you mean verb\?"),
        ("weights:\n  topic: 1\n  fluncy: 2", r"spec.yaml:3: .*did you mean fluency\?"),
        ("count: 3\nstyle: slogn", r"spec.yaml:2: .*did you mean slogan\?"),
        ("words: {min: 8, max: 4}", "min .* is above max"),
        ("count: 1e9", "from 1 to 100,000"),
        ("include: [tea", "spec.yaml:1: not valid YAML"),
        ("- tea", "a spec is a mapping"),
        ("include: #1 coffee", "comment"),
        ("include: [1,000 cups]", "splits a number"),
        ("exclude: banned.txt", "looks like a file"),
        ("unlike: used.txt", "cannot read .*used.txt"),
        ("version: 2", "upgrade"),
        ("pronounce: {Zyntra: Z IH N T R AH0}", "add its stress"),
        ("unlike: {file: missing.txt}", "cannot read .*missing.txt"),
        ("rhyme_scheme: ABAB\nlines: 3", "4 letters for 3 lines"),
        (
            "a: &a [x, x]\n"
            + "".join(f"{b}: &{b} [{f'*{a}, ' * 20}]\n" for a, b in zip("abcdef", "bcdefg", strict=True)),
            "limit",
        ),
        ("include: " + "[" * 5000, "nested"),
        ("include: &a [*a]", "nested"),
    ],
)
def test_errors_give_the_place_and_the_mend(write, text, message):
    with pytest.raises(SpecError, match=message):
        gengine.generate(write("spec.yaml", text))


def test_a_tag_runs_no_code(write, tmp_path):
    with pytest.raises(SpecError):
        load_spec(write("spec.yaml", f"count: !!python/object/apply:os.mkdir [{tmp_path / 'made'}]"))
    assert not (tmp_path / "made").exists()


def test_paths_start_from_the_spec_file(write):
    write("used.txt", "\ufeffOld line one.\r\n\r\nOld line two.\r\n")
    assert load_spec(write("spec.yaml", "unlike: {file: used.txt}")).unlike == ("Old line one.", "Old line two.")


def test_keywords_replace_keys_and_ceilings_keep_the_floor(write):
    spec = load_spec(write("spec.yaml", "include: [tea]\nwords: 4-8"), include="milk", max_words=6)
    assert (required(spec), spec.words.min, spec.words.max) == (["milk"], 4, 6)
    with pytest.raises(SpecError, match="did you mean count"):
        gengine.generate(cuont=3)


def test_every_key_has_a_flag():
    assert set(KEYS) - {*LIST_FLAGS, *VALUE_FLAGS} == {"version"}


LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text("ab1 ,-_.{}/x=", max_size=6)
NAMES = st.sampled_from("min max any lemma pos with top text beam 1".split())


@given(
    st.sampled_from(KEYS),
    st.lists(
        st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=2)),
        max_size=20,
    ),
)
def test_any_value_is_refused_cleanly_or_survives_a_second_reading(key, values):
    for value in values:
        with contextlib.suppress(SpecError):
            spec = load_spec({key: value})
            assert load_spec(spec) == spec
