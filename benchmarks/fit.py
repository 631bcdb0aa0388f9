"""Fits each style's default weights. `sheet` writes lines for a blind rater; `fit` reads the answers.

Lines come from the default weights and from random changes to them, so that the ratings cover more than today's taste.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import gengine
from benchmarks.common import HERE, read_jsonl, sample
from benchmarks.constraints import commongen
from benchmarks.rating import rated_items, write_sheet
from gengine.generation.tuning import fit_weights
from gengine.scorers.registry import choose_weights

# What each of the rater's four answers is worth.
WORTH = (0.25, 0.3, 0.15, 0.5)


def items_for(brief, number):
    style, generator = brief.get("style", "slogan"), random.Random(number)
    about = {"brief": number, "kind": style, "topic": ", ".join(brief.get("topic", ["any"]))}
    for run in range(3):
        weights = choose_weights(style, [], {})
        weights = {name: weight * generator.lognormvariate(0, 0.6 * bool(run)) for name, weight in weights.items()}
        for line in gengine.generate(brief, weights=weights, seed=run, count=8):
            yield about | {"text": line.text, "raw": line.raw}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("sheet", "fit"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--data", type=Path, help="the English data folder, for CommonGen's training set")
    arguments = parser.parse_args()
    if arguments.action == "sheet":
        concepts = sample(read_jsonl(arguments.data / "eval" / "commongen_train.jsonl.xz"), 60)
        briefs = read_jsonl(HERE / "briefs_working.jsonl") + [s | {"style": "plain"} for _, s, _ in commongen(concepts)]
        write_sheet([item for at, brief in enumerate(briefs) for item in items_for(brief, at)], arguments.folder)
        return
    by_style = defaultdict(lambda: defaultdict(list))
    for item in rated_items(arguments.folder):
        rating = sum(worth * answer for worth, answer in zip(WORTH, item["rating"], strict=True))
        by_style[item["kind"]][item["brief"]].append((item["raw"], rating))
    for style, briefs in by_style.items():
        print(style, fit_weights(briefs.values(), choose_weights(style, [], {})))


if __name__ == "__main__":
    main()
