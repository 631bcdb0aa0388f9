"""The public functions of generation."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from gengine.generation.chat.connection import Chat
from gengine.generation.chat.session import ChatWriter
from gengine.generation.functions import Functions, Scorers, with_functions
from gengine.generation.poems.columns import ColumnWriter
from gengine.generation.poems.writer import PoemWriter
from gengine.generation.protocols import Author
from gengine.generation.results import Line, Results
from gengine.generation.spec import Spec, SpecLike
from gengine.generation.weakness import MOSTLY_WEAK
from gengine.generation.writer import Writer
from gengine.runtime.progress import Progress, silent


def author_for(spec: Spec, functions: Functions, chat: Chat | None = None, progress: Progress = silent) -> Author:
    def offline(spec: Spec) -> Author:
        return PoemWriter(spec, functions) if spec.lines else Writer(spec, functions)

    def of_one_text(spec: Spec) -> Author:
        return offline(spec) if chat is None else ChatWriter(spec, functions, chat, offline, progress)

    return ColumnWriter(spec, of_one_text) if spec.labels else of_one_text(spec)


def candid_pages(author: Author, has_a_chat_model: bool) -> Iterator[list[Line]]:
    """The author's pages. Once most of the lines are weak, its notes say so."""
    weak = total = 0
    for page in author.pages():
        weak, total = weak + sum(line.weak for line in page), total + len(page)
        if 2 * weak > total and not has_a_chat_model and MOSTLY_WEAK not in author.notes:
            author.notes.append(MOSTLY_WEAK)
        yield page


def ranked(spec: Spec, author: Author, has_a_chat_model: bool) -> Results:
    lines = sorted(chain.from_iterable(candid_pages(author, has_a_chat_model)), key=lambda line: -line.score)
    return Results(lines, author.shortfall, author.notes, author.weights, spec.seed, getattr(author, "usage", None))


def generate(spec: SpecLike = None, *, scorers: Scorers = None, chat: Chat | None = None, **keys: Any) -> Results:
    """Ranked lines that meet every hard constraint of a spec: a path, a mapping, a `Spec`, or keywords alone.

    Keywords replace the spec's own keys. `scorers` adds functions of a line; higher is better, and each weighs 1
    unless `weights` says otherwise. `constraints` adds functions that a line must pass. `chat` is the name of a model
    on an OpenAI-compatible server, or a function from messages to a reply, and is asked for drafts.
    Raises `SpecError`, `Unsatisfiable`, `SensitiveSubject`, `NotFound` or `ChatError` rather than return nothing.
    """
    loaded, functions = with_functions(spec, scorers, keys)
    return ranked(loaded, author_for(loaded, functions, chat), chat is not None)


def iter_generate(
    spec: SpecLike = None, *, scorers: Scorers = None, chat: Chat | None = None, **keys: Any
) -> Iterator[Line]:
    """The lines of `generate` as they are found, in pages of fifty (fewer with `neural`), each page best first."""
    return chain.from_iterable(author_for(*with_functions(spec, scorers, keys), chat).pages())
