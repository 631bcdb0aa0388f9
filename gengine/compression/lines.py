"""Lines as people paste them: only their prose is parsed, and results point back into the line."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gengine.compression.compressor import Compression
from gengine.errors import InputError
from gengine.lm.english.language import check_english
from gengine.lm.english.markup import Plain, block_marker, dateline, plain, speaker_label
from gengine.lm.english.text import Span, tokenize_sentences
from gengine.lm.syntax.trees import Tree, parse_spans

MAX_CHARACTERS = 5_000
Shortener = Callable[[Sequence[Tree]], list[Compression]]


def shortened(lines: Sequence[object], shorten: Shortener) -> list[Compression]:
    sources = [line for line in lines if isinstance(line, str)]
    if len(sources) < len(lines):
        odd = next(line for line in lines if not isinstance(line, str))
        raise InputError(f"expected a sentence as a string, not {type(odd).__name__}")
    read = list(map(_read, sources))
    texts = [line.text for line in read if isinstance(line, Plain)]
    results = iter(shorten(parse_spans(texts, list(map(_sentences, texts)))))
    return [
        _in_source(next(results), source, line) if isinstance(line, Plain) else line
        for source, line in zip(sources, read, strict=True)
    ]


def _read(source: str) -> Plain | Compression:
    """The line without its markup, or else its result: a refusal, or a code fence as it is."""
    if len(source) > MAX_CHARACTERS:
        reason = f"a line may have {MAX_CHARACTERS:,} characters; for a document, use summarize"
        return Compression(source, source, [], reason=reason)
    if source.lstrip().startswith("```"):
        return Compression(source, source, [])
    line = plain(source)
    try:
        check_english(line.text)
    except InputError as error:
        return Compression(source, source, [], reason=str(error))
    return line


def _sentences(text: str) -> list[list[Span]]:
    """A bullet, a dateline and a speaker's label are left unparsed, and so open each result as they are."""
    start = block_marker(text)
    start += dateline(text[start:]) or speaker_label(text[start:])
    if not text[:start].strip():
        return list(tokenize_sentences(text))
    sentences = tokenize_sentences(text[start:])
    return [[Span(token.text, start + token.start, start + token.end) for token in tokens] for tokens in sentences]


def _in_source(result: Compression, source: str, line: Plain) -> Compression:
    if line.text == source:
        return result
    offsets = [(line.offsets[start], line.offsets[end - 1] + 1) for start, end in result.offsets]
    alternatives = [_in_source(other, source, line) for other in result.alternatives]
    return replace(result, source=source, offsets=offsets, alternatives=alternatives)
