"""Fits the default weights. `sheet` writes lines for blind graders, `record` stores their grades, and `fit` fits.

Lines come from the default weights and from random changes to them, so that the grades cover more than today's taste.
Each brief's written lines and a scrambled one are graded too, so that a score means the same for a text from anywhere.
"""

import argparse
import json
import lzma
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import gengine
from benchmarks.common import HERE, lines_for, read_jsonl
from benchmarks.grading import graded_items, heading, scrambled, write_sheets
from gengine.generation.tuning import fit_weights
from gengine.scorers.registry import SCORERS

GRADES = HERE / "grades.jsonl.xz"
# These measure what only some briefs ask for, or cancel each other.
NOT_FOR_WEAKNESS = ("spec", "sequence", "originality", "hindsight")
WORTH_OF_GRADE = (0, 0.1, 0.4, 1, 1.1)


def items_for(brief, generator):
    written, lines = brief.pop("written", []), lines_for(brief | {"count": 7})
    if not lines:
        return
    weights = {name: weight * generator.lognormvariate(0, 0.6) for name, weight in lines.weights.items()}
    lines += lines_for(brief | {"weights": weights, "seed": 1, "count": 5})
    lines += gengine.score(
        brief, [written[0], scrambled(written[1], generator)] if written and generator.random() < 0.5 else []
    )
    about = {"heading": heading(brief), "style": brief.get("style", "slogan")}
    for line in {line.text: line for line in lines}.values():
        yield about | {
            "text": line.text,
            "source": line.source,
            "raw": {name: round(value, 3) for name, value in line.raw.items()},
        }


def fit_weakness(items):
    """The tables of gengine/generation/weakness.py."""
    names = [name for name in SCORERS if all(name in item["raw"] for item in items) and name not in NOT_FOR_WEAKNESS]
    styles, usable = sorted({item["style"] for item in items}), [item["grade"] >= 3 for item in items]
    while True:
        raw = np.array([[item["raw"][name] for name in names] for item in items])
        values = np.hstack([raw - raw.mean(axis=0), [[item["style"] == style for style in styles] for item in items]])
        weights = LogisticRegression(fit_intercept=False, C=30, max_iter=1000).fit(values, usable).coef_[0].round(2)
        # Graded lines were chosen by these same scorers, which can make a harmless one look harmful.
        if weights[: len(names)].min() > 0:
            break
        del names[weights[: len(names)].argmin()]
    usual = raw.mean(axis=0).round(2).tolist()
    print("_BIAS =", dict(zip(styles, weights[len(names) :].tolist(), strict=True)))
    print("_SCORERS =", dict(zip(names, zip(weights.tolist(), usual, strict=False), strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("sheet", "record", "fit"))
    parser.add_argument("folder", type=Path, nargs="?")
    arguments, generator = parser.parse_args(), random.Random(0)
    if arguments.action == "sheet":
        briefs = read_jsonl(HERE / "briefs_working.jsonl")
        write_sheets([item for brief in briefs for item in items_for(brief, generator)], arguments.folder)
    elif arguments.action == "record":
        GRADES.write_bytes(
            lzma.compress("".join(json.dumps(i) + "\n" for i in graded_items(arguments.folder)).encode())
        )
    else:
        by_style = defaultdict(lambda: defaultdict(list))
        for item in read_jsonl(GRADES):
            by_style[item["style"]][item["heading"]].append((item["raw"], WORTH_OF_GRADE[item["grade"]]))
        for style, briefs in by_style.items():
            print(style, fit_weights(briefs.values(), gengine.generate(style=style, count=1).weights))
        fit_weakness([item for item in read_jsonl(GRADES) if item["source"]])


if __name__ == "__main__":
    main()
