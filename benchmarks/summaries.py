"""Summaries beside lead and sumy: `rouge`, the `optimum`, `rl` against greedy selection, `japanese`, and `speed`.

On a file of everyday documents: a `sheet` for a blind rater, the `tally` of its answers, and an automatic `proxy`.
"""

import argparse
import re
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import fmean, median

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

import gengine
from benchmarks import summary_rating
from benchmarks.common import HERE, best_time, run_cold, sample
from gengine.lm.english.text import document_sentences
from gengine.runtime.parallel import parallel_map
from gengine.summarization import api
from gengine.summarization.examples import read_examples
from gengine.summarization.methods import coverage
from tests.checker import words_of
from tests.exact_summary import exact_optimum

# Each budget is about the median length of that set's references.
BUDGETS = {"opinosis": 20, "qmsum": 70, "squality": 200, "scitldr": 25, "sumpubmed": 230, "news-writers": 50}
SCORER = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)


def examples_of(folder, name, split, most=None):
    examples = list(read_examples(folder / "summaries" / f"{name}.{split}.jsonl.xz"))
    return sample(examples, most) if most else examples


def sentences_of(documents):
    return [span.text for text in documents for span in document_sentences(text)]


def lead(example, budget):
    return " ".join(re.findall(r"\S*[^\W_]\S*", " ".join(example.documents))[:budget])


def sumy_ranking(name, sentences):
    """With our sentence splitter, and sumy's English stemmer and stop words."""
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.summarizers.text_rank import TextRankSummarizer
    from sumy.utils import get_stop_words

    class Words:
        to_words = staticmethod(re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*").findall)

    summarizer = {"LexRank": LexRankSummarizer, "TextRank": TextRankSummarizer}[name](Stemmer("english"))
    summarizer.stop_words, ranked = get_stop_words("english"), []
    document = ObjectDocumentModel([Paragraph([Sentence(text, Words) for text in sentences])])
    summarizer(document, lambda rated: ranked.extend(rated) or [])
    return [info.order for info in ranked]


def sumy(name, example, budget, rankings={}):  # noqa: B006 (a cache: SQuALITY and QMSum ask several times of one text)
    """The best sentences, with the last cut off at the budget, so that sumy too has all its words."""
    sentences = sentences_of(example.documents)
    if (key := (name, *sentences)) not in rankings:
        rankings[key] = sumy_ranking(name, sentences)
    return lead(example._replace(documents=[sentences[at] for at in rankings[key]]), budget)


def ours(example, budget, **keys):
    try:
        return gengine.summarize(example.documents, max_words=budget, query=example.query, **keys).text
    except gengine.Unsatisfiable:
        return ""


def rouge_of(example, text):
    scores = [SCORER.score(reference, text) for reference in example.references]
    return [100 * fmean(score[key].fmeasure for score in scores) for key in ("rouge1", "rouge2")]


def _measure(task):
    name, system, write, examples = task
    texts = [write(example, BUDGETS[name]) for example in examples]
    assert all(len(words_of(text)) <= BUDGETS[name] for text in texts)
    figures = np.mean(list(map(rouge_of, examples, texts)), axis=0)
    return f"{name} ({len(examples)}), {system}: {figures[0]:.1f} / {figures[1]:.1f}; {texts.count('')} empty"


def rouge(folder, split, systems):
    writers = {"lead": lead, **{name: partial(sumy, name) for name in ("LexRank", "TextRank")}}
    writers |= {name: partial(ours, method=name) for name in api.METHODS} | {"whole": partial(ours, extract_only=True)}
    names = [name for name in BUDGETS if (folder / "summaries" / f"{name}.{split}.jsonl.xz").exists()]
    tasks = [
        (name, system, writers[system], examples_of(folder, name, split))
        for name in names
        for system in systems or writers
    ]
    for line in parallel_map(_measure, tasks):
        print(line, flush=True)


def optimum(folder, split, _):
    for name in ("scitldr", "qmsum", "sumpubmed"):
        problems = [
            api.pose(e.documents, min(BUDGETS[name], 70), query=e.query) for e in examples_of(folder, name, split, 25)
        ]
        optima = zip(problems, map(exact_optimum, problems), strict=True)
        # Where nothing fits, the optimum is 0.
        shares = [problem.value(coverage.solve(problem)) / best for problem, best in optima if best > 0]
        print(f"{name}: {fmean(shares):.2%} of the optimum on average, {min(shares):.1%} at worst")


def flowing_coverage(document, budget):
    """Does not decompose: a product of likeness to the document, the weakest link between neighbours, and length."""

    def bag(text):
        return Counter(re.findall(r"\w{4,}", text.lower()))

    def cosine(first, second):
        norms = [sum(count**2 for count in counts.values()) for counts in (first, second)]
        return sum(count * second[word] for word, count in first.items()) / max(norms[0] * norms[1], 1) ** 0.5

    def score(text, whole=bag(document)):  # noqa: B008
        parts = [bag(part) for part in re.split(r"(?<=[.!?]) ", text)]
        link = min(map(cosine, parts, parts[1:]), default=0)
        return cosine(bag(text), whole) * (0.2 + link) * len(text.split()) / budget

    return score


def rl(folder, split, _):
    """Greedy selection adds whichever whole sentence of the same shortlist scores best, while any fits."""
    results = []
    for example in examples_of(folder, "sumpubmed", split, 30):
        score, problem = (
            flowing_coverage(example.documents[0], 100),
            api.pose(example.documents, 100, extract_only=True),
        )
        kept, best = np.zeros(len(problem.costs), dtype=bool), 0
        while options := [k for k in kept | np.eye(len(kept), dtype=bool)[~kept] if problem.fits(k)]:
            kept = max(options, key=lambda option: score(problem.text(option)))
            best = max(best, score(problem.text(kept)))
        learnt = (
            gengine.summarize(example.documents, max_words=100, score=score, extract_only=only)
            for only in (True, False)
        )
        results.append([best, *(score(summary.text) for summary in learnt)])
    print("greedy {:.3f}, rl on whole sentences {:.3f}, rl with compression {:.3f}".format(*np.mean(results, axis=0)))


def japanese(folder, split, _):
    """ROUGE over GiNZA's words, against the headline."""
    examples, language = (
        list(read_examples(folder / "ja" / f"wikinews.{split}.tsv.xz", "ja")),
        api.language_of("ja", []),
    )
    scorer = RougeScorer(["rouge1", "rouge2"], tokenizer=argparse.Namespace(tokenize=language.words))

    def written(example, budget, **keys):
        try:
            return gengine.summarize(example.documents, max_chars=budget, lang="ja", **keys).text
        except gengine.Unsatisfiable:
            return ""

    for budget in (40, 70):
        systems = {
            "lead": lambda e, size: e.documents[0][:size],
            "whole": partial(written, extract_only=True),
            "bunsetsu": written,
        }
        for system, write in systems.items():
            texts = [write(example, budget) for example in examples]
            scores = [scorer.score(e.references[0], text) for e, text in zip(examples, texts, strict=True)]
            figures = " / ".join(f"{100 * fmean(score[key].fmeasure for score in scores):.1f}" for key in scores[0])
            print(f"{budget} characters, {system}: {figures}; {texts.count('')} empty", flush=True)


def speed(folder, *_):
    sentences = sentences_of(example.documents[0] for example in examples_of(folder, "scisummnet", "train")[:700])
    texts = ["\n".join(sentences[at * 250 : at * 250 + 250]) for at in range(8)]
    gengine.summarize(texts.pop(), max_words=100)
    seconds = median(best_time(lambda: sumy_ranking("LexRank", sentences_of([t])), repeats=1) for t in texts)  # noqa: B023
    print(f"LexRank, 250 sentences: {seconds * 1000:.0f} ms")
    for method in api.METHODS:
        own = median(best_time(partial(gengine.summarize, t, max_words=100, method=method), repeats=1) for t in texts)
        print(f"{method}: {own * 1000:.0f} ms, {seconds / own:.1f} times as fast")
    with tempfile.TemporaryDirectory() as scratch:
        for count in (10_000, 100_000):
            (path := Path(scratch) / "input.txt").write_text("\n".join(sentences[-count:]), "utf-8")
            print(len(sentences[-count:]), "sentences, cold:", run_cold("gengine", "summarize", path, repeats=1))


def main():
    actions = {action.__name__: action for action in (rouge, optimum, rl, japanese, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=[*actions, "sheet", "tally", "proxy"])
    parser.add_argument("data", type=Path, nargs="?", help="the folder that holds summaries/ and ja/, or the sheet's")
    parser.add_argument("--documents", type=Path, default=HERE / "documents_working.jsonl", help="for sheet and proxy")
    parser.add_argument("--split", default="test-a")
    parser.add_argument("--systems", nargs="+")
    arguments = parser.parse_args()
    if arguments.action == "proxy":
        summary_rating.proxy(arguments.documents)
    elif arguments.data is None:
        parser.error(f"{arguments.action} needs a folder")
    elif arguments.action == "sheet":
        summary_rating.write_sheet(arguments.documents, arguments.data)
    elif arguments.action == "tally":
        summary_rating.tally(arguments.data)
    else:
        actions[arguments.action](arguments.data, arguments.split, arguments.systems)


if __name__ == "__main__":
    main()
