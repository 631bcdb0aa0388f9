"""Commands and flags. This imports nothing heavy, so `--help` is instant."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from gengine import __version__

# Flag: (metavar, help). These take several values; the next take one.
LIST_FLAGS = {
    "include": ("W", "words, phrases or {placeholders} that must appear"),
    "exclude": ("W", "words or phrases that must not, in any inflection"),
    "topic": ("W", "what the lines should be about"),
    "sounds": ("S", "alliteration, rhyme, plosives, assonance"),
    "weights": ("NAME=X", "scorer weights; 0 turns one off"),
    "positions": ("N=W", "words at fixed places; write a place from the end as --positions=-1=night"),
    "pronounce": ("W=PHONES", 'such as "Zyntra=Z IH1 N T R AH0"'),
    "placeholders": ("NAME=SAMPLE", "a sample that sets a placeholder's length and sound"),
}
VALUE_FLAGS = {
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
    "avoid_letters": ("LETTERS", "letters that must not appear"),
    "template": ("TEXT", "_ is one open word, ... is one or more"),
    "vocabulary": ("N|FILE", "only the N commonest words, or those in a file"),
    "unlike": ("FILE", "lines not to repeat, even nearly"),
    "lines": ("N", "write poems of N lines"),
    "rhyme_scheme": ("ABAB", "a letter a line; - for a line that need not rhyme"),
    "emotion": ("NAME", "joy, sadness, anger, fear, disgust, surprise, love, positive, negative"),
    "color": ("NAME", "one of the eleven basic colours"),
    "case": ("CASE", "sentence, title, lower or upper"),
    "end": ("MARK", "auto, none or a closing mark"),
    "search": ("beam=N", "how widely to search"),
    "neural": ("true|MODEL", "let a Hugging Face model propose and score words"),
    "pack": ("DIR", "a pack from gengine build"),
    "kenlm": ("FILE", "a KenLM model to use in place of the pack's"),
    "count": ("N", "how many lines (10)"),
    "seed": ("N", "another seed gives other lines"),
    "id": ("ID", "echoed in the output"),
}


def build_parser() -> ArgumentParser:
    parser = ArgumentParser("gengine", description="Writes sentences to order.")
    parser.add_argument("--version", action="version", version=f"gengine {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    generate = _command(commands, "generate", "generating:generate", "write ranked lines to a spec")
    generate.add_argument("spec", nargs="?", type=Path, metavar="SPEC.yaml")
    generate.add_argument("--batch", type=Path, metavar="FILE.jsonl", help="one spec a line; - is standard input")
    generate.add_argument("--explain", action="store_true", help="show each scorer's share and each line's pattern")
    _jobs(generate)
    _spec_flags(generate)

    score = _command(commands, "score", "scoring:score", "check and score your own lines")
    score.add_argument("spec", type=Path, metavar="SPEC.yaml")
    score.add_argument("texts", nargs="*", metavar="LINE", help="default: each line of standard input")
    _spec_flags(score)

    tune = _command(commands, "tune", "tuning:tune", "fit a spec's weights to lines that you liked and disliked")
    tune.add_argument("spec", nargs="?", type=Path, metavar="SPEC.yaml")
    for name in ("--liked", "--disliked"):
        tune.add_argument(name, type=Path, required=True, metavar="FILE", help="plain lines, or JSONL rows of generate")
    _spec_flags(tune, formats=False)

    parse = _command(commands, "parse", "parsing:parse", "tag and parse English, as CoNLL-U")
    parse.add_argument("file", nargs="?", type=Path, default=Path("-"), metavar="FILE")
    parse.add_argument("--tokenized", action="store_true", help="one sentence a line, tokens between spaces")
    _model(parse)
    _jobs(parse)

    build = _command(commands, "build", "building:build", "build a pack from your own text")
    build.add_argument("corpus", nargs="+", type=Path, metavar="CORPUS", help="text files, or folders of them")
    build.add_argument("--out", type=Path, required=True, metavar="DIR")
    build.add_argument("--style", metavar="NAME", help="the name of the new style (default: that of DIR)")
    base = build.add_mutually_exclusive_group()
    base.add_argument("--over", type=Path, metavar="DIR", help="the pack to lie over (default: the English one)")
    base.add_argument("--standalone", action="store_true", help="lie over nothing; needs millions of words")
    base.add_argument("--recipe", type=Path, metavar="FILE.toml", help="CORPUS is then the recipe's data folder")
    build.add_argument("--work", type=Path, metavar="DIR", help="keep finished stages here, to reuse in later builds")
    _jobs(build)

    train = _command(_models(commands, "train"), "parser", "parsing:train", "train a tagger and parser")
    train.add_argument("data", nargs="+", type=Path, metavar="DATA", help="CoNLL-U files")
    train.add_argument("--out", type=Path, required=True, metavar="DIR")
    train.add_argument("--raw", type=Path, metavar="FILE", help="plain text to learn word classes from")
    train.add_argument("--epochs", type=_positive, metavar="N")

    evaluate = _command(_models(commands, "evaluate"), "parser", "parsing:evaluate", "measure a parser's accuracy")
    evaluate.add_argument("data", nargs="+", type=Path, metavar="DATA", help="CoNLL-U files")
    _model(evaluate)
    return parser


def _command(commands: Any, name: str, run: str, summary: str) -> ArgumentParser:
    command: ArgumentParser = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
    command.set_defaults(run=run)
    return command


def _models(commands: Any, name: str) -> Any:
    return commands.add_parser(name, help=f"{name} a model").add_subparsers(metavar="MODEL", required=True)


def _positive(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1000:
        raise ArgumentTypeError(f"expected a whole number from 1 to 1000, not {text}")
    return int(text)


def _jobs(command: ArgumentParser) -> None:
    command.add_argument("--jobs", type=_positive, metavar="N", help="processes to use (default: one a core)")


def _model(command: ArgumentParser) -> None:
    command.add_argument("--model", type=Path, metavar="DIR", help="a model from gengine train parser")


def _spec_flags(command: ArgumentParser, formats: bool = True) -> None:
    if formats:
        command.add_argument("--format", choices=("table", "plain", "jsonl", "csv"), type=str.lower)
    group = command.add_argument_group(
        "spec keys", "Each replaces the file's value, and also takes YAML's {key: value}."
    )
    for key, (metavar, summary) in LIST_FLAGS.items():
        group.add_argument(f"--{key}", nargs="+", action="extend", metavar=metavar, help=summary)
    for key, (metavar, summary) in VALUE_FLAGS.items():
        names = [f"--{key.replace('_', '-')}", *(["--colour"] if key == "color" else [])]
        switch: dict[str, Any] = {"nargs": "?", "const": "true"} if key == "neural" else {}
        group.add_argument(*names, dest=key, metavar=metavar, help=summary, **switch)
