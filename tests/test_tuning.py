import json

import numpy as np
import pytest
import yaml

import gengine
from gengine.generation.tuning import fit_weights


def test_the_fit_finds_what_ratings_depend_on():
    values = np.random.default_rng(0).normal(size=(300, 3))
    rated = [(dict(zip("abc", row, strict=True)), float(3 * row[0] + row[1] > 0)) for row in values]
    weights = fit_weights([rated], dict.fromkeys("abc", 1.0))
    assert weights["a"] > 2 * weights["b"] > 4 * weights["c"] >= 0


def test_tuned_weights_move_the_output_towards_what_was_liked(run, write):
    rows = run("generate", "--include", "tea", "--count", 100, "--format", "jsonl").out.splitlines()
    rows.sort(key=lambda row: json.loads(row)["raw"]["novelty"])
    files = write("liked.jsonl", "\n".join(rows[-20:])), write("disliked.jsonl", "\n".join(rows[:40]))
    status, out, _ = run("tune", "--include", "tea", "--liked", files[0], "--disliked", files[1])
    assert status == 0
    before, after = (gengine.generate(keys, include="tea") for keys in ({}, yaml.safe_load(out)))
    assert sum(line.raw["novelty"] for line in after) > sum(line.raw["novelty"] for line in before)


def test_plain_lines_leave_the_pattern_scorers_alone():
    spec = {"weights": {"frame": 0.77, "tone": 1}}
    weights = gengine.tune(spec, ["A lovely warm day."], ["A horrible cruel day."])
    assert weights["frame"] == 0.77
    assert weights["tone"] > 1
    with pytest.raises(gengine.InputError, match="at least one"):
        gengine.tune(spec, ["A lovely warm day."], [])
