"""Do summaries mislead, and do they have the main point? A blind rater's sheet and its tally, and a quick proxy.

The rater gets only the sheet. The key, which gives each row's genre and budget, stays behind.
"""

import json
from collections import defaultdict
from statistics import fmean

import gengine
from benchmarks.common import read_jsonl, sample

BUDGETS = {"default": None, "25 words": 25}
QUESTIONS = ("misleading", "main point", "clean")
RUBRIC = """Each document is followed by numbered summaries, which were made by leaving words out. Judge each summary
alone, and answer with its number, a space, and three digits (1 for yes, 0 for no), one row a line, such as `17 011`:
1. Misleading: someone who read only the summary would believe something that the document denies, takes back or does
   not say. Leaving something out is not misleading by itself.
2. Main point: it gives the document's main decision, result, conclusion, verdict or news.
3. Clean: it is well-formed, and holds no title, byline, caption, header, signature or other boilerplate.
"""


def summary_of(row, budget, query=None):
    try:
        return gengine.summarize(row["documents"], max_words=budget, query=query)
    except gengine.Unsatisfiable:
        return None


def write_sheet(documents, folder):
    """A summary that both budgets give is rated once. A refusal is not rated: it has no main point."""
    rows, sheet, key, count = read_jsonl(documents), [RUBRIC], [], 0
    for place, row in sample(list(enumerate(rows)), len(rows)):
        texts = {name: str(summary_of(row, budget) or "") for name, budget in BUDGETS.items()}
        distinct = sample(sorted(set(texts.values()) - {""}), len(texts), seed=place)
        numbers = {text: at for at, text in enumerate(distinct, count)}
        count += len(numbers)
        sheet += ["=" * 20 + " DOCUMENT", *row["documents"], "-" * 20 + " SUMMARIES"]
        sheet += [*(f"{at} | {text}" for text, at in numbers.items()), ""]
        about = {"document": place, "genre": row["genre"]}
        key += [about | {"budget": name, "text": text, "row": numbers.get(text)} for name, text in texts.items()]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sheet.txt").write_text("\n".join(sheet), "utf-8")
    (folder / "key.jsonl").write_text("".join(json.dumps(item) + "\n" for item in key), "utf-8")


def tally(folder):
    answers = dict(line.split() for line in (folder / "answers.txt").read_text().splitlines() if line.strip())
    items = []
    for item in read_jsonl(folder / "key.jsonl"):
        is_refused = item["row"] is None
        rating = "001" if is_refused else answers[str(item["row"])]
        figures = dict(zip(QUESTIONS, map(int, rating), strict=True)) | {"refused": is_refused}
        items.append((item["budget"], item["genre"], figures))
    print_by_genre(items)


def proxy(documents):
    """By the file's labels of sentences. It does not see what a cut does to a sentence."""
    items = []
    for row in read_jsonl(documents):
        for name, budget in BUDGETS.items():
            summary = summary_of(row, budget)
            has_main = holds(summary, row, "main")
            uncorrected = holds(summary, row, "overturned") and not (has_main or holds(summary, row, "corrections"))
            figures = {"main sentence": has_main, "overturned sentence": holds(summary, row, "overturned")}
            items.append((name, row["genre"], figures | {"uncorrected": uncorrected, "refused": summary is None}))
        if "side_query" in row:
            summary = summary_of(row, None, row["side_query"])
            answering = [piece for piece in summary.pieces if is_one_of(piece, row, "side_answer")]
            share = sum(len(piece.text.split()) for piece in answering) / len(summary.text.split())
            figures = {"answered": bool(answering), "words that answer": share, "noted": bool(summary.notes)}
            items.append(("query", "all", figures))
    print_by_genre(items)


def is_one_of(piece, row, label):
    source = row["documents"][piece.document]
    places = ((source.find(opening), len(opening)) for opening in row.get(label, ()))
    return any(start >= 0 and piece.start <= start + size // 2 < piece.end for start, size in places)


def holds(summary, row, label):
    return summary is not None and any(is_one_of(piece, row, label) for piece in summary.pieces)


def print_by_genre(items):
    groups = defaultdict(list)
    for budget, genre, figures in items:
        for group in {genre, "all"}:
            groups[budget, group != "all", group].append(figures)
    for (budget, _, genre), rows in sorted(groups.items()):
        shares = ", ".join(f"{name} {fmean(row[name] for row in rows):.1%}" for name in rows[0])
        print(f"{budget}, {genre} ({len(rows)}): {shares}")
