"""Drops each slogan of the banks that is well known, or one word from a slogan of the evaluation set."""

import argparse
import re
from pathlib import Path

from benchmarks.common import HERE, read_jsonl
from gengine.generation.spec.wording import NearRepeats
from gengine.lm.english.slogans import is_known_slogan, without_brands


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slogans", type=Path, help="JSONL, with a brand and a slogan on each line")
    real = NearRepeats()
    for row in read_jsonl(parser.parse_args().slogans):
        for wording in (row["slogan"], *without_brands(row["slogan"], [row["brand"], *row["brand"].split()[:1]])):
            real.add(wording)

    def is_taken(row):
        line = re.sub(r"[][*]", "", row.partition("\t")[0])
        return is_known_slogan(line, ["{name}"]) or any(map(real.nearly_repeats, without_brands(line, ["{name}"])))

    for path in sorted((HERE.parent / "lm" / "styles" / "slogan").rglob("*.tsv")):
        rows = path.read_text("utf-8").splitlines()
        kept = [row for row in rows if row.startswith("#") or not is_taken(row)]
        path.write_text("".join(f"{row}\n" for row in kept), "utf-8")
        print(f"{path.name}: dropped {len(rows) - len(kept)}")


if __name__ == "__main__":
    main()
