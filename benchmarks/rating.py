"""Blind rating: `sheet` writes shuffled lines for a rater, with controls, and `tally` reads the answers.

The rater gets only RUBRIC and the sheet. The key, which says where each line came from, stays behind.
"""

import argparse
import json
import random
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean, median

from benchmarks.common import read_jsonl, sample, texts_for
from benchmarks.peers import Prompted
from gengine.lm.pack.pack import english_pronouncer
from gengine.scorers.registry import choose_weights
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
        kind = "mnemonic" if "initials" in brief else brief.get("style", "slogan")
        about = {"brief": brief["id"], "kind": kind, "topic": ", ".join(brief.get("topic", []))}
        for system, write in systems.items():
            start = time.perf_counter()
            texts = write(brief)
            about["seconds"] = time.perf_counter() - start
            yield from (about | {"system": system, "text": t, "valid": is_valid(t, brief)} for t in texts)
        words = texts_for(brief | {"seed": 99, "count": 1})[0].rstrip(".").lower().split()
        yield about | {"system": "scrambled", "text": " ".join(generator.sample(words, len(words))).capitalize() + "."}
    for real in sample([row for row in slogans if len(row["brand"].split()) > 2], len(briefs)):
        yield {"system": "real slogans", "brief": "", "kind": "slogan", "topic": real["brand"], "text": real["slogan"]}


def is_valid(text, brief):
    """The checker knows no pronunciation for an invented name, so it is given the one that the engine reports."""
    names = [entry for entry in brief.get("include", []) if entry.lower() not in checker.dictionary()]
    said = {name: " ".join(english_pronouncer().pronounce(name)[0]) for name in names if " " not in name}
    return not checker.violations(text, brief | {"pronounce": said})


def ablations():
    """gengine with each scorer turned off in turn."""
    names = ["nothing", *choose_weights("slogan", [], {})]
    return {
        f"without {name}": lambda brief, off=name: texts_for(brief | {"weights": {off: 0} if off != "nothing" else {}})
        for name in names
    }


def row_of(item):
    return f"{item['kind']} | {item['topic']} | {item['text']}"


def write_sheet(items, folder):
    """A line that several systems wrote is rated once."""
    rows = sorted({row_of(item) for item in items})
    numbers = {row: at for at, row in enumerate(sample(rows, len(rows)))}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sheet.txt").write_text(RUBRIC + "\n" + "".join(f"{at} | {row}\n" for row, at in numbers.items()))
    (folder / "key.jsonl").write_text(
        "".join(json.dumps(item | {"row": numbers[row_of(item)]}) + "\n" for item in items)
    )


def rated_items(folder):
    answers = dict(line.split() for line in (folder / "answers.txt").read_text().splitlines() if line.strip())
    return [item | {"rating": list(map(int, answers[str(item["row"])]))} for item in read_jsonl(folder / "key.jsonl")]


def tally(items):
    by_system = defaultdict(list)
    for item in items:
        by_system[item["system"]].append(item)
        if item["system"] == "gengine" and item["brief"]:
            kind = "mnemonics" if item["kind"] == "mnemonic" else "uncovered" if item["brief"][0] == "x" else "covered"
            by_system[f"gengine, {kind}"].append(item)
    for system, rows in sorted(by_system.items()):
        figures = {name: fmean(row["rating"][at] for row in rows) for at, name in enumerate(QUESTIONS)}
        usable = Counter(row["brief"] for row in rows if row["rating"][-1] and row.get("valid"))
        figures |= {"valid": fmean(row.get("valid", 0) for row in rows), "usable and valid": usable.total() / len(rows)}
        print(f"{system} ({len(rows)} lines):", ", ".join(f"{name} {share:.0%}" for name, share in figures.items()))
        seconds = median(row.get("seconds", 0) for row in rows)
        print(f"    {sum(count >= 2 for count in usable.values())} briefs have two such lines; median {seconds:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("sheet", "tally"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--briefs", type=Path)
    parser.add_argument("--data", type=Path, help="the English data folder, for the real slogans")
    parser.add_argument("--neural", action="store_true", help="add the neural extra, and its model prompted alone")
    parser.add_argument("--ablate", action="store_true", help="rate gengine without each scorer in turn")
    arguments = parser.parse_args()
    if arguments.action == "tally":
        tally(rated_items(arguments.folder))
        return
    systems = ablations() if arguments.ablate else {"gengine": texts_for}
    if arguments.neural:
        systems |= {"gengine neural": lambda brief: texts_for(brief | {"neural": True}), "prompted": Prompted()}
    slogans = read_jsonl(arguments.data / "eval" / "slogans.jsonl")
    write_sheet(list(items_for(read_jsonl(arguments.briefs), slogans, systems)), arguments.folder)


if __name__ == "__main__":
    main()
