"""What users stored with a release still opens. Add an archive for each new format, and never change an old one.

`format-1.tar.xz` holds what `gengine build` and `gengine train` wrote from a few model-written lines. Its segmenter has
the commonest words of jieba's dictionary, and its parser the English word tables; the shipped cards give their terms.
"""

import json
import tarfile

import pytest

import gengine
from tests.conftest import ROOT

pytestmark = pytest.mark.pinned

PILOTS = "The pilots met in the park on Monday."


@pytest.fixture(scope="module", params=sorted((ROOT / "tests" / "fixtures").glob("format-*")), ids=lambda p: p.name)
def stored(request, tmp_path_factory):
    with tarfile.open(request.param) as archive:
        archive.extractall(folder := tmp_path_factory.mktemp("stored"), filter="data")
    return folder


def test_pack(stored):
    lines = gengine.generate(pack=stored / "pack", include=["{town}"])
    assert "In {town}, even the rodents carry daggers." in [line.text for line in lines]


def test_parser(run, stored):
    out = run("parse", "--model", stored / "parser", stdin="Glimmerwine warms the coldest knight.").out
    assert [row.split("\t")[6] for row in out.splitlines()[1:7]] == list("205522")


def test_segmenter(stored):
    assert gengine.segment("他们今天去图书馆", model=stored / "segmenter") == ["他们", "今天去", "图书馆"]


def test_compressor(stored):
    assert gengine.compress(PILOTS, model=stored / "compressor").text == "The pilots met on Monday."


def test_headline_model(stored):
    pytest.importorskip("torch")
    assert gengine.headline(PILOTS, model=stored / "headline").text == "Monday pilots rally"


def test_headline_model_takes_a_spec_file(run, write, stored):
    pytest.importorskip("torch")
    flags = "--spec", write("short.yaml", "max_words: 2"), "--model", stored / "headline", "--mode", "extractive"
    status, out, _ = run("headline", *flags, stdin=PILOTS)
    assert (status, len(out.split())) == (0, 2)


def test_extractor(stored):
    text = f"{PILOTS} The nurses gathered in the square on Friday. In short, the pilots won."
    summary = gengine.summarize(text, model=stored / "extractor", max_words=8, method="svm", extract_only=True)
    assert summary.text == "In short, the pilots won."


def test_an_extractor_without_roles_still_keeps_a_claim_with_its_denial(stored):
    text = f"The pilots won the race. That is false. {PILOTS}"
    summary = gengine.summarize(text, model=stored / "extractor", max_words=8, extract_only=True)
    assert "won" not in summary.text or "false" in summary.text
    assert summary.scores["point"] == 0


# As `gengine tune` printed them in 0.2.0.
TUNED = """include: [tea]
weights: {spec: 0.45, fluency: 0.4, coherence: 0.9, dependency: 0.35, valency: 0.5, idiom: 0.7, frame: 1.2,
  kinship: 0.7, ties: 0.35, setting: 2.6, graft: 1.15, shape: 2.6, novelty: 0.05, topic: 0.9, focus: 1.3,
  cohesion: 0.05, variety: 1.5, brevity: 0.55, voice: 0.05, tone: 0.3}
"""


def test_weights_for_scorers_that_are_gone(write):
    spec = write("tuned.yaml", TUNED)
    lines = gengine.generate(spec)
    assert (len(lines), lines.weights["focus"], lines.weights["brevity"]) == (10, 1.3, 0.55)
    assert [note.split()[1] for note in lines.notes] == ["ties", "voice"]
    assert not {"ties", "voice"} & gengine.tune(spec, lines[:2], ["Tea tea tea."]).keys()
    assert gengine.score(spec, "Tea for two.", scorers={"voice": len}).scores["voice"] == pytest.approx(0.6)


def test_lines_that_were_saved_with_their_raw_values_are_scored_afresh(run, write):
    texts = "A lovely warm day.", "A horrible cruel day."
    saved = [json.dumps({"text": text, "raw": {"shape": 1.0, "coherence": 0.3, "tone": 0}}) for text in texts]
    old, plain = (run("tune", "--liked", write("a", a), "--disliked", write("b", b)) for a, b in (saved, texts))
    assert old == plain
