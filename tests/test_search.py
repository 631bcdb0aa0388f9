"""The beam against its oracle, on the segmentation and compression spaces."""

import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gengine.compression.space import ArcScores, CompressionSpace, MaxWords, postorder
from gengine.search import Battery, beam_search, exhaustive_search
from gengine.search.arrays import best_per_group, top
from gengine.search.parallel import parallel_map
from gengine.segmentation.space import Dictionary, LongestWord, SegmentationSpace

WORDS = {"我们": -2.0, "明天": -2.0, "去": -1.5, "图书馆": -3.0, "图书": -2.5, "馆": -3.5}


def segmentation(texts, words=WORDS):
    space = SegmentationSpace(texts)
    return space, Battery({"dictionary": Dictionary(space, words, -6.0)})


def test_segments_many_texts_at_once():
    space, battery = segmentation(["我们明天去图书馆", "", "去图书"])
    found = beam_search(space, battery, width=4)
    cuts = [space.words(text, moves) for text, moves in enumerate(found.moves(found.best()))]
    assert cuts == [["我们", "明天", "去", "图书馆"], [], ["去", "图书"]]


@given(
    st.lists(st.text("abc", min_size=1, max_size=8), min_size=1, max_size=4),
    st.dictionaries(st.text("abc", min_size=1, max_size=3), st.floats(-9, -1), max_size=12),
    st.integers(1, 4),
)
def test_segmentation_beam_finds_the_oracles_best(texts, words, longest):
    space, battery = segmentation(texts, words)
    beam = beam_search(space, battery, [LongestWord(longest)], width=longest)
    oracle = exhaustive_search(space, battery)
    for text, row in enumerate(beam.best()):
        rows = np.flatnonzero(oracle.batch.group == text)
        valid = [max(map(len, space.words(text, moves))) <= longest for moves in oracle.moves(rows)]
        assert len(rows) == 2 ** (len(texts[text]) - 1)
        assert beam.scores[row] == pytest.approx(oracle.scores[rows][valid].max())
        assert "".join(space.words(text, beam.moves(np.array([row]))[0])) == texts[text]


def random_trees(random, count):
    trees = []
    for size in random.integers(1, 9, count):
        order, heads = random.permutation(size), [-1] * size
        for at in range(1, size):
            heads[order[at]] = int(order[random.integers(at)])
        trees.append(heads)
    return trees


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_compression_beam_finds_the_oracles_best(seed, budget):
    random = np.random.default_rng(seed)
    trees = random_trees(random, 3)
    space, battery = CompressionSpace(trees), Battery({"arcs": ArcScores(random.normal(size=(3, 8)))})
    beam = beam_search(space, battery, [MaxWords(budget)], width=64)
    oracle = exhaustive_search(space, battery, [MaxWords(budget)])
    assert beam.scores[beam.best()] == pytest.approx(oracle.scores[oracle.best()])
    for heads, kept in zip(trees, beam.batch.kept[beam.best()], strict=True):
        assert 1 <= kept.sum() <= budget
        assert all(kept[head] for node, head in enumerate(heads) if kept[node] and head >= 0)


def test_look_ahead_keeps_a_beam_of_one_from_running_dry():
    deep = [1, 2, 3, -1]
    space, battery = CompressionSpace([deep]), Battery({"arcs": ArcScores(np.array([[9.0, 1, 1, 1]]))})
    found = beam_search(space, battery, [MaxWords(2)], width=1)
    assert postorder(deep) == [0, 1, 2, 3]
    assert found.batch.kept.tolist() == [[False, False, True, True]]
    assert found.removed["max_words"] == 2


class Counting:
    def __init__(self, costly):
        self.costly, self.seen = costly, 0

    def score(self, batch):
        self.seen += len(batch)
        return -batch.start.astype(float)


def test_costly_scorers_see_only_survivors_and_shares_add_up():
    scorers = {"cheap": Counting(False), "costly": Counting(True), "off": Counting(False)}
    battery = Battery(scorers, {"cheap": 2.0, "off": 0})
    found = beam_search(SegmentationSpace(["abcdefghij"]), battery, width=3, shortlist=1)
    assert 0 == scorers["off"].seen < scorers["costly"].seen < scorers["cheap"].seen
    assert found.names == ("cheap", "costly")
    assert found.shares.sum(axis=1) == pytest.approx(found.scores)
    assert found.shares == pytest.approx(found.raw * [2, 1])


def test_a_group_does_not_depend_on_its_neighbours():
    alone = beam_search(*segmentation(["明天去图书馆"]), width=2)
    together = beam_search(*segmentation(["图书", "明天去图书馆", "我们去"]), width=2)
    assert alone.moves(alone.best()) == together.moves(together.best()[1:2])


def test_ties_go_to_the_earlier_row():
    assert best_per_group(np.array([1, 0, 1, 0, 1]), np.array([2.0, 1, 2, 1, 2]), 2).tolist() == [1, 3, 0, 2]
    assert top(np.array([1, 3, -np.inf, 3, 3]), 2).tolist() == [1, 3]


def square_with_process(number):
    return number * number, os.getpid()


@pytest.mark.parametrize("jobs", [1, 2])
def test_parallel_map_keeps_the_order(jobs):
    squares, processes = zip(*parallel_map(square_with_process, range(40), jobs), strict=True)
    assert squares == tuple(number * number for number in range(40))
    assert (os.getpid() in processes) == (jobs == 1)


def test_parallel_map_reads_lazily_and_passes_errors_on():
    numbers = iter(range(10**9))
    assert next(parallel_map(abs, numbers, 2)) == 0
    assert next(numbers) < 50
    with pytest.raises(ValueError, match="invalid literal"):
        list(parallel_map(int, ["1", "x", "3"], 2))
