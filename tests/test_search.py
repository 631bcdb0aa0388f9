"""The beam loop, on a toy space. Each task's own space is tested against the oracle in that task's file."""

import os
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gengine.runtime.arrays import best_per_group, top
from gengine.runtime.parallel import parallel_map, threaded_map
from gengine.search import Batch, Battery, Expansion, Scorer, Stage, StepScorer, beam_search, exhaustive_search


@dataclass(frozen=True)
class Bits(Batch):
    left: np.ndarray
    ones: np.ndarray
    last: np.ndarray


class BitSpace:
    """Strings of bits, one length a group."""

    def __init__(self, lengths):
        self.lengths = np.array(lengths)

    def start(self):
        return Bits(np.arange(len(self.lengths)), self.lengths, 0 * self.lengths, 0 * self.lengths)

    def extend(self, batch):
        parents, moves = np.divmod(np.arange(2 * len(batch)), 2)
        return Expansion(
            parents, moves, Bits(batch.group[parents], batch.left[parents] - 1, batch.ones[parents] + moves, moves)
        )

    def finished(self, batch):
        return batch.left == 0

    def keys(self, batch):
        return batch.ones


class Pairs(StepScorer):
    """A value for each place and pair of neighbouring bits. It remembers the last bit."""

    def __init__(self, seed):
        self.table = np.random.default_rng(seed).normal(size=(12, 2, 2))

    def advance(self, batch, memory):
        return self.table[batch.left, memory, batch.last], batch.last


class AtMostTwoOnes:
    name = "ones"

    def allows(self, batch):
        return batch.ones <= 2


@given(st.lists(st.integers(0, 8), min_size=1, max_size=4), st.integers(0, 1000))
def test_merging_lets_a_narrow_beam_find_the_oracles_best(lengths, seed):
    problem = BitSpace(lengths), Battery({"pairs": Pairs(seed)}), [AtMostTwoOnes()]
    beam, oracle = beam_search(*problem, width=6), exhaustive_search(*problem)
    assert beam.scores[beam.best()] == pytest.approx(oracle.scores[oracle.best()])
    assert beam.last_moves(beam.best(), 8).tolist() == oracle.last_moves(oracle.best(), 8).tolist()
    assert (beam.last_moves(beam.best(), 8) >= 0).sum(axis=1).tolist() == lengths


class Counting(Scorer):
    def __init__(self, stage):
        self.stage, self.seen = stage, 0

    def score(self, batch):
        self.seen += len(batch)
        return batch.ones.astype(float)


def test_costly_scorers_see_only_survivors_and_shares_add_up():
    scorers = {"cheap": Counting(Stage.CHEAP), "costly": Counting(Stage.COSTLY), "off": Counting(Stage.CHEAP)}
    battery = Battery(scorers, {"cheap": 2.0, "off": 0})
    found = beam_search(BitSpace([10]), battery, width=3, shortlist=1)
    assert 0 == scorers["off"].seen < scorers["costly"].seen < scorers["cheap"].seen
    assert found.names == ("cheap", "costly")
    assert found.shares.sum(axis=1) == pytest.approx(found.scores)
    assert found.shares == pytest.approx(found.raw * [2, 1])


def test_the_final_stage_sees_only_the_finalists_and_can_reorder_them():
    final = Counting(Stage.FINAL)
    battery = Battery({"cheap": Counting(Stage.CHEAP), "final": final}, {"final": -2})
    found = beam_search(BitSpace([6]), battery, width=4, finalists=lambda batch, scores: top(scores, 3))
    assert final.seen == 3
    assert (found.batch.ones.tolist(), found.scores.tolist()) == ([4, 5, 6], [-4, -5, -6])


def test_a_guide_steers_by_the_batterys_weight_and_leaves_no_share():
    for weight, ones in ((1, 5), (-1, 0)):
        battery = Battery({"ones": Counting(Stage.FINAL)}, {"ones": weight})
        guided = battery.guided({"ones": Counting(Stage.CHEAP), "heuristic": Counting(Stage.FINAL)})
        found = beam_search(BitSpace([5]), guided, width=1)
        assert (found.names, found.scores.tolist()) == (("ones",), [weight * ones])


def test_a_quota_is_shared_by_all_groups_and_by_the_rows_that_have_finished():
    found = beam_search(BitSpace([2, 6]), Battery({"ones": Counting(Stage.CHEAP)}), width=8, quota=4)
    assert len(found) == 4
    assert sorted(found.batch.ones.tolist())[-1] == 6


class Histories(StepScorer):
    """Keeps each surviving row's bits, as a neural model keeps its cache, and values a bit by all those before it."""

    def __init__(self):
        self.histories, self.most = [()], 0

    def survive(self, batch, memory):
        self.histories = [(*self.histories[at], int(bit)) for at, bit in zip(memory, batch.last, strict=True)]
        self.most = max(self.most, len(batch))
        return np.arange(len(batch))

    def advance(self, batch, memory):
        return np.array([self.value(self.histories[at]) for at in memory]) * batch.last, memory

    @staticmethod
    def value(history):
        return np.sin(int("".join(map(str, history)), 2) + len(history))


def test_a_scorer_with_state_follows_the_rows_that_survive():
    scorer = Histories()
    found = beam_search(BitSpace([9]), Battery({"history": scorer}), width=3)
    paths = found.last_moves(np.arange(len(found)), 9).tolist()
    expected = [sum(bit * scorer.value([0, *path[:at]]) for at, bit in enumerate(path)) for path in paths]
    assert found.scores == pytest.approx(expected)
    assert scorer.most == 3


def test_a_group_does_not_depend_on_its_neighbours():
    alone, together = (
        beam_search(BitSpace(sizes), Battery({"pairs": Pairs(0)}), width=2) for sizes in ([7], [3, 7, 9])
    )
    assert alone.last_moves(alone.best(), 7).tolist() == together.last_moves(together.best()[1:2], 7).tolist()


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


def test_threads_keep_the_order_too():
    assert list(threaded_map(abs, range(-50, 0), 3)) == list(range(50, 0, -1))


def test_parallel_map_reads_lazily_and_passes_errors_on():
    numbers = iter(range(10**9))
    assert next(parallel_map(abs, numbers, 2)) == 0
    assert next(numbers) < 50
    with pytest.raises(ValueError, match="invalid literal"):
        list(parallel_map(int, ["1", "x", "3"], 2))
