"""What users stored with a release still opens. Add an archive for each new format, and never change an old one.

`format-1.tar.xz` holds what `gengine build` and `gengine train` wrote from a few model-written lines. Its segmenter has
the commonest words of jieba's dictionary, and its parser the English word tables; the shipped cards give their terms.
"""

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
    assert "In {town}, even the rats carry guns." in [line.text for line in lines]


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
