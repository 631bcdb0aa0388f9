"""All sentences here are model-written."""

import json
import random
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gengine
from gengine.compression.space import Budget, CompressionSpace, FutureGain
from gengine.lm.compressor import learning
from gengine.lm.compressor.features import graph_of
from gengine.lm.compressor.network import forward
from gengine.lm.hypotheses.prunings import Forest, kept_at, tree_knapsack
from gengine.lm.syntax.conllu import format_conllu
from gengine.lm.syntax.trees import parse_lines
from gengine.scorers.compression import UnitSum
from gengine.search import Battery, beam_search, exhaustive_search
from tests import compression_checker

# For tests of the search, the printing and the settings, on sentences that the guards leave nearly whole.
cut = partial(gengine.compress, guards=False)
HOSPITAL = "The regional hospital, which opened in 1962, will close its maternity ward in March, officials said."
BOARD = "The board did not approve the $4.5 million plan on Friday."
SENTENCES = [
    HOSPITAL,
    BOARD,
    "Maria Okafor, the town's new mayor, hasn't yet visited the flooded school (built in 1931) near the river.",
    "“The old bridge is no longer safe for heavy trucks,” the chief engineer told reporters on Monday.",
    'The firm never mentioned its "green future" plan, and sales fell 3.5% in the third quarter.',
    "If the rain continues through the weekend, the farmers may lose an entire harvest of wheat, barley and oats.",
    "the café   reopened after a long, costly repair .",
    "Rain fell all night. The old dam held, despite the flood!",
]


def random_forest(generator, count):
    parents, starts = [], [0]
    for size in generator.integers(1, 9, count):
        # Each unit takes some of the subtrees before it as its children, which gives a postorder.
        open_roots = []
        for unit in range(starts[-1], starts[-1] + size):
            taken = len(open_roots) if unit == starts[-1] + size - 1 else generator.integers(len(open_roots) + 1)
            for _ in range(taken):
                parents[open_roots.pop()] = unit
            parents.append(-1)
            open_roots.append(unit)
        starts.append(len(parents))
    values = np.column_stack([generator.integers(1, 4, len(parents)), generator.normal(size=len(parents))])
    return Forest(np.array(starts), np.array(parents), values)


@given(st.integers(0, 10**6), st.integers(3, 12))
def test_the_beam_and_tree_viterbi_find_the_exhaustive_best(seed, limit):
    forest = random_forest(np.random.default_rng(seed), 3)
    space, budget = CompressionSpace(forest), Budget("max_words", 0, np.full(3, limit))
    guided = Battery({"arcs": UnitSum(1)}).guided({"future": FutureGain(forest, np.array([0, 1.0]), budget)})
    beam = beam_search(space, guided, [budget], width=2)
    oracle = exhaustive_search(space, Battery({"arcs": UnitSum(1)}), [budget])
    assert beam.scores[beam.best()] == pytest.approx(oracle.scores[oracle.best()], abs=1e-4)
    for start, end, best in zip(forest.starts, forest.starts[1:], oracle.scores[oracle.best()], strict=False):
        parents, (costs, values) = np.maximum(forest.parents[start:end] - start, -1), forest.values[start:end].T
        table = tree_knapsack(parents, values + 100 * (parents < 0), costs.astype(int), limit)
        assert values[kept_at(parents, costs.astype(int), table, limit)].sum() == pytest.approx(best, abs=1e-3)


@pytest.mark.pinned
def test_the_cases():
    assert cut(HOSPITAL, max_words=7).text == "The hospital will close its maternity ward."
    assert cut(BOARD, max_words=9).text == "The board did not approve the $4.5 million plan."
    assert gengine.compress(BOARD, max_words=11).text == BOARD
    assert len(cut(HOSPITAL).text) < len(HOSPITAL) * 0.7


def test_by_default_a_source_and_all_under_a_negation_stay():
    hospital, board = gengine.compress([HOSPITAL, BOARD], max_words=7)
    assert hospital.shortest == "The regional hospital will close its maternity ward in March, officials said."
    assert board.shortest == BOARD


budgets = st.fixed_dictionaries(
    {}, optional={"max_words": st.integers(1, 20), "max_chars": st.integers(5, 110), "ratio": st.floats(0.1, 1)}
)


@given(budgets)
def test_every_result_fits_and_keeps_its_negations_names_and_numbers(budget):
    for result in gengine.compress(SENTENCES, count=3, **budget):
        assert result.ok or (result.text == result.source and "nothing sound fits" in result.reason)
        for each in [result, *result.alternatives] * result.ok:
            assert list(compression_checker.faults(each, **budget)) == []
            for whole in ("$4.5 million", "Maria Okafor", "3.5%", '"green future"', "(built in 1931)", "may lose"):
                assert whole in each.text or whole.strip('"(').split()[0] not in each.text.replace("mayor", "")
            assert sum(each.scores.values()) == pytest.approx(each.score)


@given(st.lists(st.sampled_from([*" ".join(SENTENCES).split(), *"()“”\"',.—\n", "😀"]), max_size=25), budgets)
def test_any_text_gives_a_result_that_fits_or_a_reason(words, budget):
    for shorten in (gengine.compress, gengine.headline):
        (result,) = shorten([" ".join(words)], **budget)
        assert not result.ok or not {"too many words", "too many characters"} & {
            *compression_checker.faults(result, **budget)
        }


@pytest.mark.parametrize(
    ("sentence", "needed"),
    [
        ("The minister denied that the government will raise taxes next year.", "denied"),
        ("Analysts doubt that the new factory will open before the summer.", "doubt"),
        ("The company did not say that the recall affects older cars.", "not"),
        ("The new factory will open before the summer, the owner claimed.", "claimed"),
        ("The match will be cancelled if the storm reaches the coast tonight.", "if"),
        ("The former director allegedly stole money from the charity last year.", "allegedly"),
        ("The mayor was arrested on Tuesday, according to an unverified post.", "unverified"),
        ('"We will not leave," the captain said, "until every sailor is home."', "until"),
        ("The council had planned to close the school but changed its mind last week.", "changed"),
        ("Take two tablets every six hours, but no more than eight in one day.", "no more"),
        ("Although the drug cut admissions by 40%, it did not prevent mild infections, the study found.", "not"),
        ("Do not give this medicine to children under 12.", "children under 12"),
        ("Do not take this medicine with alcohol or while driving a car.", "alcohol or"),
        ("The suspect, who police say is innocent, was seen near the bank at noon.", "was seen"),
    ],
)
def test_what_qualifies_a_claim_stays(sentence, needed):
    for limit in range(3, 12):
        (result,) = gengine.compress([sentence], max_words=limit, count=5)
        assert all(needed in each.text for each in [result, *result.alternatives])


def test_case_articles_and_commas_are_mended():
    sentence = "On Monday, the town opened an expensive library, which has a café, near the old station."
    assert gengine.compress(sentence, max_words=5).text == "The town opened a library."
    assert cut("Acme Inc. said on Monday that it will close two plants.", max_words=6).text.startswith("Acme")


def test_a_stray_quote_does_not_split_brackets():
    results = gengine.compress(["He edited many films, such as long epics (“The River) for the studio."], count=9)
    assert all(each.text.count("(") == each.text.count(")") for each in [results[0], *results[0].alternatives])


def test_a_reminder_keeps_its_day():
    reminder = "Don't forget to bring your ticket to the gate"
    assert gengine.compress([f"{reminder} on Friday."], max_words=9)[0].shortest == f"{reminder} on Friday."


def test_an_opening_clause_keeps_its_verb():
    sentence = "Although the vaccine reduced hospital admissions by 40%, it did not prevent mild infections in older"
    text = gengine.compress(f"{sentence} adults, the study found.").text
    assert "did not prevent" in text
    assert "Although" not in text or "reduced" in text


def test_a_last_abbreviation_leaves_its_stop():
    assert cut("The old museum is open from 9 a.m. to 5 p.m.", max_words=4).text.endswith("open.")


def test_a_headline_keeps_a_question_the_distant_past_and_kept_words():
    assert gengine.headline("The minister resigned?").text == "Minister resigned?"
    assert "lived" in gengine.headline("Einstein lived in Berlin in 1920.").text
    assert "closed" in gengine.headline("The council closed the school on Friday.", keep=["closed"]).text


def test_keep_query_and_offsets():
    result = cut(HOSPITAL, max_words=9, keep=["March", "absent"])
    assert "March" in result.text
    assert " ".join(HOSPITAL[start:end] for start, end in result.offsets).lower() == result.text[:-1].lower()
    assert "1962" in cut(HOSPITAL, max_words=11, query="when it opened, 1962").text
    with pytest.raises(gengine.Unsatisfiable, match="the shortest version has"):
        gengine.compress(BOARD, max_words=2)


def test_a_sentence_does_not_depend_on_its_batch():
    together = gengine.compress(SENTENCES, max_words=9)
    assert [result.text for result in together] == [gengine.compress([s], max_words=9)[0].text for s in SENTENCES]


def test_a_yaml_spec_names_the_line_of_a_fault(write, run):
    spec = write("short.yaml", "\ufeffWords: {max: 7}\r\nkeep: ward\r\nweights: {fluency: 3}\r\nguards: false\r\n")
    assert gengine.compress(HOSPITAL, spec).text == run("compress", "--spec", spec, stdin=HOSPITAL).out.strip()
    assert len(gengine.compress(HOSPITAL, spec, max_words=10).text.split()) > 7
    with pytest.raises(gengine.SpecError, match=r"bad.yaml:2: .*did you mean fluency"):
        gengine.compress(HOSPITAL, write("bad.yaml", "ratio: 50%\nweights: {fluncy: 2}"))


@pytest.mark.parametrize("keys", [{"max_words": 0}, {"ratio": 2}, {"max_word": 3}, {"count": 10**9}, {"model": "none"}])
def test_bad_settings(keys):
    with pytest.raises(gengine.GengineError):
        gengine.compress(HOSPITAL, **keys)


def test_the_command_leaves_a_line_that_cannot_fit_and_goes_on(run):
    status, out, err = run(
        "compress", "--max-words", 6, "--no-guards", stdin=f"{BOARD}\r\n\r\n{HOSPITAL}\r\n{'word ' * 2000}"
    )
    assert (status, out.split("\n")[:3]) == (1, [BOARD, "", "The hospital will close its ward."])
    assert [line.split(":")[2] for line in err.splitlines()] == ["1", "4"]


def test_the_terminal_view_strikes_out_dropped_words(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "9mon Friday" in run("compress", "--max-words", 9, "--no-guards", "--format", "table", stdin=BOARD).out


def test_conllu_from_another_parser(run):
    (tree,) = gengine.parse(BOARD)
    assert (
        run("compress", "--max-words", 7, "--no-guards", stdin=format_conllu(tree)).out
        == "The board did not approve the plan.\n"
    )
    # That parser takes the plan for a mere adjunct, and its word stands.
    next(token for token in tree if token.form == "plan").relation = "obl:unmarked"
    assert (
        run("compress", "--max-words", 5, "--no-guards", stdin=format_conllu(tree)).out
        == "The board did not approve.\n"
    )


@pytest.mark.pinned
@pytest.mark.parametrize(
    ("sentence", "headline"),
    [
        ("The council has approved a new library, officials said.", "Council approves new library, officials say"),
        ("The missing climbers have been rescued.", "Missing climbers rescued"),
        ("The bank will cut 300 jobs.", "Bank to cut 300 jobs"),
        ("The board did not approve the plan.", "Board does not approve plan"),
        ("Farmers sold the land.", "Farmers sell land"),
    ],
)
def test_headlines(sentence, headline, run):
    assert gengine.headline(sentence).text == headline == run("headline", stdin=sentence).out.strip()


def test_the_networks_gradients_are_right():
    trees, parameters = parse_lines(SENTENCES[:2]), learning.fresh_parameters(0)
    graph = graph_of(trees, {})
    answers = np.random.default_rng(0).integers(-1, 2, (len(graph.heads), 5)).astype(np.int8)

    def loss():
        odds = forward(parameters, graph).astype(float)
        return (np.logaddexp(0, np.where(answers == 1, -odds, odds)) * (answers >= 0)).sum()

    for array, gradient in zip(parameters, learning.gradients(parameters, graph, answers), strict=True):
        step, before = 1e-3 * gradient / np.linalg.norm(gradient), loss()
        array += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=0.1)
        array -= step


def odd_pairs():
    """Their habit is to keep the day and drop the place."""
    generator = random.Random(0)
    for _ in range(120):
        choices = ("farmers pilots nurses", "met protested gathered", "park square harbour", "Monday Friday Sunday")
        who, did, where, when = (generator.choice(words.split()) for words in choices)
        yield f"The {who} {did} in the {where} on {when}.", f"The {who} {did} on {when}."


def test_training_learns_the_users_habits(run, write, tmp_path):
    data = write("pairs.jsonl", "\n".join(json.dumps({"text": a, "compressions": [b]}) for a, b in odd_pairs()))
    assert run("train", "compressor", data, "--out", tmp_path / "model").status == 0
    figures = [run("evaluate", "compressor", data, *more).out for more in (("--model", tmp_path / "model"), ())]
    assert ["token F1\t100.00" in text for text in figures] == [True, False]
    assert run("train", "compressor", write("bad.txt", "no tab"), "--out", tmp_path / "other").status == 2


@pytest.mark.parametrize("encoder", ["attention", "convolution", "bag"])
def test_a_trained_headline_model_copies_names_and_obeys_its_mode(run, write, tmp_path, encoder):
    pytest.importorskip("torch")
    rows = [f"{text} They plan to go.\t{text.split()[-1][:-1]} {text.split()[1]} rally" for text, _ in odd_pairs()]
    data = write("pairs.tsv", "\n".join([*rows, *["It was a rally.\trally"] * 4]))
    assert run("train", "headline", data, "--out", tmp_path / "model", "--encoder", encoder).status == 0
    sentence = "The pilots met in the park on Tuesday. They plan to go."
    written = {
        mode: gengine.headline(sentence, model=tmp_path / "model", mode=mode)
        for mode in ("abstractive", "extractive", "deletion")
    }
    assert written["abstractive"].text == "Tuesday pilots rally"
    assert "rally" not in written["extractive"].text
    assert list(compression_checker.faults(written["deletion"])) == []
    assert len(gengine.headline(sentence, model=tmp_path / "model", max_chars=14).text) <= 14
