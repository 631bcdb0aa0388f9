"""Whether cuts keep the claim: `sheet` writes shortened sentences for a blind rater, and `tally` reads the answers.

The rater gets only the sheet. A sentence that comes back whole or is refused cannot be wrong, and is not rated.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import gengine
from benchmarks.common import read_jsonl, sample
from tests.checker import words_of

MODES = {
    "no budget": gengine.compress,
    "60 characters": lambda texts: gengine.compress(texts, max_chars=60),
    "headline": gengine.headline,
}
RUBRIC = """Each item has a number, a source sentence, and a shortened version (SHORT) or a headline (HEADLINE) of it.
Judge each item alone, and answer with its number, a space, and three digits (1 for yes, 0 for no), one item a line,
such as `17 110`:
1. Same claim: a reader who sees only the short version would believe nothing that the source does not support. Answer 0
   if it says something else or more, or misleads by losing a condition, limit, exception, source, hedge or reversal.
   Merely giving less detail is fine.
2. Grammatical: well-formed English. A headline may use a headline's grammar (the present tense for past events, `to`
   for the future, no articles, no `is` or `was`, no full stop).
3. Keeps the point: it still gives the source's main news.
"""


def items_for(sentences):
    texts = [row["text"] for row in sentences]
    # Cuts with the guards off are controls: they show that the rater finds changed claims.
    controls = sample(texts, len(texts) // 10)
    for result in gengine.compress(controls, guards=False):
        yield {"mode": "no guards", "genre": "all", "source": result.source, "text": result.text, "ok": result.ok}
    for mode, shorten in MODES.items():
        for row, result in zip(sentences, shorten(texts), strict=True):
            yield {"mode": mode, "genre": row["genre"], "source": row["text"], "text": result.text, "ok": result.ok}


def shown(item):
    return f"{item['source']}\n{'HEADLINE' if item['mode'] == 'headline' else 'SHORT'}: {item['text']}"


def write_sheet(sentences, folder):
    items = list(items_for(sentences))
    rows = sorted({shown(item) for item in items if item["text"] != item["source"]})
    numbers = {row: at for at, row in enumerate(sample(rows, len(rows)))}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sheet.txt").write_text(RUBRIC + "".join(f"\n{at}. {row}\n" for row, at in numbers.items()))
    (folder / "key.jsonl").write_text("".join(json.dumps(i | {"row": numbers.get(shown(i))}) + "\n" for i in items))


def figures(items, answers):
    ratings = [answers[str(item["row"])] for item in items if item["row"] is not None]
    changed, broken, pointless = (sum(rating[at] == "0" for rating in ratings) for at in range(3))
    words, kept = (sum(len(words_of(item[key])) for item in items) for key in ("source", "text"))
    refused = sum(not item["ok"] for item in items) / len(items)
    return (
        f"{len(items)} sentences, {len(ratings)} altered; changed claim {changed}, ungrammatical {broken}, "
        f"lost the point {pointless}; words removed {1 - kept / words:.0%}; refused {refused:.0%}"
    )


def tally(folder):
    answers = dict(line.split() for line in (folder / "answers.txt").read_text().splitlines() if line.strip())
    groups = defaultdict(lambda: defaultdict(list))
    for item in read_jsonl(folder / "key.jsonl"):
        for genre in {"all", item["genre"]}:
            groups[item["mode"]][genre].append(item)
    for mode, genres in groups.items():
        for genre, items in sorted(genres.items()):
            print(f"{mode}, {genre}: {figures(items, answers)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("sheet", "tally"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sentences", type=Path, default=Path(__file__).with_name("sentences_working.jsonl"))
    arguments = parser.parse_args()
    if arguments.action == "sheet":
        write_sheet(read_jsonl(arguments.sentences), arguments.folder)
    else:
        tally(arguments.folder)


if __name__ == "__main__":
    main()
