"""Japanese for summaries: GiNZA's words, and sentences as trees of bunsetsu (Hirao et al., 2003)."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from gengine.errors import PackError
from gengine.lm.english.printed import characters_in
from gengine.lm.models.extractor import hashed
from gengine.runtime.arrays import Bools, Floats, Ints
from gengine.summarization.documents import Sentence, Vocabulary

# An address may hold a question mark, and a full-width stop may be a decimal point or follow an initial.
_SENTENCE = re.compile(
    r"""(?=\S)(?:
        「[^「」\n]{0,300}」
      | (?:https?://|www\.)[!-~]*[A-Za-z0-9/=]
      | (?<=[0-9０-９])．(?=[0-9０-９]) | (?<=[A-Za-zＡ-Ｚａ-ｚ])．(?=[A-Za-zＡ-Ｚａ-ｚ])
      | [^。．！？!?\n]
      | (?<=[、，ぁ-ん])\n(?=[^\n\s])
    )++[。．！？!?]*[」』）)]*""",
    re.VERBOSE,
)
_DANGLING = re.compile(
    r"しかし|だが|ところが|また[、，]|なお[、，]|そして|さらに|一方|この[たこ]|これ|その|それ|彼[はがのら女]|ただし"
)
_FUNCTION_TAGS = ("助詞", "助動詞", "接続詞", "連体詞", "代名詞", "接尾辞", "接頭辞", "動詞-非自立可能")
# These mean nothing without the phrase before them.
_FORMAL_NOUNS = frozenset(
    "こと もの ため よう の ところ はず わけ うち 際 ほか 他 方 為 事 つく よる 対する する いう なる".split()
)
_CONDITIONS = re.compile(r"(?:ば|たら|なら|場合は?|限り)[、，]?$")
_OPENING, _CLOSING = "「『（(", "」』）)"
_USING = Lock()


@cache
def _pipeline() -> Any:
    try:
        import ja_ginza
    except ImportError:
        raise PackError('Japanese needs GiNZA: pip install ".[ja]"') from None
    return ja_ginza.load(exclude=["ner", "compound_splitter"])


def _is_word(token: Any) -> bool:
    return any(map(str.isalnum, token.text))


@dataclass(frozen=True)
class Phrases:
    """A sentence's bunsetsu, in units."""

    texts: list[str]
    unit_of: Ints
    words: list[list[str]]
    features: list[Ints]
    """Of each unit, for the SVM that eliminates them."""
    parents: Ints
    sizes: Ints
    soundness: Floats

    def units_of_words(self) -> Ints:
        return self.unit_of.repeat(list(map(len, self.words)))

    def printed(self, kept: Bools, opens: bool) -> str:
        return "".join(text for text, unit in zip(self.texts, self.unit_of, strict=True) if kept[unit]).strip()


class Japanese:
    between_sentences = ""

    def __init__(self, phrase_weights: Floats) -> None:
        self._weights, self._pipeline = phrase_weights, _pipeline()

    def sentences(self, text: str) -> Iterable[Sentence]:
        return (Sentence(found.group().replace("\n", "").strip(), *found.span()) for found in _SENTENCE.finditer(text))

    def words(self, sentence: str) -> list[str]:
        with _USING:
            return _words(self._pipeline.make_doc(sentence[:10_000]))

    def vocabulary(self, words: list[str]) -> Vocabulary:
        stops = np.array([word.startswith(" ") for word in words], dtype=bool)
        return Vocabulary(words, stops, np.where(stops, 2.0, 4.0), np.zeros((len(words), 1)))

    def dangles(self, text: str) -> bool:
        return bool(_DANGLING.match(text))

    def refers_back(self, text: str) -> bool:
        return self.dangles(text)

    def describes_the_subject(self, text: str) -> bool:
        return False

    def is_a_fragment(self, text: str) -> bool:
        return text.rstrip(_CLOSING)[-1:] not in "。．！!"

    def cuttable(self, sentences: Sequence[str], tight: bool = False) -> list[Phrases]:
        with _USING:
            return [self._phrases(parsed) for parsed in self._pipeline.pipe(sentences)]

    def _phrases(self, parsed: Any) -> Phrases:
        from ginza import bunsetu_bi_labels

        starts = [at for at, label in enumerate(bunsetu_bi_labels(parsed)) if label == "B" or at == 0]
        spans = [parsed[start:end] for start, end in zip(starts, [*starts[1:], len(parsed)], strict=True)]
        texts, last = [span.text_with_ws for span in spans], len(spans) - 1
        # Every bunsetsu hangs from a later one, so their order is a postorder once no arcs cross.
        heads = [max(int(np.searchsorted(starts, s.root.head.i, "right")) - 1, at + 1) for at, s in enumerate(spans)]
        for at in reversed(range(last)):
            heads[at] = min(max([heads[at], *heads[at + 1 : min(heads[at], last)]]), last)
        inside = np.cumsum([sum(map(text.count, _OPENING)) - sum(map(text.count, _CLOSING)) for text in texts]) > 0
        free = [at == last or not (inside[at] or _is_bound(spans, at, heads[at])) for at in range(len(spans))]
        tops = np.flatnonzero(free)
        unit_of = np.cumsum(free) - 1
        for at in reversed(range(last)):
            unit_of[at] = unit_of[at] if free[at] else unit_of[heads[at]]
        words = [_words(span) for span in spans]
        counts = list(map(len, words)), list(map(characters_in, texts))
        sizes = np.column_stack([np.bincount(unit_of, column) for column in counts])
        features = [hashed(_features(spans, at, min(heads[at], last))) for at in tops.tolist()]
        soundness = np.array([self._weights[rows].sum() if len(self._weights) else 0 for rows in features])
        parents = np.append(unit_of[[heads[at] for at in tops[:-1]]], -1).astype(int)
        return Phrases(texts, unit_of, words, features, parents, sizes.astype(int), soundness)


def _words(tokens: Any) -> list[str]:
    """Lemmas. A function word's has a space in front."""
    words = filter(_is_word, tokens)
    return [(" " if word.tag_.startswith(_FUNCTION_TAGS) else "") + word.lemma_.lower() for word in words]


def _is_bound(spans: list[Any], at: int, head: int) -> bool:
    text, governor = spans[at].text, next(filter(_is_word, spans[head]), spans[head][0])
    completes = head == at + 1 and (governor.lemma_ in _FORMAL_NOUNS or text.rstrip("、").endswith(("を", "と")))
    return completes or bool(_CONDITIONS.search(text))


def _features(spans: list[Any], at: int, head: int) -> list[str]:
    span = spans[at]
    ending = "".join(t.text for t in span if t.tag_.startswith((*_FUNCTION_TAGS, "補助記号")))[-3:]
    kind, place = span.root.tag_, f"{min(at, 6)} {min(len(spans) - at, 6)}"
    features = [
        "",
        f"ending {ending}",
        f"kind {kind}",
        f"both {kind} {ending}",
        f"place {place}",
        f"relation {span.root.dep_}",
        f"head {spans[head].root.lemma_} {ending}",
        f"distance {min(head - at, 5)} {ending}",
        f"size {min(len(span), 6)}",
    ]
    return features + [f"word {token.lemma_}" for token in span] + [f"tag {token.tag_}" for token in span]
