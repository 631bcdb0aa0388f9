"""Readers for the keys that have a structure of their own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from gengine.errors import InputError
from gengine.generation.spec.pasted import as_drafts, stanzas_in
from gengine.lm.english.morphology import INFLECTIONS
from gengine.lm.english.phonetics import PHONES, Phones, is_vowel
from gengine.lm.english.printed import PLACEHOLDER, base_letters, core, fold
from gengine.lm.english.traits import MAX_WORD_CHARACTERS
from gengine.runtime.files import read_lines
from gengine.settings.values import BadValue, at, choice, listed, pairs, record, shown, text, whole

MAX_WORDS = 40
MAX_DRAFTS, MAX_DRAFT_LINES, MAX_DRAFT_WORDS = 10_000, 200, 120
MAX_PROSE = 5_000
MAX_LISTED = 200_000
MAX_METER_SYLLABLES = 62
FEET = {"iambic": "x/", "trochaic": "/x", "anapestic": "xx/", "dactylic": "/xx"}
_LINE_FEET = {"dimeter": 2, "trimeter": 3, "tetrameter": 4, "pentameter": 5, "hexameter": 6}
KINDS = ("brand", "person", "place", "thing", "price", "offer", "year", "number")
_BEATS = re.compile(r"(?:\((x+)\))?([x/]+)(?:\((x+)\))?")
_POS_ALIASES = {"n": "noun", "v": "verb", "adj": "adjective", "adv": "adverb"}


@dataclass(frozen=True)
class Wording:
    """One way to meet an entry of `include`."""

    text: str
    inflects: bool = False
    pos: str | None = None
    kind: str | None = None


@dataclass(frozen=True)
class Required:
    any: tuple[Wording, ...]

    def __str__(self) -> str:
        return " or ".join(wording.text for wording in self.any)


@dataclass(frozen=True)
class Rhyme:
    word: str
    kind: str = "perfect"


@dataclass(frozen=True)
class Vocabulary:
    top: int | None = None
    words: tuple[str, ...] = ()


def phrase(value: object) -> str:
    # YAML reads an unquoted {town} as a mapping with an empty value.
    if isinstance(value, Mapping) and len(value) == 1 and next(iter(value.values())) in ("", None):
        value = f"{{{next(iter(value))}}}"
    runs = text(value).split()
    if not any(map(core, runs)):
        raise BadValue(f"{shown(value)} holds no word")
    if len(runs) > MAX_WORDS or max(map(len, runs)) > MAX_WORD_CHARACTERS:
        raise BadValue(f"over the limit of {MAX_WORDS} words of {MAX_WORD_CHARACTERS} characters")
    return " ".join(runs)


def word(value: object) -> str:
    if " " in (result := phrase(value)):
        raise BadValue(f"expected one word, not {shown(value)}")
    return result


def required(value: object) -> Required:
    if isinstance(value, Required):
        return value
    if not isinstance(value, Mapping) or list(value.values()) in ([""], [None]):
        # `Yahoo!` and `a.m.` need their marks, but that of `tea.` is a slip.
        return Required((Wording(re.sub(r"^([a-z' -]+)[.,;:]$", r"\1", phrase(value))),))
    given = record(value, ("word", "lemma", "any", "pos", "kind"))
    ways = [key for key in given if key not in ("pos", "kind")]
    if len(ways) != 1:
        raise BadValue("give one of word, lemma and any")
    with at("pos"):
        pos = choice(given["pos"], INFLECTIONS, _POS_ALIASES) if "pos" in given else None
    with at("kind"):
        kind = choice(given["kind"], KINDS) if "kind" in given else None
    with at(ways[0]):
        if "any" not in given:
            return Required((Wording(phrase(given[ways[0]]), "lemma" in given, pos, kind),))
        wordings = [wording for entry in listed(given["any"], required, 200) for wording in entry.any]
        if not wordings:
            raise BadValue("the list is empty")
        return Required(tuple(Wording(w.text, w.inflects, w.pos or pos, w.kind or kind) for w in wordings))


def prose(value: object) -> str:
    if len(found := text(value)) > MAX_PROSE:
        raise BadValue(f"{len(found):,} characters; the limit is {MAX_PROSE:,}")
    return found


def is_file_name(value: object) -> bool:
    return isinstance(value, str) and bool(
        re.fullmatch(r".*\.(?:txt|text|csv|tsv|md)|[^ ]*/[^ ]*", value, re.IGNORECASE)
    )


def phrases(value: object, limit: int) -> tuple[str, ...]:
    """For keys in which a comma can only separate entries."""
    entries = listed(value, lambda entry: listed(entry, phrase, limit), limit)
    if files := [entry for found in entries for entry in found if entry.lower().endswith(".txt")]:
        raise BadValue(f"{files[0]} looks like a file, but this key takes the words themselves")
    return tuple(entry for found in entries for entry in found)


def lines_of(value: object) -> tuple[str, ...]:
    """A list of lines, or `{file: PATH}`."""
    if isinstance(value, Path) or is_file_name(value):
        value = {"file": value}
    if not isinstance(value, Mapping):
        return listed([value] if isinstance(value, str) else value, text, MAX_LISTED)
    return tuple(normalize("NFC", line) for line in _lines_of_file(value) if line.strip())


def _lines_of_file(value: Mapping[str, object]) -> list[str]:
    lines = []
    try:
        for line in read_lines(Path(str(record(value, ["file"]).get("file", "")))):
            lines.append(line)
            if len(lines) > MAX_LISTED:
                raise BadValue(f"the file has over {MAX_LISTED:,} lines")
    except InputError as error:
        raise BadValue(str(error)) from None
    return lines


def draft(value: object) -> str:
    """Someone's line or poem, exactly as written."""
    if isinstance(value, bool) or not isinstance(value, str | int | float) or not core(str(value)):
        raise BadValue(f"expected a line with at least one word, not {shown(value)}")
    lines = str(value).splitlines()
    for runs in map(str.split, lines):
        if len(runs) > MAX_DRAFT_WORDS or max(map(len, runs), default=0) > MAX_WORD_CHARACTERS:
            raise BadValue(f"a line may have {MAX_DRAFT_WORDS} words, of {MAX_WORD_CHARACTERS} characters each")
    if len(lines) > MAX_DRAFT_LINES:
        raise BadValue(f"a text may have {MAX_DRAFT_LINES} lines")
    return normalize("NFC", "\n".join(lines)).strip()


def drafts(value: object, lines_each: int) -> tuple[str, ...]:
    """A list, or a file with a draft a line and blank lines between poems."""
    if isinstance(value, Path | Mapping) or is_file_name(value):
        stanzas = stanzas_in("\n".join(_lines_of_file(value if isinstance(value, Mapping) else {"file": value})))
        if not (value := as_drafts(stanzas, lines_each)):
            raise BadValue("the file holds no draft")
    entries = listed([value] if isinstance(value, str) else value, draft, MAX_DRAFTS)
    return entries if lines_each else tuple(line.strip() for e in entries for line in e.splitlines() if core(line))


def vocabulary(value: object) -> Vocabulary:
    if isinstance(value, Vocabulary):
        return value
    if isinstance(value, list | tuple | set):
        value = {"words": value}
    elif not isinstance(value, Mapping):
        value = {"top" if text(value).isdigit() else "file": value}
    given = record(value, ("top", "file", "words"))
    if len(given) != 1:
        raise BadValue("give one of top, file and words")
    if "top" in given:
        return Vocabulary(top=whole(given["top"], 1, 1_000_000))
    lines = lines_of(given if "file" in given else given["words"])
    return Vocabulary(words=tuple(fold(core(run)) for line in lines for run in re.split(r"[\s,;]+", line) if core(run)))


def meter(value: object) -> str:
    """A foot's name, or a string of beats, which may open and close with unstressed ones in brackets."""
    given = text(value).lower().replace("anapaestic", "anapestic")
    if _BEATS.fullmatch(beats := re.sub("[ |]", "", given)):
        if len(beats.replace("(", "").replace(")", "")) > MAX_METER_SYLLABLES:
            raise BadValue(f"expected 1 to {MAX_METER_SYLLABLES} syllables")
        return beats
    name, _, feet = given.partition(" ")
    name = choice(name, FEET)
    return FEET[name] * _LINE_FEET[choice(feet, _LINE_FEET)] if feet else name


def optional_beats(meter: str) -> tuple[int, int]:
    """How many syllables may be left out at the start, and at the end."""
    found = _BEATS.fullmatch(meter)
    return (len(found[1] or ""), len(found[3] or "")) if found else (0, 0)


def beats_of(meter: str) -> int:
    """A bit for each stressed syllable."""
    beats = (FEET[meter] * MAX_METER_SYLLABLES)[:MAX_METER_SYLLABLES] if meter in FEET else re.sub("[()]", "", meter)
    return sum(1 << at for at, beat in enumerate(beats) if beat == "/")


def rhyme(value: object) -> Rhyme:
    if isinstance(value, Rhyme):
        return value
    given = record(value, ("with", "kind")) if isinstance(value, Mapping) else {"with": value}
    if "with" not in given:
        raise BadValue("say what to rhyme with: {with: away, kind: slant}")
    if "," in text(given["with"]).strip(","):
        raise BadValue("give one word to rhyme with")
    last = [run for run in map(core, phrase(given["with"]).split()) if run][-1]
    return Rhyme(last, choice(given.get("kind", "perfect"), ("perfect", "slant")))


def letters(value: object) -> str:
    joined = re.sub(r" (?:and|or) ", "", " ".join(listed(value, text, 200)))
    if not re.fullmatch(r"[a-z]+", found := base_letters(joined)) or re.search(r"\d", joined):
        raise BadValue(f"expected letters from a to z, not {shown(value)}")
    return found


def initials(value: object) -> str:
    """Letters, or the words whose first letters are meant: `Mercury, Venus, Earth`."""
    entries = listed(value, text, 200)
    if len(entries) == 1 and all(len(run) > 1 and run.istitle() for run in entries[0].split()):
        entries = tuple(entries[0].split())
    if len(entries) == 1:
        return letters(entries[0])
    return letters([core(re.sub("^and ", "", entry))[:1] for entry in entries])


def letter(value: object) -> str:
    if len(found := letters(value)) > 1:
        raise BadValue(f"expected one letter, not {shown(value)}")
    return found


def positions(value: object) -> dict[int, str]:
    found = {}
    for key, entry in pairs(value).items():
        with at(key):
            if not (place := whole(key, -MAX_WORDS, MAX_WORDS)):
                raise BadValue("count from 1, or from -1 for the last word")
            found[place] = word(entry)
    return found


def pronunciations(value: object) -> dict[str, Phones]:
    found = {}
    for key, entry in pairs(value).items():
        with at(key):
            phones = tuple(" ".join(listed(entry, text, 100)).upper().split())
            for phone in phones:
                if phone not in PHONES:
                    mend = (
                        f"add its stress, as in {phone}1"
                        if f"{phone}1" in PHONES
                        else 'write it as in "Z IH1 N T R AH0"'
                    )
                    raise BadValue(f"{phone} is not an ARPAbet phone; {mend}")
            if not any(map(is_vowel, phones)):
                raise BadValue("a pronunciation needs a vowel")
            found[fold(word(key))] = phones
    return found


def placeholders(value: object) -> dict[str, str]:
    found = {}
    for key, entry in pairs(value).items():
        with at(key):
            if not PLACEHOLDER.fullmatch(name := f"{{{key.strip('{}')}}}"):
                raise BadValue("a placeholder's name is letters, digits and underscores")
            found[fold(name)] = phrase(entry)
    return found


def ending(value: object) -> str:
    given = text(value).lower()
    if given not in ("auto", "none") and (core(given) or " " in given or len(given) > 3):
        raise BadValue(f'expected auto, none or a closing mark such as "!", not {shown(value)}')
    return given
