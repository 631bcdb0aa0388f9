"""All documents here are model-written."""

import json
import textwrap
from importlib.util import find_spec

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gengine
from gengine.lm.english.text import document_sentences
from gengine.summarization import api
from gengine.summarization.examples import read_examples
from gengine.summarization.methods import coverage
from tests import checker
from tests.conftest import ROOT
from tests.exact_summary import exact_optimum

EXAMPLES = ROOT / "lm" / "recipes" / "summaries"
HARBOUR = (ROOT / "docs" / "examples" / "harbour.txt").read_text("utf-8")
CLUSTERS = list(read_examples(EXAMPLES / "clusters.jsonl"))
SHORT = "Rain fell. The dam held through the flood. Rain fell."
needs_ginza = pytest.mark.skipif(not find_spec("ja_ginza"), reason="needs the ja extra")


@pytest.mark.parametrize("method", api.METHODS)
@settings(max_examples=8)
@given(st.integers(0, 19), st.integers(12, 120), st.none() | st.integers(80, 600), st.booleans())
def test_every_method_fits_the_budget_in_source_order(method, cluster, words, characters, whole):
    documents = CLUSTERS[cluster].documents
    summary = gengine.summarize(documents, max_words=words, max_chars=characters, method=method, extract_only=whole)
    assert 0 < len(checker.words_of(summary.text)) <= words
    assert len(summary.text) <= (characters or 10**9)
    places = [(piece.document, piece.start) for piece in summary.pieces]
    assert places == sorted(set(places))
    assert summary.text == " ".join(piece.text for piece in summary.pieces)
    assert sum(summary.scores.values()) == pytest.approx(summary.score)
    assert checker.words_of(summary.text)[0] not in ("He", "She", "They", "However", "But")
    for piece in summary.pieces:
        source = documents[piece.document][piece.start : piece.end]
        assert piece.text == source or not whole
        assert set(checker.words_of(piece.text.lower())) - {"a", "an"} <= set(checker.words_of(source.lower()))


def test_short_input_gives_each_sentence_at_most_once():
    summary = gengine.summarize(SHORT)
    assert summary.text.count("Rain fell") <= 1
    assert "The dam held" in summary.text
    assert gengine.summarize("Hello").text == "Hello"


@pytest.mark.parametrize("width", [50, 72, 100])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapping_changes_nothing(width, newline):
    for text in (HARBOUR, CLUSTERS[0].documents[0]):
        wrapped = "\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n")).replace("\n", newline)
        assert gengine.summarize(wrapped, max_words=50).text == gengine.summarize(text, max_words=50).text


def test_headings_lists_and_uncased_text_are_split():
    def split(text):
        return [span.text for span in document_sentences(text)]

    assert split("# Plans\nWe left early.\n- Buy milk\n- Call home") == [
        "Plans",
        "We left early.",
        "Buy milk",
        "Call home",
    ]
    assert split("we left early. it rained.\nwe came back.") == ["we left early.", "it rained.", "we came back."]


def test_a_query_draws_its_answer():
    assert "grant" in gengine.summarize(HARBOUR, max_words=25, query="Is there a government grant?").text
    assert "grant" not in gengine.summarize(HARBOUR, max_words=25, query="the fishing crews' fuel").text


def test_a_summary_does_not_open_on_a_dangling_word():
    text = "He built the stone bridge over the wide river. However, the stone bridge over the wide river fell."
    assert gengine.summarize(text, max_words=9).text.startswith("The stone bridge")
    assert gengine.summarize(f"{text} Ferries came back.", max_words=9, extract_only=True).text == "Ferries came back."


@pytest.mark.parametrize("cluster", range(4))
def test_coverage_is_near_the_exact_optimum(cluster):
    problem = api.pose(CLUSTERS[cluster].documents[:2], max_words=40)
    best = exact_optimum(problem)
    assert 0.98 * best <= problem.value(coverage.solve(problem)) <= best + 1e-6


def test_rl_follows_a_score_of_the_whole():
    def both_or_nothing(text):
        return ("fuel" in text and "beach" in text) - len(text) / 1000

    summary = gengine.summarize(HARBOUR, max_words=60, score=both_or_nothing)
    assert (summary.method, both_or_nothing(summary.text) > 0) == ("rl", True)


@pytest.mark.parametrize(
    ("documents", "keys", "error"),
    [
        ("", {}, gengine.InputError),
        ([" ?! "], {}, gengine.InputError),
        ([SHORT, None], {}, gengine.InputError),
        (HARBOUR, {"max_words": 1}, gengine.Unsatisfiable),
        (SHORT, {"max_words": 10**9}, gengine.SpecError),
        (SHORT, {"method": "lexrank"}, gengine.SpecError),
        (SHORT, {"method": "svm", "score": len}, gengine.SpecError),
        (SHORT, {"score": lambda text: None}, gengine.SpecError),
    ],
)
def test_errors_not_silence(documents, keys, error):
    with pytest.raises(error):
        gengine.summarize(documents, **keys)


def test_the_command_reads_files_folders_and_standard_input(run, write, tmp_path):
    expected = gengine.summarize([HARBOUR, SHORT], max_words=40)
    paths = write("a.txt", "\ufeff" + HARBOUR.replace("\n", "\r\n")), write("b.md", SHORT)
    assert run("summarize", *paths, "--max-words", 40).out.splitlines() == [piece.text for piece in expected.pieces]
    row = json.loads(run("summarize", tmp_path, "--max-words", 40, "--format", "jsonl").out.splitlines()[0])
    assert (row["file"], row["start"]) == (str(paths[0]), 0)
    assert run("summarize", stdin=SHORT).out
    assert run("summarize", stdin="").status == 2


def test_training_learns_where_the_users_summaries_come_from(run, write, tmp_path):
    articles = [example.documents[0] for example in read_examples(EXAMPLES / "news_world.jsonl")]
    endings = [list(document_sentences(article))[-1].text for article in articles]
    rows = [
        json.dumps({"documents": [a], "references": [end]}) for a, end in zip(articles[5:], endings[5:], strict=True)
    ]
    assert run("train", "extractor", write("data.jsonl", "\n".join(rows)), "--out", tmp_path / "model").status == 0
    for article, ending in zip(articles[:5], endings, strict=False):
        keys = {"max_words": len(ending.split()), "extract_only": True, "method": "svm"}
        ours = gengine.summarize(article, model=tmp_path / "model", **keys).text
        assert ours == ending or api.English().dangles(ending)


@needs_ginza
def test_japanese_drops_bunsetsu_to_fit():
    text = "市役所は月曜日、昨年の台風で大きく壊れた古い港の防波堤を来年から再建すると発表した。"
    text += "工事には二年かかる。漁師たちは遠くの港を使っている。"
    summary = gengine.summarize(text, lang="ja", max_chars=30)
    assert len(summary.text) <= 30
    assert "防波堤を" in summary.text
    assert summary.text.endswith("発表した。")
    assert gengine.summarize(text, lang="ja", max_chars=30, extract_only=True).text[:3] in ("工事に", "漁師た")


@pytest.mark.parametrize(
    ("text", "words", "opening"),
    [
        ("Do not do this:\r\n\r\n1. Delete the cache folder.\r\n2. Share your key with other users.", 30, "Do not"),
        ("Police arrested a\n34-year-old man on\nsuspicion of arson.", 30, "Police arrested a 34"),
        ("1\n00:00:01,000 --> 00:00:03,000\nI never wanted to\nleave the farm.\n", 30, "I never wanted to leave"),
        ("```python\nimport foo\nfoo.run(foo)\n```\n\nThe tool runs faster now.", 5, "The tool"),
    ],
)
def test_only_prose_is_summarised_and_with_what_it_needs(text, words, opening):
    assert gengine.summarize(text, max_words=words).text.startswith(opening)


def test_a_claim_keeps_its_source_or_the_budget_is_refused():
    text = "The regional hospital, which opened in 1962, will close its ward in March, officials said."
    with pytest.raises(gengine.Unsatisfiable):
        gengine.summarize(text, max_words=6)
    assert gengine.summarize(text, max_words=12).text.endswith("will close its ward in March, officials said.")


def test_a_quotation_that_is_cut_short_is_closed():
    text = 'The mayor said: "The budget is fair. The budget protects schools. I will not apologise for anything."'
    assert all(gengine.summarize(text, max_words=words).text.count('"') % 2 == 0 for words in range(5, 18))
