from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gengine
from gengine.lm.pack.store import ENGLISH
from gengine.lm.parser.attributes import Attributes
from gengine.lm.parser.augment import derived_sentences, projective_heads
from gengine.lm.parser.eisner import best_tree
from gengine.lm.parser.model import GraphParser, load_parser
from gengine.lm.parser.training import evaluate_parser
from gengine.lm.syntax.conllu import Token, format_conllu, is_tree, read_conllu
from gengine.runtime.progress import silent

SENTENCES = [
    "The old dog chased a red ball.", "Birds sing in the morning.", "She wants to open the small window.",
    "We sold the boat and bought a farm.", "Give the children some warm bread.", "A cold wind blew from the north.",
]  # fmt: skip


def arcs(text):
    (sentence,) = gengine.parse(text)
    return {(token.form, token.relation, sentence[token.head].form if token.head >= 0 else "") for token in sentence}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Water your plants.", {("Water", "root", ""), ("plants", "obj", "Water")}),
        ("Book a table tonight.", {("Book", "root", ""), ("table", "obj", "Book")}),
        ("Fresh bread for hungry people", {("bread", "root", ""), ("people", "nmod", "bread")}),
        ("The board did not approve the plan.", {("board", "nsubj", "approve"), ("not", "advmod", "approve")}),
    ],
)
def test_imperatives_fragments_and_statements(text, expected):
    assert expected <= arcs(text)


def test_tokens_carry_lemmas_and_offsets():
    text = "The children woke.\nThey didn't sing."
    tokens = [token for sentence in gengine.parse(text) for token in sentence]
    assert [token.lemma for token in tokens] == "the child wake . they do not sing .".split()
    assert all(text[slice(*token.span)] == token.form for token in tokens)


@given(st.lists(st.sampled_from("the dog run , and to of 7 ☃ quickly is .".split()), min_size=1, max_size=40))
def test_every_parse_is_one_projective_tree(tokens):
    (sentence,) = load_parser().parse_tokens([tokens])
    heads = [token.head for token in sentence]
    assert is_tree(heads)
    assert projective_heads(sentence) == heads
    assert [token.relation == "root" for token in sentence] == [head < 0 for head in heads]


def test_crossing_arcs_are_lifted():
    assert projective_heads([Token("w", head=head) for head in (2, -1, 1, 0)]) == [1, -1, 1, 1]


def test_imperatives_and_fragments_are_derived_for_training():
    (sentence,) = gengine.parse("She wants to open the small window.")
    derived = [" ".join(token.form for token in tree) for tree in derived_sentences(sentence)]
    assert derived == ["Open the small window .", "The small window ."]


def test_parse_command_writes_conllu_that_reads_back(run, write):
    status, out, _ = run("parse", "--tokenized", stdin="\ufeffDogs bark .\r\n\r\nGo home\r\n")
    assert status == 0
    assert [[token.form for token in tree] for tree in read_conllu(write("out.conllu", out))] == [
        ["Dogs", "bark", "."],
        ["Go", "home"],
    ]


def test_a_trained_parser_learns_its_treebank(run, write, tmp_path):
    trees = gengine.parse(" ".join(SENTENCES))
    for token in (token for tree in trees for token in tree if token.relation == "obj"):
        token.relation = "target"
    treebank = write("train.conllu", "".join(map(format_conllu, trees * 5)))
    assert run("train", "parser", treebank, "--out", tmp_path / "model").status == 0
    assert "\ttarget\t" in run("parse", "--model", tmp_path / "model", stdin=SENTENCES[0]).out
    figures = dict(
        line.split("\t") for line in run("evaluate", "parser", treebank, "--model", tmp_path / "model").out.splitlines()
    )
    assert float(figures["LAS"]) > 95


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 Dogs dog\n", "bad.conllu:1: expected CoNLL-U"),
        ("1\ta\t_\t_\t_\t_\t1\tx\t_\t_\n", "one tree"),
        ("", "no sentence"),
    ],
)
def test_bad_treebanks_are_named(run, write, tmp_path, content, message):
    status, _, err = run("train", "parser", write("bad.conllu", content), "--out", tmp_path / "model")
    assert status == 2
    assert message in err
    assert not (tmp_path / "model").exists()


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_eisner_finds_the_best_projective_tree(seed, size):
    scores = np.random.default_rng(seed).normal(size=(size, size)).astype(np.float32)

    def value(heads):
        return sum(scores[word, word if head < 0 else head] for word, head in enumerate(heads))

    candidates = (list(heads) for heads in product(range(-1, size), repeat=size) if heads.count(-1) == 1)
    trees = [h for h in candidates if is_tree(h) and projective_heads([Token("w", head=head) for head in h]) == h]
    assert best_tree(scores).tolist() == max(trees, key=value)


def test_a_very_long_sentence_is_one_tree():
    (sentence,) = load_parser().parse_tokens([("the dog ran and " * 110).split()])
    assert is_tree([token.head for token in sentence])


def test_the_transition_parser_is_in_the_english_pack():
    (sentence,) = gengine.parse("Dogs chase cats.", ENGLISH)
    assert [token.relation for token in sentence] == ["nsubj", "root", "obj", "punct"]


def test_a_student_parses_in_numpy_as_it_did_in_torch():
    torch = pytest.importorskip("torch")
    from gengine.lm.parser.distillation.biaffine import Inventory, Schedule, fit
    from gengine.lm.parser.distillation.student import Student

    class RandomEncoder:
        def static_vectors(self, words):
            return torch.randn(len(words), 16)

    torch.manual_seed(0)
    english, trees = load_parser(), gengine.parse(" ".join(SENTENCES))
    inventory = Inventory(english.weights.tags, english.weights.relations)
    student = Student(trees, [], Attributes(english.classes, english.morphology), RandomEncoder(), inventory)
    fit(student.network, student.inputs(trees), inventory.answers(trees), Schedule(40, 2e-2, 10), silent)
    parser = GraphParser(student.weights(), english.classes, english.morphology)
    assert evaluate_parser(parser, trees)["LAS"] > 95
    found = parser.analyse([[token.form for token in trees[0]]])
    chances = student.network(student.inputs(trees)[0][None])[1][0].softmax(dim=-1).max(dim=-1).values
    assert found.head_chances == pytest.approx(chances.tolist(), abs=0.02)
