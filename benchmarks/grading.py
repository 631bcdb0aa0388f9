"""Blind grading: `sheet` writes each brief's lines, shuffled among controls, and `tally` reads the grades.

A grader gets one sheet and nothing else. The key, which says where each line came from, stays behind.
"""

import argparse
import json
import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

import gengine
from benchmarks.common import lines_for, read_jsonl, sample, texts_for
from benchmarks.peers import Sampled
from gengine.lm.pack.pack import english_pronouncer, load_pack
from tests import checker

RUBRIC = """Lines stand under a heading that gives their brief. Give each numbered line one grade, judging it alone:
0 not well-formed English (fragments and imperatives are fine in a slogan or in verse);
1 well-formed but nonsense, or the opposite of what the brief's author wants;
2 makes sense, but off the subject, awkward or too flat to use;
3 usable: a professional would keep it, as it is, on a shortlist for that brief;
4 usable and good.
Answer with one row a line: its number, a space and the grade.
"""
LINES_A_SHEET = 600
FEET = {"dimeter": 2, "trimeter": 3, "tetrameter": 4, "pentameter": 5, "hexameter": 6}
ABLATIONS = (
    ("fluency", "grammar"),
    ("dependency", "valency", "cohesion"),
    ("topic", "focus", "tone"),
    ("frame", "kinship"),
    ("idiom",),
    ("merit",),
    ("synonymy", "place", "pairing"),
    ("setting", "rival"),
    ("graft", "trim", "wedge", "shape"),
    ("coherence",),
    ("brevity", "variety"),
)


def heading(brief):
    kind = {"plain": "plain sentence", "verse": "line of verse"}.get(style := brief.get("style", "slogan"), style)
    required = ", ".join(
        entry if isinstance(entry, str) else entry.get("lemma") or entry["word"] for entry in brief.get("include", [])
    )
    more = "".join(f"; {key}: {brief[key]}" for key in ("about", "emotion", "initials") if key in brief)
    return f"{kind}; topic: {', '.join(brief.get('topic', ['any']))}; must have: {required or 'nothing'}{more}"


def scrambled(text, generator):
    words = checker.words_of(text.lower())
    return " ".join(generator.sample(words, len(words))).capitalize() + "."


def is_valid(text, brief):
    """The checker knows no pronunciation for a word that the dictionary lacks, so it is given the engine's guess."""
    typed = [*checker.words_of(text), *([brief["rhyme"]] if isinstance(brief.get("rhyme"), str) else [])]
    unknown = [word for word in typed if word.lower() not in checker.dictionary()]
    said = {word: " ".join(english_pronouncer().pronounce(word)[0]) for word in unknown}
    name, _, feet = brief.get("meter", "").partition(" ")
    meter = {"meter": checker.FEET[name] * FEET[feet]} if feet else {}
    return not checker.violations(text, brief | meter | {"pronounce": said})


def items_for(briefs, systems, times):
    """A brief's `written` lines are a large model's, and serve as the upper control. `times` gains each run's."""
    generator = random.Random(0)
    for brief in briefs:
        written = brief.pop("written", [])
        controls = {"a large model": lambda _, lines=written: lines}
        controls["scrambled"] = lambda _, lines=written: [scrambled(line, generator) for line in lines[:1]]
        for system, write in (systems | controls).items():
            start = time.perf_counter()
            lines, seconds = write(brief), time.perf_counter() - start
            if lines is None:
                continue
            times[system][heading(brief)] = seconds
            about = {
                "heading": heading(brief),
                "style": brief.get("style", "slogan"),
                "system": system,
                "seconds": seconds,
            }
            for rank, line in enumerate(lines):
                weak = {"weak": line.weak} if isinstance(line, gengine.Line) else {}
                yield about | weak | {"text": str(line), "rank": rank, "valid": is_valid(str(line), brief)}


def slogan_items(slogans):
    """Each real slogan beside our lines for a brief made of its two rarest content words."""
    pack = load_pack()
    for row in sample(slogans, 300):
        known = {w: pack.commonest[w] for w in checker.words_of(row["slogan"].lower()) if w in pack.commonest}
        content = [word for word, at in known.items() if pack.proposable[at] and pack.content[pack.lexeme[at]]]
        brief = {"include": sorted(content, key=lambda word: pack.count[known[word]])[:2], "count": 5}
        if len(content) >= 2:
            for line in [gengine.score(brief, row["slogan"]), *lines_for(brief)]:
                scores = {"score": line.score, "text_score": line.text_score}
                system = "gengine" if line.source else "real slogans"
                yield {"heading": heading(brief), "system": system, "text": line.text} | scores


def write_sheets(items, folder, rubric=RUBRIC):
    """A line that several systems wrote is graded once, and a brief's lines share a sheet."""
    texts = defaultdict(set)
    for item in items:
        texts[item["heading"]].add(item["text"])
    numbers, sheets = {}, defaultdict(lambda: rubric)
    for title in sample(sorted(texts), len(texts)):
        sheet = len(numbers) // LINES_A_SHEET
        sheets[sheet] += f"\n## {title}\n"
        for text in sample(sorted(texts[title]), len(texts[title]), seed=len(numbers)):
            numbers[title, text] = len(numbers)
            sheets[sheet] += f"{numbers[title, text]} {text}\n"
    folder.mkdir(parents=True, exist_ok=True)
    for sheet, text in sheets.items():
        (folder / f"sheet-{sheet}.txt").write_text(text)
    rows = (item | {"row": numbers[item["heading"], item["text"]]} for item in items)
    (folder / "key.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def graded_items(folder):
    """The answers to sheet-N.txt are in sheet-N.grades."""
    rows = (row.split() for path in folder.glob("*.grades") for row in path.read_text().splitlines() if row.strip())
    grades = {int(number): int(grade) for number, grade in rows}
    return [item | {"grade": grades[item["row"]]} for item in read_jsonl(folder / "key.jsonl")]


def tally(items):
    by_system = defaultdict(list)
    for item in items:
        by_system[item["system"]].append(item)
        if "weak" in item:
            by_system[f"    {item['style']}"].append(item)
            by_system["    weak" if item["weak"] else "    not weak"].append(item)
    for system, rows in by_system.items():
        figures = {
            "well-formed": [row["grade"] >= 1 for row in rows],
            "makes sense": [row["grade"] >= 2 for row in rows],
            "makes sense in the top five": [row["grade"] >= 2 for row in rows if row.get("rank", 0) < 5],
            "usable": [row["grade"] >= 3 for row in rows],
            "usable in the top five": [row["grade"] >= 3 for row in rows if row.get("rank", 0) < 5],
            "valid": [row.get("valid", True) for row in rows],
        }
        shares = ", ".join(f"{name} {fmean(values):.1%}" for name, values in figures.items())
        print(f"{system} ({len(rows)} lines): {shares}; median {median(row.get('seconds', 0) for row in rows):.2f} s")
    good = {row["heading"]: row["score"] for row in by_system["real slogans"] if row["grade"] >= 3}
    bad = [row for row in by_system["gengine"] if row["grade"] <= 1 and row["heading"] in good]
    for kind in ("score", "text_score") if bad else ():
        share = fmean(good[row["heading"]] > row[kind] for row in bad)
        print(f"a usable real slogan outscores the {kind} of {share:.0%} of our {len(bad)} bad lines")


def tally_rates(items, times):
    """On the briefs that the sampled model was given."""
    briefs = times.get("sampled", {})
    for system in ("gengine neural", "sampled") if briefs else ():
        rows = [item for item in items if item["system"] == system and item["heading"] in briefs]
        good, seconds = sum(row["valid"] and row["grade"] >= 3 for row in rows), sum(map(times[system].get, briefs))
        print(f"{system}: {good} valid, usable lines of {len(rows)} in {seconds:.0f} s, {good / seconds:.3f} a second")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("sheet", "tally"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--briefs", type=Path)
    parser.add_argument("--slogans", type=Path, help="in place of briefs: real slogans, to test the scale of scores")
    parser.add_argument("--neural", nargs="?", const="true", metavar="MODEL", help="add the neural writer")
    parser.add_argument("--sampled", type=int, metavar="N", help="add its model, sampled alone, on the first N briefs")
    parser.add_argument("--ablate", action="store_true", help="add the top five without each group of scorers")
    arguments = parser.parse_args()
    if arguments.action == "tally":
        tally(graded_items(arguments.folder))
        if (times := arguments.folder / "times.json").exists():
            tally_rates(graded_items(arguments.folder), json.loads(times.read_text()))
        return
    systems, briefs = {"gengine": lines_for}, read_jsonl(arguments.briefs) if arguments.briefs else []
    for group in ABLATIONS if arguments.ablate else ():
        off = {"weights": dict.fromkeys(group, 0)}
        systems[f"without {', '.join(group)}"] = lambda brief, off=off: texts_for(brief | off)[:5]
    if arguments.neural:
        # Loading the model is not timed.
        gengine.generate(neural=arguments.neural, count=1)
        systems["gengine neural"] = lambda brief: lines_for(brief | {"neural": arguments.neural})
    if arguments.sampled:
        peer, chosen = Sampled(), briefs[: arguments.sampled]
        systems["sampled"] = lambda brief: peer(brief) if brief in chosen else None
    if arguments.slogans:
        write_sheets(list(slogan_items(read_jsonl(arguments.slogans))), arguments.folder)
    else:
        times = defaultdict(dict)
        write_sheets(list(items_for(briefs, systems, times)), arguments.folder)
        (arguments.folder / "times.json").write_text(json.dumps(times))


if __name__ == "__main__":
    main()
