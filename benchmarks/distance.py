"""How far lines lie from their nearest line of a style bank, in words changed, added or dropped."""

import re
from collections import Counter, defaultdict

from benchmarks.common import HERE, read_jsonl, texts_for
from tests import checker


def main():
    rows = (row for path in (HERE.parent / "lm" / "styles").rglob("*.tsv") for row in path.read_text().splitlines())
    with_word = defaultdict(list)
    for line in (re.sub(r"[][*]", "", row.partition("\t")[0]) for row in rows if not row.startswith("#")):
        for word in set(checker.words_of(line.lower())):
            with_word[word].append(line)
    distances = Counter()
    for text in (text for brief in read_jsonl(HERE / "briefs.jsonl") for text in texts_for(brief)):
        shared = Counter(line for word in sorted(set(checker.words_of(text.lower()))) for line in with_word[word])
        distances[min([4, *(checker.distance(text, line) for line, _ in shared.most_common(30))])] += 1
    for distance in range(5):
        print(f"{distance}{'+' if distance == 4 else ''}: {distances[distance] / distances.total():.1%}")


if __name__ == "__main__":
    main()
