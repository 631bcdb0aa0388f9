"""How well compressions match people's."""

from collections.abc import Sequence
from statistics import fmean

from gengine.compression.compressor import Compression
from gengine.lm.compressor.pairs import Pair, aligned
from gengine.lm.english.printed import folded_words
from gengine.lm.english.text import token_texts, tokenize


def token_f1(pair: Pair, offsets: Sequence[tuple[int, int]]) -> float:
    """Over the places of the kept words, and the mean over the references. Punctuation does not count."""
    spans = tokenize(pair.text)
    words, starts = [span.text.lower() for span in spans], {start for start, _ in offsets}
    is_word = {at for at, word in enumerate(words) if any(map(str.isalnum, word))}
    kept = {at for at in is_word if spans[at].start in starts}
    references = [is_word.intersection(aligned(words, token_texts(target.lower()))) for target in pair.targets]
    return fmean(2 * len(kept & wanted) / max(len(kept) + len(wanted), 1) for wanted in references)


def evaluate_compression(pairs: Sequence[Pair], results: Sequence[Compression]) -> dict[str, float]:
    """Percentages, as means over the sentences."""

    def share(pair: Pair, text: str) -> float:
        return 100 * len(folded_words(text)) / max(len(folded_words(pair.text)), 1)

    both = list(zip(pairs, results, strict=True))
    return {
        "token F1": 100 * fmean(token_f1(pair, result.offsets) for pair, result in both),
        "words kept": fmean(share(pair, result.text) for pair, result in both),
        "words kept by the references": fmean(fmean(share(p, target) for target in p.targets) for p in pairs),
        "left unchanged as too long": 100 * fmean(not result.ok for result in results),
    }
