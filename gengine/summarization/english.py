"""English for summaries: sentences, words and stems."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np
from Stemmer import Stemmer

from gengine.lm.pack.pack import load_pack
from gengine.summarization.documents import Cuttable, Sentence, Vocabulary
from gengine.summarization.english_cuts import CONNECTIVES, WORD, cuttable
from gengine.summarization.parts import content_of

_STOP_WORDS = frozenset(
    """a an the and or but if as at by for from in into of on to with about than that this these those it its he him
    his she her they them their we us our you your i me my is are was were be been being am has have had do does did
    will would can could should may might s t d ll re ve m not no so there here what which who whom when where why how
    also very just then up out all some any""".split()
)
_LINK = re.compile(rf"\W*(?:{'|'.join(sorted(CONNECTIVES))})\b", re.I)
_PRONOUNS = frozenset("he she they it his her their its them him these those such".split())
_POINTING = re.compile(
    r"\W*(?:this|that)\W+(?:is|was|has|had|will|would|can|could|may|means?|s|makes?|made|led|leads)\b", re.I
)
_IMPERSONAL = re.compile(r"\W*it\W+(?:is|was|s)\W+(?:\w+\W+){1,3}(?:that|to|whether)\b", re.I)
_DESCRIBING = re.compile(r"\W*(?:this|it|these)\W+(?:is|are|was|s)\W+(?:\w+\W+)?(?:an?|the)\b", re.I)
_VECTOR_SIZE, _FULL_DESCRIPTION = 64, 10


class English:
    between_sentences = " "

    def sentences(self, text: str) -> Iterable[Sentence]:
        return content_of(text)

    def words(self, sentence: str) -> list[str]:
        return [normalize("NFC", word.lower()) for word in WORD.findall(sentence)]

    def vocabulary(self, words: list[str]) -> Vocabulary:
        pack = load_pack()
        numbers = np.array([pack.commonest.get(word, 0) for word in words], dtype=int)
        rarity = np.minimum(-np.log10((pack.count[numbers] + 1) / pack.count.sum()), 7)
        stops = np.array([word in _STOP_WORDS for word in words], dtype=bool)
        return Vocabulary(
            Stemmer("porter", 0).stemWords(words), stops, rarity, pack.topic[pack.lexeme[numbers], :_VECTOR_SIZE]
        )

    def dangles(self, text: str) -> bool:
        return bool(_LINK.match(text)) or self.refers_back(text)

    def refers_back(self, text: str) -> bool:
        text = text[link.end() :] if (link := _LINK.match(text)) else text
        first = WORD.search(text)
        return bool(
            _POINTING.match(text) or (first and first.group().lower() in _PRONOUNS and not _IMPERSONAL.match(text))
        )

    def describes_the_subject(self, text: str) -> bool:
        return bool(_DESCRIBING.match(text)) and len(text.split()) >= _FULL_DESCRIPTION

    def is_a_fragment(self, text: str) -> bool:
        return text.rstrip("\"'”’) ")[-1:] not in ".!" or len(text.split()) < 3

    def cuttable(self, sentences: Sequence[str], tight: bool = False) -> Sequence[Cuttable]:
        return cuttable(sentences, tight)
