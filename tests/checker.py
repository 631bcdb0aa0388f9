"""Checks printed lines against a raw spec, straight from docs/spec.md. It imports nothing from gengine."""

import re
import unicodedata
from functools import cache
from itertools import islice, product
from pathlib import Path

PACK = Path(__file__).parent.parent / "lm" / "packs" / "en"
CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split()
VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split()
PHONES = CONSONANTS + [vowel + stress for vowel in VOWELS for stress in "012"]
FEET = {"iambic": "x/", "trochaic": "/x", "anapestic": "xx/", "dactylic": "/xx"}


@cache
def dictionary():
    rows = (row.split() for row in (PACK / "pronunciations" / "dictionary.txt").read_text("utf-8").splitlines())
    return {word: [[PHONES[ord(c) - 48] for c in codes] for codes in ways] for word, *ways in rows}


@cache
def irregular():
    forms = {}
    for form, _, lemma in map(str.split, (PACK / "morphology" / "irregular.txt").read_text("utf-8").splitlines()):
        forms.setdefault(lemma, set()).add(form)
    return forms


def words_of(text):
    runs = [run for run in text.split() if any(c.isalnum() for c in run)]
    return [re.sub(r"^[^\w{]+|[^\w}]+$", "", run) for run in runs]


def inflections(lemma):
    stems = {lemma, lemma + lemma[-1], lemma.removesuffix("e"), re.sub("y$", "i", lemma), re.sub("ie$", "y", lemma)}
    regular = {stem + ending for stem in stems for ending in ("es", "ed", "ing", "er", "est")}
    return {lemma, lemma + "s"} | regular | irregular().get(lemma, set())


def within(value, size):
    size = size if isinstance(size, dict) else {"min": size, "max": size}
    return size.get("min", 0) <= value <= size.get("max", 10**9)


def has_run(words, wanted):
    """`wanted` is a set of spellings for each word of the run."""
    windows = (words[at : at + len(wanted)] for at in range(len(words) - len(wanted) + 1))
    return any(all(word in options for word, options in zip(window, wanted, strict=True)) for window in windows)


def includes(words, entry):
    if isinstance(entry, dict) and "any" in entry:
        return any(includes(words, option) for option in entry["any"])
    if isinstance(entry, dict) and "lemma" in entry:
        return has_run([word.lower() for word in words], [inflections(entry["lemma"])])
    wanted = words_of(entry["word"] if isinstance(entry, dict) else entry)
    return has_run(words, [{w} if w != w.lower() else {w, w.title(), w.capitalize(), w.upper()} for w in wanted])


def distance(first, second):
    """Edit distance in words."""
    first, second = words_of(first.lower()), words_of(second.lower())
    row = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        previous, row = row, [i]
        for j, b in enumerate(second, 1):
            row.append(min(previous[j] + 1, row[-1] + 1, previous[j - 1] + (a != b)))
    return row[-1]


def stresses(phones):
    return "".join(phone[-1] for phone in phones if phone[-1].isdigit())


def scans(way, meter):
    if "(x)" in meter:
        return any(scans(way, meter.replace("(x)", choice, 1)) for choice in ("", "x"))
    marks = "".join("2" if len(stresses(phones)) == 1 else stresses(phones) for phones in way)
    beats = (FEET[meter] * len(marks))[: len(marks)] if meter in FEET else meter
    return len(beats) == len(marks) and all(
        m == "2" or (m == "1") == (b == "/") for m, b in zip(marks, beats, strict=True)
    )


def rhymes(first, second, kind="perfect"):
    def split(phones):
        vowels = [at for at, phone in enumerate(phones) if phone[-1].isdigit()]
        last = ([at for at in vowels if phones[at][-1] != "0"] or vowels)[-1]
        start = max((at + 1 for at in vowels if at < last), default=0)
        return phones[start:last], [phone.rstrip("012") for phone in phones[last:]]

    (onset, rest), (other_onset, other_rest) = split(first), split(second)
    if kind == "perfect":
        return rest == other_rest and onset != other_onset
    coda, other_coda = ([phone for phone in sounds if phone in CONSONANTS] for sounds in (rest, other_rest))
    return rest[0] == other_rest[0] or (bool(coda) and coda == other_coda)


def sounds_right(words, spec):
    """None if the dictionary lacks a word."""
    given = {word.lower(): [phones.split()] for word, phones in spec.get("pronounce", {}).items()}
    rhyme = spec.get("rhyme")
    rhyme = {"with": rhyme} if isinstance(rhyme, str) else rhyme
    heard = words if "syllables" in spec or "meter" in spec else words[-1:]
    ways = [given.get(word) or dictionary().get(word) for word in [*heard, *([rhyme["with"].lower()] if rhyme else [])]]
    if not all(ways):
        return None
    # Before the last word only the stresses matter, and in a word of one syllable not even those.
    early = ways[: len(heard) - 1]
    ways[: len(early)] = [
        list({stresses(p) if stresses(p)[1:] else "": p for p in options}.values()) for options in early
    ]
    for way in islice(product(*ways), 20_000):
        line = way[: len(heard)]
        if (
            within(sum(len(stresses(phones)) for phones in line), spec.get("syllables", {}))
            and ("meter" not in spec or scans(line, spec["meter"]))
            and (
                not rhyme
                or (words[-1] != rhyme["with"].lower() and rhymes(line[-1], way[-1], rhyme.get("kind", "perfect")))
            )
        ):
            return True
    return False


def matches_template(words, template):
    pieces = [
        {"_": r"\S+", "...": r"\S+(?: \S+)*"}.get(run.rstrip(",.!?;:") or run) or re.escape(words_of(run)[0].lower())
        for run in template.split()
    ]
    return bool(re.fullmatch(re.sub(r"\ban? (?=\\S)", "an? ", " ".join(pieces)), " ".join(words)))


def violations(text, spec):
    """The keys of `spec` that `text` breaks."""
    typed = words_of(text)
    words = [word.lower() for word in typed]
    parts = [part for word in words for part in word.removesuffix("'s").split("-")]
    measured = text
    for name, sample in spec.get("placeholders", {}).items():
        measured = measured.replace(f"{{{name}}}", sample)
    positions = {int(at): word.lower() for at, word in spec.get("positions", {}).items()}
    holds = {
        "include": all(includes(typed, entry) for entry in spec.get("include", [])),
        "symbols": all(
            run in text
            for e in spec.get("include", [])
            if isinstance(e, str)
            for run in e.split()
            if set(run) & set("$€£%#+")
        ),
        "first_letter": "first_letter" not in spec or words[0][0] == spec["first_letter"].lower(),
        "exclude": not any(
            has_run(parts, [inflections(part) for part in re.split("[ -]", entry.lower())])
            for entry in spec.get("exclude", [])
        ),
        "words": within(len(words), spec.get("words", {})),
        "characters": within(len(unicodedata.normalize("NFC", measured)), spec.get("characters", {})),
        "word_length": all(within(sum(map(str.isalnum, word)), spec.get("word_length", {})) for word in words),
        "initials": "initials" not in spec or "".join(word[0] for word in words) == spec["initials"].lower(),
        "avoid_letters": not set(spec.get("avoid_letters", "")) & set(unicodedata.normalize("NFD", text.lower())),
        "positions": all(abs(at) <= len(words) and words[at - (at > 0)] == word for at, word in positions.items()),
        "template": "template" not in spec or matches_template(words, spec["template"]),
        "unlike": all(distance(text, line) > 1 for line in spec.get("unlike", [])),
        "sound": not {"syllables", "meter", "rhyme"} & set(spec) or sounds_right(words, spec) is True,
    }
    return [key for key, met in holds.items() if not met]


def constraints_of(sentence, generator):
    """Three to five constraints that `sentence` meets, chosen at random."""
    typed = words_of(sentence)
    words = [word.lower() for word in typed]
    at, cut = generator.randrange(len(words)), generator.randint(1, 2)
    unused = sorted(set("etaoinshrdlucmw") - set(sentence.lower()))
    found = {
        "words": len(words),
        "characters": generator.choice([len(sentence), {"max": len(sentence)}]),
        "include": generator.sample(words, generator.randint(1, 2)),
        "word_length": {"max": max(map(len, words))},
        "initials": "".join(word[0] for word in words),
        "avoid_letters": generator.choice(unused or ["z"]),
        "positions": {generator.choice([at + 1, at - len(words)]): words[at]},
        "template": " ".join([*typed[:cut], "..."]),
    }
    if all(word in dictionary() for word in words):
        way = [dictionary()[word][0] for word in words]
        found["syllables"] = sum(len(stresses(phones)) for phones in way)
        marks = "".join(
            stresses(p) if len(stresses(p)) > 1 else "1" if len(w) > 3 else "0" for w, p in zip(words, way, strict=True)
        )
        found["meter"] = marks.translate(str.maketrans("012", "x/x"))
        alike = by_ending().get(tuple(way[-1][-2:]), [])
        if partners := [
            word
            for word in alike
            if not word.endswith(words[-1]) and not words[-1].endswith(word) and rhymes(dictionary()[word][0], way[-1])
        ]:
            found["rhyme"] = generator.choice(partners)
    found = {key: value for key, value in found.items() if not violations(sentence, {key: value})}
    return {key: found[key] for key in generator.sample(sorted(found), generator.randint(3, 5))}


@cache
def by_ending():
    words = {}
    for word, ways in dictionary().items():
        if word.isalpha():
            words.setdefault(tuple(ways[0][-2:]), []).append(word)
    return words
