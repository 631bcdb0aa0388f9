"""Commands and flags. This imports nothing heavy, so `--help` is instant."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gengine import __version__
from gengine.cli.spec_flags import LIST_FLAGS, VALUE_FLAGS, add_spec_flags

_A_LINE = re.compile(r"[^=]*\s[^=]*[.!?]\W?|[A-Z]\S*(\s+[^\s=]+){3,}")
WORD_FLAGS = {
    "rhyme": ("W", "words that rhyme with it"),
    "syllables": ("SIZE", "a number or a range, such as 1-2"),
    "stress": ("BEATS", "a / or an x for each syllable, such as x/"),
    "length": ("SIZE", "in letters"),
    "starts_with": ("LETTERS", "how they begin"),
    "avoid_letters": VALUE_FLAGS["avoid_letters"],
    "topic": ("W", "prefer words near this"),
    "count": ("N", "how many (20)"),
}


def parse_arguments(argv: Sequence[str]) -> Namespace:
    """argparse takes positional arguments in one run only, but lines may stand on both sides of the flags."""
    parser = build_parser()
    arguments, rest = parser.parse_known_args(argv)
    flags = rest[: rest.index("--")] if "--" in rest else rest
    if rest and ("texts" not in arguments or any(re.fullmatch(r"--?[^\W\d]\S*", flag) for flag in flags)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if "texts" in arguments:
        arguments.texts += [text for text in rest if text != "--"]
        arguments.texts += _lines_after_a_list(arguments, argv)
    return arguments


def _lines_after_a_list(arguments: Namespace, argv: Sequence[str]) -> list[str]:
    """In `--include tea "Tea is served."`, the flag has taken what is plainly a line."""
    lines: list[str] = []
    for values in (getattr(arguments, key) or [] for key in LIST_FLAGS):
        while len(values) > 1 and values[-1] == argv[-1 - len(lines)] and _A_LINE.fullmatch(values[-1]):
            lines.insert(0, values.pop())
    return lines


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "gengine", description="Writes sentences to order, shortens and summarises text, and segments Chinese."
    )
    parser.add_argument("--version", action="version", version=f"gengine {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for add in (_add_generation, _add_segment, _add_compression, _add_summarize, _add_web, _add_parse, _add_build):
        add(commands)
    train, evaluate = _models(commands, "train"), _models(commands, "evaluate")
    for add_model in (_add_segmenter, _add_compressor, _add_extractor, _add_parser):
        add_model(train, evaluate)
    return parser


def _add_generation(commands: Any) -> None:
    generate = _command(commands, "generate", "generating:generate", "write ranked lines to a spec")
    generate.add_argument("spec", nargs="?", metavar='SPEC.yaml|"BRIEF"', help="a spec file, or the brief in prose")
    generate.add_argument("--batch", type=Path, metavar="FILE.jsonl", help="one spec a line; - is standard input")
    generate.add_argument("--explain", action="store_true", help="show each scorer's share and each line's pattern")
    generate.add_argument(
        "--chat", metavar="MODEL", help="ask this model at OPENAI_BASE_URL for drafts (default: GENGINE_CHAT; or none)"
    )
    _jobs(generate)
    _format(generate)
    add_spec_flags(generate)

    score = _command(commands, "score", "scoring:score", "check and score your own lines")
    repair = _command(commands, "repair", "repairing:repair", "mend your own lines so that they meet a spec")
    for command in (score, repair):
        command.usage = '%(prog)s [SPEC.yaml] [options] ["LINE" ...]'
        command.add_argument("texts", nargs="*", metavar="LINE", help="default: each line of standard input")
        _format(command)
        add_spec_flags(command)

    words = _command(commands, "words", "looking_up:words", "find words by rhyme, syllables, stress and length")
    for key, (metavar, summary) in WORD_FLAGS.items():
        words.add_argument(f"--{key.replace('_', '-')}", metavar=metavar, help=summary)

    tune = _command(commands, "tune", "tuning:tune", "fit a spec's weights to lines that you liked and disliked")
    tune.add_argument("spec", nargs="?", type=Path, metavar="SPEC.yaml")
    for name in ("--liked", "--disliked"):
        tune.add_argument(name, type=Path, required=True, metavar="FILE", help="plain lines, or JSONL rows of generate")
    add_spec_flags(tune)


def _add_segment(commands: Any) -> None:
    segment = _command(commands, "segment", "segmenting:segment", "cut Chinese text into words")
    _file(segment)
    _segmenter_flags(segment)
    segment.add_argument("--n-best", type=_positive, metavar="N", help="list N readings of each line, with scores")
    _format(segment)
    _jobs(segment)


def _add_segmenter(trainers: Any, evaluators: Any) -> None:
    data = "CoNLL-U, or a sentence a line with spaces between words"
    train = _trainer(trainers, "segmenter", "segmenting:train", "train a word segmenter", data)
    train.add_argument("--raw", type=Path, action="append", default=[], metavar="FILE", help="unsegmented text")
    train.add_argument("--from-scratch", action="store_true", help="read jieba's dictionary and OpenCC's tables anew")
    _encoding(train)
    _segmenter_flags(_evaluator(evaluators, "segmenter", "segmenting:evaluate", data))


def _segmenter_flags(command: ArgumentParser) -> None:
    command.add_argument("--standard", type=str.lower, choices=("everyday", "ud"), help="ud cuts finer")
    command.add_argument(
        "--dict", type=Path, action="append", default=[], metavar="FILE", help="words to keep whole, in jieba's format"
    )
    _model(command, "segmenter")
    command.add_argument("--kenlm", type=_absolute, metavar="FILE", help="a KenLM model of words, as one more scorer")
    _weights(command)
    _encoding(command)
    command.add_argument("--dict-encoding", metavar="NAME", help="if the dictionaries' differs")


def _add_compression(commands: Any) -> None:
    compress = _command(commands, "compress", "compressing:compress", "shorten each line by leaving words out")
    headline = _command(commands, "headline", "compressing:headline", "write a headline for each line")
    for command in (compress, headline):
        _file(command)
        _compression_flags(command, "headline" if command is headline else "compressor")
        command.add_argument("--count", metavar="N", help="list the N best for each line")
        command.add_argument("--explain", action="store_true", help="show each scorer's share")
        _format(command)
        command.add_argument("--spec", type=Path, metavar="SPEC.yaml", help="these settings in a file; flags win")
        _jobs(command)
    headline.add_argument("--mode", metavar="MODE", help="with --model: abstractive, extractive or deletion")


def _add_compressor(trainers: Any, evaluators: Any) -> None:
    data = "JSONL with text and compressions (or headline), or two texts a line with a tab between"
    compressor = _trainer(trainers, "compressor", "compressing:train", "train a sentence compressor", data)
    compressor.add_argument("--from-scratch", action="store_true", help="do not start from the shipped model")
    headline = _trainer(trainers, "headline", "compressing:train_headline", "train a neural headline writer", data)
    headline.add_argument("--encoder", choices=("attention", "convolution", "bag"), default="attention", type=str.lower)
    for command in (compressor, headline):
        command.add_argument("--epochs", type=_positive, metavar="N")
    _compression_flags(_evaluator(evaluators, "compressor", "compressing:evaluate", data), "compressor")


def _compression_flags(command: ArgumentParser, kind: str) -> None:
    _ceilings(command)
    command.add_argument("--ratio", metavar="R", help="a ceiling on the share of words kept, such as 0.5")
    command.add_argument(
        "--keep", action="append", metavar="W", help="a word or phrase that must stay; repeat for more"
    )
    command.add_argument("--query", metavar="TEXT", help="prefer the words that bear on this")
    command.add_argument(
        "--no-guards", dest="guards", action="store_const", const=False, help="allow cuts that change the claim"
    )
    _weights(command)
    _model(command, kind)


def _ceilings(command: ArgumentParser) -> None:
    for key in ("max_words", "max_chars"):
        command.add_argument(f"--{key.replace('_', '-')}", metavar="N", help=VALUE_FLAGS[key][1])


def _add_summarize(commands: Any) -> None:
    summarize = _command(commands, "summarize", "summarizing:summarize", "summarise documents within a budget")
    summarize.add_argument("files", nargs="*", type=Path, metavar="FILE", help="or folders; default: standard input")
    _ceilings(summarize)
    summarize.add_argument("--query", metavar="TEXT", help="what the summary should answer")
    summarize.add_argument("--method", metavar="NAME", help="coverage, subtree, query, rl or svm; you need not choose")
    summarize.add_argument("--extract-only", action="store_true", help="leave sentences whole")
    _language(summarize)
    _weights(summarize)
    _model(summarize, "extractor")
    _format(summarize)


def _add_extractor(trainers: Any, evaluators: Any) -> None:
    data = "JSONL with documents, references and perhaps a query; or an article, a tab and its summary"
    _language(_trainer(trainers, "extractor", "summarizing:train", "train the summariser's models", data))


def _language(command: ArgumentParser) -> None:
    command.add_argument("--lang", choices=("en", "ja"), default="en", type=str.lower, help="ja needs the ja extra")


def _add_web(commands: Any) -> None:
    web = _command(commands, "web", "serving:web", "serve the web page on this computer")
    web.add_argument("--port", type=_port, default=8765, metavar="N", help="default: 8765; 0 takes any that is free")
    web.add_argument("--pack", type=_absolute, metavar="DIR", help=VALUE_FLAGS["pack"][1])
    _command(commands, "mcp", "assisting:mcp", "serve these commands to an assistant, on standard input and output")


def _add_parse(commands: Any) -> None:
    parse = _command(commands, "parse", "parsing:parse", "tag and parse English, as CoNLL-U")
    _file(parse)
    parse.add_argument("--tokenized", action="store_true", help="one sentence a line, tokens between spaces")
    _model(parse, "parser")
    _jobs(parse)


def _add_build(commands: Any) -> None:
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


def _add_parser(trainers: Any, evaluators: Any) -> None:
    train = _trainer(trainers, "parser", "parsing:train", "train a tagger and parser", "CoNLL-U files")
    train.add_argument("--raw", type=Path, metavar="FILE", help="plain text to learn word classes from")
    train.add_argument("--epochs", type=_positive, metavar="N")
    _model(_evaluator(evaluators, "parser", "parsing:evaluate", "CoNLL-U files"), "parser")


def _command(commands: Any, name: str, run: str, summary: str) -> ArgumentParser:
    command: ArgumentParser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    command.set_defaults(run=run)
    return command


def _models(commands: Any, name: str) -> Any:
    return commands.add_parser(name, help=f"{name} a model").add_subparsers(metavar="MODEL", required=True)


def _trainer(trainers: Any, name: str, run: str, summary: str, data: str) -> ArgumentParser:
    command = _command(trainers, name, run, summary)
    command.add_argument("data", nargs="+", type=Path, metavar="DATA", help=data)
    command.add_argument("--out", type=Path, required=True, metavar="DIR")
    command.add_argument("--card", type=Path, metavar="FILE.md", help="sources and terms, to keep with the model")
    return command


def _evaluator(evaluators: Any, name: str, run: str, data: str) -> ArgumentParser:
    command = _command(evaluators, name, run, f"measure the {name} against gold data")
    command.add_argument("data", nargs="+", type=Path, metavar="DATA", help=data)
    return command


def _absolute(text: str) -> Path:
    """A cluster's workers start in another folder."""
    return Path(text).absolute()


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"expected a port from 0 to 65535, not {text}")
    return int(text)


def _weight(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name.strip().lower(), float(value)
    except ValueError:
        raise ArgumentTypeError(f"expected NAME=NUMBER, not {text}") from None


def _positive(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1000:
        raise ArgumentTypeError(f"expected a whole number from 1 to 1000, not {text}")
    return int(text)


def _jobs(command: ArgumentParser) -> None:
    where = command.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=_positive, metavar="N", help="cores to use (default: all)")
    where.add_argument("--scheduler", dest="jobs", metavar="ADDRESS", help="run on this Dask cluster")


def _model(command: ArgumentParser, kind: str) -> None:
    command.add_argument("--model", type=_absolute, metavar="DIR", help=f"a model from gengine train {kind}")


def _file(command: ArgumentParser) -> None:
    command.add_argument(
        "file", nargs="?", type=Path, default=Path("-"), metavar="FILE", help="default: standard input"
    )


def _encoding(command: ArgumentParser) -> None:
    command.add_argument("--encoding", default="utf-8", metavar="NAME", help="of all input, such as gb18030 or big5")


def _format(command: ArgumentParser) -> None:
    command.add_argument("--format", choices=("table", "plain", "jsonl", "csv"), type=str.lower)


def _weights(command: ArgumentParser) -> None:
    summary = LIST_FLAGS["weights"][1]
    command.add_argument(
        "--weights", nargs="+", action="extend", type=_weight, default=[], metavar="NAME=X", help=summary
    )
