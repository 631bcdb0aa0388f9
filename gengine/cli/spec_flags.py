"""A flag for each key of a spec."""

from argparse import ArgumentParser
from typing import Any

# Flag: (metavar, help). These take several values; the next take one.
LIST_FLAGS = {
    "include": ("W", "words, phrases or {placeholders} that must appear"),
    "exclude": ("W", "words or phrases that must not, in any inflection"),
    "topic": ("W", "what the lines should be about"),
    "sounds": ("S", "alliteration, rhyme, plosives, assonance"),
    "constraints": ("NAME", "installed constraints of your own"),
    "weights": ("NAME=X", "scorer weights; 0 turns one off"),
    "positions": ("N=W", "words at fixed places; write a place from the end as --positions=-1=night"),
    "pronounce": ("W=PHONES", 'such as "Zyntra=Z IH1 N T R AH0"'),
    "placeholders": ("NAME=SAMPLE", "a sample that sets a placeholder's length and sound"),
}
VALUE_FLAGS = {
    "about": ("TEXT", "the brief in prose"),
    "form": ("NAME", "haiku, limerick, quatrain, sonnet, acrostic, mnemonic or search-ad"),
    "of": ("WORD|LIST", "an acrostic's word, or a mnemonic's list between commas"),
    "sensitive": ("", "write on a grave subject all the same"),
    "style": ("NAME", "slogan, proverb, verse, plain, or a style of your pack"),
    "words": ("SIZE", "a number or a range, such as 4-8"),
    "characters": ("SIZE", "counted on the printed line"),
    "syllables": ("SIZE", "in the whole line"),
    "word_length": ("SIZE", "letters in every word"),
    "max_words": ("N", "a ceiling on words"),
    "max_chars": ("N", "a ceiling on characters"),
    "meter": ("METER", "iambic, trochaic, anapestic, dactylic, or beats such as x/x/"),
    "rhyme": ("W", "the last word rhymes with it"),
    "initials": ("LETTERS", "one word a letter"),
    "first_letter": ("LETTER", "the letter that the line starts with"),
    "avoid_letters": ("LETTERS", "letters that must not appear"),
    "template": ("TEXT", "_ is one open word, ... is one or more"),
    "vocabulary": ("N|FILE", "only the N commonest words, or those in a file"),
    "unlike": ("FILE", "lines not to repeat, even nearly"),
    "drafts": ("FILE", "your own lines, to check, mend and rank first; - is standard input"),
    "lines": ("N", "write poems of N lines"),
    "rhyme_scheme": ("ABAB", "a letter a line; - for a line that need not rhyme"),
    "emotion": ("NAME", "joy, sadness, anger, fear, disgust, surprise, love, positive, negative"),
    "color": ("NAME", "one of the eleven basic colours"),
    "case": ("CASE", "sentence, title, lower or upper"),
    "end": ("MARK", "auto, none or a closing mark"),
    "search": ("beam=N", "how widely to search"),
    "neural": ("true|MODEL", "write with a local Hugging Face model"),
    "pack": ("DIR", "a pack from gengine build"),
    "kenlm": ("FILE", "a KenLM model to use in place of the pack's"),
    "count": ("N", "how many lines (10)"),
    "seed": ("N", "another seed gives other lines"),
    "id": ("ID", "echoed in the output"),
}
_SWITCHES: dict[str, dict[str, Any]] = {
    "neural": {"nargs": "?", "const": "true"},
    "sensitive": {"action": "store_const", "const": "true"},
}


def add_spec_flags(command: ArgumentParser) -> None:
    group = command.add_argument_group(
        "spec keys", "Each replaces the file's value, and also takes YAML's {key: value}."
    )
    for key, (metavar, summary) in LIST_FLAGS.items():
        group.add_argument(f"--{key}", nargs="+", action="extend", metavar=metavar, help=summary)
    for key, (metavar, summary) in VALUE_FLAGS.items():
        names = [f"--{key.replace('_', '-')}", *(["--colour"] if key == "color" else [])]
        group.add_argument(*names, dest=key, metavar=metavar, help=summary, **_SWITCHES.get(key, {}))
