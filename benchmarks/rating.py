"""Blind rating: `sheet` writes shuffled lines for a rater, with controls, and `tally` reads the answers.

The rater gets only RUBRIC and the sheet. The key, which says where each line came from, stays behind.
"""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.common import read_jsonl, sample, texts_for
from tests import checker

QUESTIONS = ("grammatical", "makes sense", "on topic", "usable")
RUBRIC = """Each row is: number | kind of line | topic | line. Judge each line alone, and answer with its number,
a space, and four digits (1 for yes, 0 for no), one row a line, such as `17 1100`:
1. Grammatical: well-formed English. Fragments and imperatives are fine in a slogan or in verse.
2. Makes sense: a reader gets a coherent meaning, literal or figurative.
3. On topic: it would be at home in writing on that topic.
4. Usable: a professional would keep it, as it is, on a shortlist for that brief.
"""


def items_for(briefs, slogans, systems):
    generator = random.Random(0)
    for brief in briefs:
        kind, topic = brief.get("style", "slogan"), ", ".join(brief.get("topic", []))
        for system, write in systems.items():
            for text in write(brief):
                valid = not checker.violations(text, brief)
                yield {
                    "system": system,
                    "brief": brief["id"],
                    "kind": kind,
                    "topic": topic,
                    "text": text,
                    "valid": valid,
                }
        words = texts_for(brief | {"seed": 99, "count": 1})[0].rstrip(".").lower().split()
        scrambled = " ".join(generator.sample(words, len(words))).capitalize() + "."
        yield {
            "system": "scrambled",
            "brief": brief["id"],
            "kind": kind,
            "topic": topic,
            "text": scrambled,
            "valid": True,
        }
    for real in sample([row for row in slogans if len(row["brand"].split()) > 2], len(briefs)):
        yield {
            "system": "real slogans",
            "brief": "",
            "kind": "slogan",
            "topic": real["brand"],
            "text": real["slogan"],
            "valid": True,
        }


def write_sheet(items, folder):
    items = sample(items, len(items))
    folder.mkdir(parents=True, exist_ok=True)
    rows = [f"{at} | {item['kind']} | {item['topic']} | {item['text']}\n" for at, item in enumerate(items)]
    (folder / "sheet.txt").write_text(RUBRIC + "\n" + "".join(rows))
    (folder / "key.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))


def rated_items(folder):
    answers = dict(line.split() for line in (folder / "answers.txt").read_text().splitlines() if line.strip())
    key = read_jsonl(folder / "key.jsonl")
    return [item | {"rating": [int(digit) for digit in answers[str(at)]]} for at, item in enumerate(key)]


def tally(items):
    by_system = defaultdict(list)
    for item in items:
        by_system[item["system"]].append(item)
    for system, rows in sorted(by_system.items()):
        shares = ", ".join(
            f"{name} {fmean(row['rating'][at] for row in rows):.0%}" for at, name in enumerate(QUESTIONS)
        )
        usable = defaultdict(int)
        for row in rows:
            usable[row["brief"]] += row["rating"][-1] and row["valid"]
        print(
            f"{system} ({len(rows)} lines): {shares}; usable and valid {sum(usable.values()) / len(rows):.0%}", end="; "
        )
        print(f"{sum(count >= 2 for count in usable.values())} of {len(usable)} briefs have two such lines")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("sheet", "tally"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--briefs", type=Path)
    parser.add_argument("--data", type=Path, help="the English data folder, for the real slogans")
    arguments = parser.parse_args()
    if arguments.action == "tally":
        tally(rated_items(arguments.folder))
        return
    slogans = read_jsonl(arguments.data / "eval" / "slogans.jsonl")
    write_sheet(list(items_for(read_jsonl(arguments.briefs), slogans, {"gengine": texts_for})), arguments.folder)


if __name__ == "__main__":
    main()
