"""Takes the subject, the names and the figures from a brief in prose."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from gengine.generation.brief.kinds import OFFER, PRICE, YEAR, recognised
from gengine.generation.brief.services import work_of
from gengine.generation.spec.forms import request_in
from gengine.generation.spec.keys import Wording
from gengine.lm.english import meanings
from gengine.lm.english.grammar import ADJECTIVE, NAME, NOUN, POS_OF, TAG, VERB
from gengine.lm.english.printed import core, fold, parts
from gengine.lm.pack.lexicon import Reading, Speller
from gengine.lm.pack.meanings import meanings_of
from gengine.lm.pack.pack import Pack

# Keeps `Smith & Sons` one word for a while.
_AND = "_&_"
_MOST_TOPICS, _MOST_NAMES = 3, 6
_RELATED, _AFTER_ABOUT = 0.4, 5
# Words for the job itself, which say nothing of its subject.
_OF_THE_JOB = frozenset("business company brand startup customer line slogan sentence ad card poem name".split())
# What follows such a word, up to the next mark, is neither the subject nor a fact that a line may state.
_DENIED = re.compile(r"\b(?:no|not|never|without|avoid|\w+n['’]t)\b[^,.;:!?]*", re.IGNORECASE)
_CUES = {"offer": "", "price": r"\b(now|from|just|only) $", "year": r"(since|founded|est\w*\.?|opened)( in)? $"}
_SERVICE = meanings.SORT["service"]
# Whoever helps families or celebrates a birthday does no work on those.
_NO_WORKPIECE = meanings.HUMAN | sum(meanings.SORT[sort] for sort in ("event", "time", "benefit", "service"))
_BEFORE_A_NOUN = (TAG["DT"], TAG["PRP$"], TAG["JJ"], TAG["IN"], TAG["NN$"], TAG["CD"])
_BEFORE_A_VERB = (TAG["PRP"], TAG["TO"], TAG["MD"], TAG["WH"], TAG["NNP"])


class Prose(NamedTuple):
    topics: list[str]
    """The likeliest subject first."""
    entries: list[Wording]
    """Names, prices, offers and years, each with its kind."""


def affirmed(about: str) -> str:
    return _DENIED.sub("", about)


def read_prose(about: str, speller: Speller) -> Prose:
    text, entries = affirmed(request_in(about)[1]), []
    for kind, form in (("offer", OFFER), ("price", PRICE), ("year", YEAR)):
        found = list(form.finditer(text))
        cued = [match for match in found if re.search(_CUES[kind], text[: match.start()], re.IGNORECASE)]
        # Of `was $120, now $80`, only one is the price. And a date that is to come is no year of founding.
        chosen = cued if len(found) > 1 or kind == "year" else found
        entries += [Wording(match[0], kind=kind) for match in chosen[:1]]
        text = form.sub(",", text)
    worth: dict[str, float] = {}
    for number, sentence in enumerate(re.split(r"(?<=[.!?:])\s+", text)):
        for at, clause in enumerate(re.split(r"[,;()\"“”]", sentence)):
            words = _tagged(
                [word for word in map(core, clause.replace(" & ", _AND).split()) if word], speller, opens=at == 0
            )
            entries += _names(words)
            for topic, value in _topics(words, speller):
                worth[topic] = worth.get(topic, 0) + value * 0.85 ** (len(worth) + number)
    ranked = sorted(worth, key=lambda topic: -worth[topic])
    # A side issue, such as who gets a discount, would pull the lines away from the subject.
    is_central = {t: worth[t] >= 0.6 * worth[ranked[0]] or _nearness(t, ranked[0], speller) >= _RELATED for t in ranked}
    topics = [topic for topic in ranked if is_central[topic]][:_MOST_TOPICS]
    return Prose(topics, list(dict.fromkeys(entries))[:_MOST_NAMES])


def _nearness(first: str, second: str, speller: Speller) -> float:
    one, other = (
        speller.pack.topic[[speller.readings(word)[0].lexeme for word in text.split()]] for text in (first, second)
    )
    return 1.0 if first == second else float((one @ other.T).max())


def _tagged(words: list[str], speller: Speller, opens: bool) -> list[Reading]:
    """Each word's usual reading, unless the word before it calls for a noun or a verb."""
    tagged: list[Reading] = []
    for at, word in enumerate(words):
        readings = speller.readings(word)
        if word[0].isupper() and not re.match(r"I\b", word):
            is_the_subject = any(earlier.text == "about" for earlier in tagged[-3:]) and _is_ordinary(
                words[-1:], speller
            )
            is_ordinary = is_the_subject or (opens and not at and _is_ordinary(words, speller))
            readings = speller.readings(word.lower()) if is_ordinary else [speller.as_name(word)]
        before = tagged[-1].tag if tagged else None
        follows_a_verb = before is not None and POS_OF[before] == VERB
        wanted = NOUN if before in _BEFORE_A_NOUN or follows_a_verb else VERB if before in _BEFORE_A_VERB else None
        tagged.append(next((r for r in readings if POS_OF[r.tag] == wanted), readings[0]))
    return tagged


def _is_ordinary(words: list[str], speller: Speller) -> bool:
    """Whether the first word has its capital only by its place: `Fresh-baked bread`, but not `Nimbus sells`."""
    pack = speller.pack
    if not all(part in pack.commonest and pack.text[pack.commonest[part]].islower() for part in parts(fold(words[0]))):
        return False
    first, *rest = (speller.readings(word.lower())[0] for word in words[:2])
    if len(words) > 2 and _takes_an_object(words[1], words[2], speller) and pack.content[first.lexeme]:
        return False
    leads_a_name = "".join(words[1:2]).istitle() and bool(pack.content[first.lexeme])
    is_rare = first.tag == TAG["NN"] and not meanings_of(pack).sorts[first.lexeme] & meanings.WARES
    acts = any(reading.tag == TAG["VBZ"] or reading.text == "is" for reading in rest)
    return not leads_a_name and not (is_rare and acts)


def _takes_an_object(verb: str, following: str, speller: Speller) -> bool:
    """`prints posters`, `tracks your spending`. Two plurals are seldom one phrase."""
    may_be_a_verb = any(reading.tag == TAG["VBZ"] for reading in speller.readings(verb))
    return may_be_a_verb and speller.readings(following)[0].tag in (TAG["NNS"], TAG["DT"], TAG["PRP$"])


def _names(words: list[Reading]) -> Iterator[Wording]:
    before = ""
    for is_name, group in groupby(words, lambda reading: POS_OF[reading.tag] == NAME and reading.text[0].isupper()):
        run = [reading.text for reading in group]
        name = re.sub(r"['’]s$", "", " ".join(run)) if recognised(run[0][:-2] or run[0]) else " ".join(run)
        is_date = before in ("on", "every", "this", "next", "until", "by") or fold(name) in meanings.CALENDAR
        # Elsewhere, May is someone.
        is_date |= (before, name) == ("in", "May")
        if (
            is_name
            and len(run) <= 4
            and not is_date
            and recognised(name) != "date"
            and not meanings.charges().get(fold(name), 0) & meanings.PEOPLE
        ):
            yield Wording(
                name.replace(_AND, " & "),
                kind=recognised(name) or ("place" if before in ("in", "near", "across") else "brand"),
            )
        before = run[-1].lower()


def _topics(words: list[Reading], speller: Speller) -> Iterator[tuple[str, float]]:
    """Runs of nouns, worth most if they are particular and can be sold. Verbs and adjectives count for little."""
    pack, work, stress, before = speller.pack, None, 1, None
    for pos, group in groupby(words, lambda reading: int(POS_OF[reading.tag])):
        members = list(group)
        follows_the_business, before = before is not None and _is_the_business(before), members[-1]
        stress = _AFTER_ABOUT if any(reading.text == "about" for reading in members) else stress
        run = [r for r in members if pack.content[r.lexeme] and pack.lemma[r.lexeme] not in _OF_THE_JOB]
        run = run[-2 if pos == NOUN else -1 :]
        if members[0].tag in (TAG["IN"], TAG["TO"]):
            work = None
        if not run or pos not in (NOUN, VERB, ADJECTIVE):
            continue
        value = max(1.1 - float(pack.generality[reading.lexeme]) for reading in run)
        if pos == VERB and run[0].tag != TAG["VBD"]:
            work = work_of(pack.lemma[run[0].lexeme])
            # Anyone can walk, so such a verb is a trade only right after the business's own name.
            work = work if follows_the_business or meanings.sorts().get(work or "") == _SERVICE else None
        if pos == NOUN and work and not meanings_of(pack).sorts[run[-1].lexeme] & _NO_WORKPIECE:
            yield f"{pack.lemma[run[-1].lexeme]} {work}", 3 * value
            work = None
        elif not (pos == VERB and work):
            yield " ".join(reading.text for reading in run), value * stress * _worth_of_its_kind(run[-1], pack)


def _is_the_business(word: Reading) -> bool:
    return POS_OF[word.tag] == NAME or word.text.lower() in ("we", "i")


def _worth_of_its_kind(word: Reading, pack: Pack) -> float:
    sorts = meanings_of(pack).sorts[word.lexeme]
    if POS_OF[word.tag] != NOUN:
        return 0.3
    if sorts & (meanings.WARES | meanings.SORT["event"]):
        return 2
    return 0.5 if sorts == meanings.SORT["person"] else 1
