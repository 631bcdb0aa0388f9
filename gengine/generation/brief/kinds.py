"""What kind of thing a typed entry names, and so which of a pattern's places it may take."""

import re

from gengine.generation.spec.keys import KINDS
from gengine.lm.english import meanings
from gengine.lm.english.grammar import TAG, TAGS
from gengine.lm.english.printed import PLACEHOLDER, core, fold, folded_words
from gengine.lm.pack.pack import english_morphology, load_pack

_MONEY = r"(?:[A-Z]{0,2}[$€£¥₹]\s?\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)*(?:\s?[$€£¢]|p\b| (?:dollars|euros|pounds|cents)))"
OFFER = re.compile(
    rf"(?:up to )?(?:{_MONEY}|\d+ ?%|\d+ percent) (?:off|back|cash ?back|discount)\b|half[- ](?:price|off)\b"
    r"|(?:\d+|two|three)[- ]for[- ](?:\d+|one|two)\b|buy (?:one|two|\d),? get (?:one|\d)(?: free)?"
    r"|free (?:shipping|delivery|returns)\b",
    re.IGNORECASE,
)
PRICE = re.compile(rf"{_MONEY}(?:/\w+| (?:a|per) (?:day|week|month|year|night|hour|person)\b)?")
YEAR = re.compile(r"(?<![\d$€£,.])(?:1[5-9]|20)\d\d(?![\d%]|[,.]\d)")
_NUMBER = re.compile(r"\d[\d,]*\+?")
PEOPLES = ("people", "heritage", "faith", "one of a people")
"""Kinds that are only ever recognised, since a spec cannot state them."""
COLOURS_OF_SKIN = ("black", "white", "brown")
_BY_SORT = {"person": "person", "professional": "person", "setting": "place"}


def recognised(text: str) -> str | None:
    """The kind that a text shows by its form, or by being a well-known name."""
    if PLACEHOLDER.fullmatch(text):
        return kind_of_placeholder(text)
    for kind, form in (("offer", OFFER), ("price", PRICE), ("year", YEAR), ("number", _NUMBER)):
        if form.fullmatch(text):
            return kind
    name = " ".join(folded_words(text.partition(",")[0]))
    if name in meanings.CALENDAR and name not in meanings.names():
        return "date"
    return _kind_of_people(name) or (meanings.names().get(name) if text[0].isupper() else None)


def _kind_of_people(name: str) -> str | None:
    """`Jews` and `Black women` are a people, `Islam` is a faith, and `Irish` is a heritage."""
    *modifiers, head = name.split() or [""]
    pack, charges = load_pack(), meanings.charges()
    tags = {TAGS[pack.tag[word]] for word in pack.find(head)}
    if modifiers:
        is_of_a_people = modifiers[-1] in COLOURS_OF_SKIN or charges.get(modifiers[-1], 0) & meanings.PEOPLE
        lemma = english_morphology().lemma(head, "NNS")
        is_human = meanings.sorts().get(lemma, meanings.sorts().get(head, 0)) & meanings.HUMAN
        if is_of_a_people and is_human and "NNS" in tags:
            return "people"
    if (
        not (charges.get(head, 0) | charges.get(head.removesuffix("s"), 0)) & meanings.PEOPLE
        or head in meanings.names()
    ):
        return None
    if head.endswith(("ism", "ity", "lam")):
        return "faith"
    # `Jew` and `immigrant` have no place of their own, and no other will do.
    return "heritage" if "JJ" in tags else "people" if head.endswith("s") else "one of a people"


def is_of_a_country(text: str) -> bool:
    """`Italian` starts as `Italy` does. No place starts like `Jewish`, and `Italians` are a people."""
    word = fold(core(text))
    places = (name for name, kind in meanings.names().items() if kind == "place")
    return recognised(word) == "heritage" and (
        word in ("french", "dutch") or any(name[:4] == word[:4] for name in places)
    )


def kind_of_placeholder(placeholder: str) -> str:
    """`{town}` is a place, and `{player}` a person."""
    word = fold(placeholder).strip("{}0123456789").rpartition("_")[2]
    if word in KINDS or word in PEOPLES:
        return word
    sorts = meanings.sorts().get(word, 0)
    is_a_noun = word not in ("name", "company") and TAG["NN"] in load_pack().tag[load_pack().find(word)]
    others = "thing" if is_a_noun and not sorts & (meanings.SORT["venue"] | meanings.SORT["software"]) else "brand"
    return next((kind for sort, kind in _BY_SORT.items() if sorts & meanings.SORT[sort]), others)


def places_for(label: str, kind: str | None, is_stated: bool, places: dict[int, str], sells: bool) -> list[int]:
    """Of a style's kinds of place for a name, those that an entry may take. 0 and `{name}` say only that it is one."""
    if own := [at for at, place in places.items() if place == fold(label)]:
        return own
    untyped = [at for at, place in places.items() if place in ("", "{name}")]
    typed = {at: kind_of_placeholder(place) for at, place in places.items() if at not in untyped}
    matching = [at for at, other in typed.items() if other == (kind or "brand")]
    if kind in (None, "brand"):
        # Outside an advertisement, an unknown name is most often someone's.
        likely = ("person",) if untyped else ("person", "place")
        people = [at for at, other in typed.items() if other in likely and not sells and not kind]
        return untyped + matching + people or list(typed)
    if kind == "person" and not (sells and is_stated):
        return untyped + matching
    return matching or (untyped if kind in ("person", "place") else [])
