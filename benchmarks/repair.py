"""Drafts and their repair, on specs of exact form with five model-written drafts each.

`sheet` prints what needs no grader and writes the rest for one, and `tally` reads the grades.
`edits` writes single edits for a labeller, `record` stores the labels, and `fit` gives the weights in drafts/costs.py.
"""

import argparse
import json
import random
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean, median, quantiles

import gengine
from benchmarks.common import HERE, read_jsonl
from benchmarks.grading import graded_items, heading, is_valid, write_sheets
from gengine.generation.brief import Printer, brief_for
from gengine.generation.constraints import Checker, rules_for
from gengine.generation.drafts.costs import features_of
from gengine.generation.drafts.draft import Draft
from gengine.generation.drafts.edits import edits_of
from gengine.generation.drafts.space import RepairSpace
from gengine.generation.functions import Functions
from gengine.lm.neural import DEFAULT_MODEL
from tests import checker

LABELS = HERE / "edits.tsv"
EDIT_RUBRIC = """Under each original line stand versions of it with one edit, which is shown in [old > new].
Answer 1 if the edited line is correct, natural English that says what the original says, so that its author would
accept it to meet a limit on length or meter. A mild added word is fine. Answer 0 if it is odd, wrong or says otherwise.
Answer with one row a line: its number, a space, and 1 or 0.
"""


def meets(text, spec):
    """By the independent checker, which has no rule for `vocabulary`."""
    if "lines" not in spec:
        return is_valid(text, spec)
    lines, scheme = text.splitlines(), spec.get("rhyme_scheme", "-" * len(spec["lines"]))
    if len(lines) != len(scheme) or checker.violations(text, {"include": spec.get("include", [])}):
        return False
    shared = {key: value for key, value in spec.items() if key not in ("lines", "include")}
    for at, (line, own) in enumerate(zip(lines, spec["lines"], strict=True)):
        partners = [lines[other] for other in range(at) if scheme[other] == scheme[at] != "-"]
        rhymes = all(meets(line, {"rhyme": checker.words_of(partner)[-1]}) for partner in partners)
        if not rhymes or not (line == own["text"] if "text" in own else meets(line, shared | own)):
            return False
    return True


def items_for(specs, neural):
    seconds, refused = [], Counter()
    gengine.repair({"characters": 9}, "A very big dog.")
    for spec in specs:
        drafts = spec.pop("drafts")
        about = {"heading": heading(spec) + ("; a poem, with / between its lines" if "lines" in spec else "")}

        def item(system, text, about=about, spec=spec):
            return about | {"system": system, "text": " / ".join(text.splitlines()), "valid": meets(text, spec)}

        yield from (item("the first three drafts", draft) for draft in drafts[:3])
        yield from (item("gengine's top three", line.text) for line in gengine.generate(spec, drafts=drafts, count=3))
        for draft, scored in zip(drafts, gengine.score(spec, drafts), strict=True):
            if scored.violations:
                start, result = time.perf_counter(), gengine.repair(spec, draft, neural=neural)
                seconds.append(time.perf_counter() - start)
                refused.update([] if result.ok else {broken.partition(":")[0] for broken in scored.violations})
                yield from (item("mended", result.text), item("mended, as drafted", draft)) if result.ok else ()
    print(f"{len(seconds)} invalid drafts; refused with these faults: {dict(refused)}")
    print(f"a repair: median {median(seconds):.3f} s, 95th percentile {quantiles(seconds, n=20)[-1]:.3f} s")


def tally(items):
    for system in dict.fromkeys(item["system"] for item in items):
        rows = [(item["grade"] >= 3, item["valid"]) for item in items if item["system"] == system]
        usable, valid, both = (fmean(map(test, rows)) for test in (lambda row: row[0], lambda row: row[1], all))
        print(f"{system} ({len(rows)}): usable {usable:.1%}, valid {valid:.1%}, both {both:.1%}")


def edits_with_features(style, text):
    brief = brief_for(gengine.Spec(style=style), [text])
    draft, check = Draft.of(brief, text), Checker(brief, rules_for(brief, Printer.of(brief), Functions()))
    space = RepairSpace(draft, edits_of(draft), check)
    features = features_of(draft, space.edits, space.each_alone) if space.edits else {}
    for at, edit in enumerate(space.edits):
        if edit.kind != "punctuation":
            yield edit.kind, draft.text_with([edit]), {name: values[at] for name, values in features.items()}


def write_edit_sheets(specs, folder):
    generator, key, sheets = random.Random(0), [], [EDIT_RUBRIC] * 6
    for at, spec in enumerate(specs):
        style = spec.get("style", "verse" if "lines" in spec else "slogan")
        for text in (generator.choice(draft.splitlines()) for draft in spec["drafts"][:3]):
            found = list(edits_with_features(style, text))
            sheets[at % len(sheets)] += f"\n## {style}: {text}\n"
            for _, edited, _ in generator.sample(found, min(len(found), 11)):
                shown = ", ".join(f"{old} > {new}" for old, new in gengine.Repair.of(text, edited, 0).changes)
                sheets[at % len(sheets)] += f"{len(key)} {edited} [{shown}]\n"
                key.append({"row": len(key), "style": style, "text": text, "edited": edited})
    folder.mkdir(parents=True, exist_ok=True)
    for number, sheet in enumerate(sheets):
        (folder / f"sheet-{number}.txt").write_text(sheet)
    (folder / "key.jsonl").write_text("".join(json.dumps(row) + "\n" for row in key))


def fit(neural):
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import cross_val_predict

    labels = {(style, text, edited): int(label) for style, text, edited, label in map(_cells, LABELS.open())}
    rows = [
        (features, labels[style, text, edited], style, text, edited)
        for style, text in dict.fromkeys(key[:2] for key in labels)
        for _, edited, features in edits_with_features(style, text)
        if (style, text, edited) in labels
    ]
    names = sorted({name for features, *_ in rows for name, value in features.items() if value})
    values, truth = [[row[0].get(name, 0) for name in names] for row in rows], [row[1] for row in rows]
    model = LogisticRegression(fit_intercept=False, C=3, max_iter=1000)
    held_out = cross_val_predict(model, values, truth, method="decision_function")
    print(f"{len(rows)} edits, {fmean(truth):.0%} good; held-out AUC {roc_auc_score(truth, held_out):.3f}")
    print(dict(zip(names, model.fit(values, truth).coef_[0].round(2).tolist(), strict=True)))
    if neural:
        values, truth = zip(*judged_edits(rows, held_out), strict=True)
        model = LogisticRegression()
        before = roc_auc_score(truth, [odds for odds, _ in values])
        after = roc_auc_score(truth, cross_val_predict(model, values, truth, method="decision_function"))
        print(f"with the neural model, on {len(truth)} edits: held-out AUC {after:.3f}, against {before:.3f}")
        print("JUDGE =", tuple(round(float(v), 2) for v in (*model.fit(values, truth).intercept_, *model.coef_[0])))


def judged_edits(rows, log_odds):
    """For the edits of every tenth line: the offline log odds and the neural model's gain, and the label."""
    from gengine.generation.drafts.rewording import Rewording

    by_line = defaultdict(list)
    for (_, label, style, text, edited), odds in zip(rows, log_odds, strict=True):
        by_line[style, text].append((edited, odds, label))
    for (style, text), edits in list(by_line.items())[::10]:
        model = Rewording(Draft.of(brief_for(gengine.Spec(style=style), [text]), text), DEFAULT_MODEL)
        gains = model.gains([edited for edited, _, _ in edits])
        yield from (((odds, gain), label) for (_, odds, label), gain in zip(edits, gains, strict=True))
        del model


def _cells(row):
    return row.rstrip("\n").split("\t")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=("sheet", "tally", "edits", "record", "fit"))
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--specs", type=Path, default=HERE / "drafts_working.jsonl")
    parser.add_argument("--neural", action="store_true", help="let the local model propose and judge edits")
    arguments = parser.parse_args()
    if arguments.action == "sheet":
        write_sheets(list(items_for(read_jsonl(arguments.specs), arguments.neural)), arguments.folder)
    elif arguments.action == "tally":
        tally(graded_items(arguments.folder))
    elif arguments.action == "edits":
        write_edit_sheets(read_jsonl(arguments.specs), arguments.folder)
    elif arguments.action == "record":
        rows = ((row["style"], row["text"], row["edited"], str(row["grade"])) for row in graded_items(arguments.folder))
        LABELS.write_text("".join("\t".join(row) + "\n" for row in rows))
    else:
        fit(arguments.neural)


if __name__ == "__main__":
    main()
