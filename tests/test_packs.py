"""Building, layering and opening packs."""

import json
import shutil
from collections import Counter

import kenlm
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gengine
from gengine.cli.main import main
from gengine.lm.build import pipeline, shards
from gengine.lm.build.counting import Tally
from gengine.lm.build.kneser_ney import count_ngrams, estimate, write_arpa
from gengine.lm.build.recipe import Recipe, Source
from gengine.lm.build.sources import read_source
from gengine.lm.models.ngram import SENTENCE_START, NgramStates, load_kenlm
from gengine.lm.pack.sparse import SparseRows
from gengine.lm.pack.store import PACKS, Store
from gengine.lm.pack.tables import Patterns
from gengine.lm.syntax.conllu import format_conllu
from tests.conftest import ROOT

LORE = (ROOT / "docs" / "examples" / "lore.txt").read_text()
TOKENS = ["<pad>", "<s>", "</s>", *"abcdefghijklmnopqrst"]


def estimated(lines, min_counts):
    stream = np.concatenate(lines).astype(np.uint16)
    return estimate([count_ngrams(stream, 1, order + 1) for order in range(len(min_counts))], 1, min_counts)


def arpa_of(path, min_counts=(1, 1, 1, 1), sentences=2000):
    random = np.random.default_rng(0)
    lines = [[1, *(np.minimum(random.zipf(1.4, random.integers(1, 8)), 20) + 2), 2] for _ in range(sentences)]
    write_arpa(estimated(lines, min_counts), TOKENS, path)
    return path


@pytest.fixture(scope="module")
def lore(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs") / "lore"
    assert main(["build", str(ROOT / "docs" / "examples" / "lore.txt"), "--out", str(folder)]) == 0
    return folder


@pytest.mark.parametrize("min_counts", [(1, 1, 1, 1), (1, 2, 3, 4)])
def test_kneser_ney_probabilities_sum_to_one_in_kenlm(tmp_path, min_counts):
    ngrams = NgramStates(load_kenlm(arpa_of(tmp_path / "model.arpa", min_counts)), TOKENS)
    state, words = np.array([SENTENCE_START]), np.array([*range(2, len(TOKENS)), TOKENS.index("<pad>")])
    for token in (3, 3, 4, 20, 9):
        *known, unknown = 10 ** ngrams.advance(np.repeat(state, len(words)), words)[0]
        assert sum(known) + unknown * (60_000 - len(known)) == pytest.approx(1, abs=1e-3)
        state = ngrams.advance(state, np.array([token]))[1]


def test_kneser_ney_counts_contexts_not_occurrences():
    # `b` is the commoner word but only ever follows `a`; `c` follows three different words.
    lines = [[1, 3, 4, 2]] * 9 + [[1, 6, 5, 2], [1, 7, 5, 2], [1, 8, 5, 2]]
    unigrams = estimated(lines, (1, 1))[0]
    probability = dict(zip(unigrams.grams.tolist(), unigrams.probability, strict=True))
    assert probability[5] > probability[4]


def test_the_adapter_agrees_with_kenlm(tmp_path):
    model = load_kenlm(arpa_of(tmp_path / "model.arpa"))
    ngrams, state, total = NgramStates(model, TOKENS), np.array([SENTENCE_START]), 0
    for token in ["a", "b", "a", "t", "</s>"]:
        value, state = ngrams.advance(state, np.array([TOKENS.index(token)]))
        total += value[0]
    assert isinstance(model, kenlm.Model)
    assert total == pytest.approx(model.score("a b a t"), abs=1e-4)


@given(st.dictionaries(st.tuples(st.integers(0, 5), st.integers(0, 30)), st.integers(1, 255)))
def test_sparse_rows_behave_like_a_dict(cells):
    keys, items = np.array(list(cells), dtype=int).reshape(-1, 2).T
    table = SparseRows.of(keys, items, np.array(list(cells.values())))
    asked = [(key, item) for key in range(7) for item in range(32)]
    assert table.get(*np.array(asked).T).tolist() == [cells.get(pair, 0) for pair in asked]


def test_a_users_kenlm_file_replaces_the_packs(tmp_path):
    own = gengine.score({"kenlm": arpa_of(tmp_path / "model.arpa")}, "Fresh coffee is good.")
    assert own.raw["fluency"] < gengine.score({}, "Fresh coffee is good.").raw["fluency"] - 0.5
    assert len(gengine.generate(include=["tea"], kenlm=tmp_path / "model.arpa")) == 10


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: b"\xff\xfe\x00" * 99, lambda data: b""]
)
def test_a_bad_kenlm_file_gets_one_line(run, tmp_path, damage):
    path = arpa_of(tmp_path / "model.arpa")
    path.write_bytes(damage(path.read_bytes()))
    status, _, err = run("generate", "--kenlm", path)
    assert (status, err.count("\n")) == (2, 1)
    assert "model.arpa" in err


@pytest.mark.pinned
def test_a_small_pack_lends_its_style_and_words_over_english(lore):
    lines = [line.text for line in gengine.generate(pack=lore, include=["{town}"])]
    assert len(lines) == 10
    assert not set(lines) & set(LORE.splitlines())
    assert any("glimmerwine" in line.text.lower() for line in gengine.generate(pack=lore, topic=["glimmerwine"]))
    assert len(gengine.generate(pack=lore, style="slogan", include=["laptop"], initials="ALFY")) > 0
    assert "lore.txt" in (lore / "CARD.md").read_text()
    sayings = gengine.generate(pack=lore, include=["{town}"], count=5)
    assert "".join(f"{line.text}\n" for line in sayings) in (ROOT / "docs" / "packs.md").read_text("utf-8")


def test_packs_stack_and_can_stand_alone(run, lore, tmp_path):
    bank = (ROOT / "lm" / "styles" / "proverb" / "sayings.tsv").read_text().splitlines()
    (tmp_path / "sayings.txt").write_text("\n".join(row.partition("\t")[0] for row in bank if row[0] != "#"))
    assert run("build", tmp_path / "sayings.txt", "--out", tmp_path / "alone", "--standalone").status == 0
    assert len(gengine.generate(pack=tmp_path / "alone", include=["river"], emotion="joy")) == 10
    assert run("build", tmp_path / "sayings.txt", "--out", tmp_path / "third", "--over", lore).status == 0
    assert len(gengine.generate(pack=tmp_path / "third", style="lore", include=["river"])) == 10


def test_a_corpus_as_windows_saves_it_gives_the_same_pack(run, lore, write, tmp_path):
    corpus = write("lore.txt", "\ufeff" + LORE.replace("\n", " \r\n\r\n"))
    assert run("build", corpus, "--out", tmp_path / "lore").status == 0
    assert Store(tmp_path / "lore").checksums == Store(lore).checksums


def test_a_stopped_build_harms_nothing_and_resumes(run, lore, write, tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    out, corpus = (shutil.copytree(lore, tmp_path / "pack"), write("more.txt", LORE + "A new day brings new bread.\n"))
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "build_operators", interrupt)
        assert run("build", corpus, "--out", out).status == 130
    assert Store(out).checksums == Store(lore).checksums
    status, _, err = run("build", corpus, "--out", out)
    assert (status, "Building operators" in err, "Building vectors" in err) == (0, True, False)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["more.txt", "pack"]


def test_a_build_never_writes_over_the_users_files(run, write, tmp_path):
    status, _, err = run("build", write("lore.txt", LORE), "--out", tmp_path)
    assert (status, "did not write" in err) == (2, True)
    assert (tmp_path / "lore.txt").read_text() == LORE


@pytest.mark.parametrize(("text", "status"), [("", 2), ("?!\n", 2), ("Hello\n", 2), ("Dogs bark.\n", 0)])
def test_tiny_corpora(run, write, tmp_path, text, status):
    assert run("build", write("tiny.txt", text), "--out", tmp_path / "pack").status == status
    assert status or gengine.generate(pack=tmp_path / "pack", include=["cats"])


def test_damaged_and_newer_packs_are_refused(lore, tmp_path):
    damaged, newer = shutil.copytree(lore, tmp_path / "damaged"), shutil.copytree(lore, tmp_path / "newer")
    file = damaged / "operators" / "values.npy"
    file.write_bytes(file.read_bytes()[:-1] + b"\0")
    with pytest.raises(gengine.PackError, match=r"values\.npy is missing or damaged"):
        gengine.generate(pack=damaged)
    (newer / "pack.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(gengine.PackError, match="upgrade gengine"):
        gengine.generate(pack=newer)


def test_the_shipped_models_are_whole_credited_and_within_the_budget():
    stores = [Store(folder) for folder in PACKS.iterdir()]
    sizes = [store.verified(file).stat().st_size for store in stores for file in store.checksums]
    assert sum(sizes) < 95e6
    assert max(sizes) < 50e6
    assert all("Terms" in store.verified("CARD.md").read_text("utf-8") for store in stores)


def test_markdown_and_conllu_give_their_prose(write):
    markdown = "---\ntitle: Lore\n---\n# Old *tales*\n\n```\ncode()\n```\n\n"
    markdown += "- See [the inn](http://example.org). ![map](m.png)\n"
    conllu = "".join(map(format_conllu, gengine.parse("Trolls don't sing.")))
    lines = [
        line.text for file in (write("a.MD", markdown), write("b.conllu", conllu)) for line in read_source(Source(file))
    ]
    assert lines == ["Old tales", "See the inn.", "Trolls don't sing."]


@given(st.lists(st.lists(st.integers(0, 40), max_size=30), max_size=8), st.integers(2, 50))
def test_a_tally_is_exact_under_its_limit_and_never_over_it(parts, limit):
    tally, exact = Tally(limit), Counter(key for part in parts for key in part)
    for part in parts:
        tally.add(*np.unique(np.array(part, dtype=int), return_counts=True))
    counts = dict(zip(*(column.tolist() for column in tally.merged()), strict=True))
    assert len(counts) <= limit
    assert counts == exact or (len(exact) > limit and all(count <= exact[key] for key, count in counts.items()))


def test_a_corpus_larger_than_memory_is_sampled_and_pruned(write, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "_CHARACTERS_PER_SHARD", 8_000)
    bank = (ROOT / "lm" / "styles" / "proverb" / "morals.tsv").read_text().splitlines()[:1500]
    corpus = Source(write("morals.txt", "\n".join(row for row in bank if row[0] != "#")), style="morals")
    pipeline.build_pack(Recipe("morals", [corpus], words_in_memory=3_000, over="en"), tmp_path / "pack", jobs=1)
    assert 100 < len(Store(tmp_path / "pack").load(Patterns).style) < 600
    assert len(gengine.generate(pack=tmp_path / "pack", include=["river"])) == 10
