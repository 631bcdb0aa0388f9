"""Analysed sentences, and their CoNLL-U form."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from gengine.errors import InputError
from gengine.runtime.files import read_lines

UNKNOWN = "_"


@dataclass(slots=True)
class Token:
    form: str
    lemma: str = UNKNOWN
    upos: str = UNKNOWN
    xpos: str = UNKNOWN
    head: int = -1
    """The index of the head in its sentence, from 0; -1 for the root."""
    relation: str = UNKNOWN
    space_after: bool = True
    span: tuple[int, int] | None = field(default=None, compare=False)
    """Character offsets in the text that was parsed."""


Sentence = list[Token]


def text_of(sentence: Sentence) -> str:
    return "".join(token.form + " " if token.space_after else token.form for token in sentence).rstrip()


def format_conllu(sentence: Sentence) -> str:
    rows = [f"# text = {text_of(sentence)}"]
    for number, token in enumerate(sentence, 1):
        notes = [] if token.space_after else ["SpaceAfter=No"]
        notes += [f"TokenRange={token.span[0]}:{token.span[1]}"] if token.span else []
        rows.append(
            f"{number}\t{token.form}\t{token.lemma}\t{token.upos}\t{token.xpos}\t_\t{token.head + 1}"
            f"\t{token.relation}\t_\t{'|'.join(notes) or '_'}"
        )
    return "\n".join(rows) + "\n\n"


def is_conllu(lines: Iterable[str]) -> bool:
    """By the first line that is no comment."""
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    return first.count("\t") == 9 and first.partition("\t")[0].partition("-")[0] == "1"


def read_conllu(path: Path, lines: Iterable[str] | None = None, needs_trees: bool = True) -> Iterator[Sentence]:
    """The sentences of a file, or of its `lines` if they are at hand. Multiword ranges and empty nodes are skipped."""
    sentence: Sentence = []
    glued_until = 0
    for number, line in enumerate(chain(read_lines(path) if lines is None else lines, [""]), 1):
        if not line.strip():
            if sentence and needs_trees and not is_tree([token.head for token in sentence]):
                raise InputError(f"{path}:{number - 1}: the heads of this sentence do not form one tree")
            if sentence:
                yield sentence
            sentence, glued_until = [], 0
        elif not line.startswith("#"):
            try:
                index, form, lemma, upos, xpos, _, head, relation, _, notes = line.strip().split("\t")
                if "-" in index:
                    glued_until = int(index.partition("-")[2])
                elif "." not in index:
                    space = "SpaceAfter=No" not in notes and int(index) >= glued_until
                    governor = int(head) - 1 if needs_trees else -1
                    sentence.append(Token(form, lemma, upos, xpos, governor, relation, space))
            except ValueError:
                message = "expected CoNLL-U: ten columns between tabs, with numbers for ID and HEAD"
                raise InputError(f"{path}:{number}: {message}") from None


def is_tree(heads: list[int]) -> bool:
    if heads.count(-1) != 1 or not all(-1 <= head < len(heads) for head in heads):
        return False
    return len(subtree(heads, heads.index(-1))) == len(heads)


def subtree(heads: list[int], root: int) -> list[int]:
    """`root` and everything under it, in sentence order."""
    children: dict[int, list[int]] = {}
    for index, head in enumerate(heads):
        children.setdefault(head, []).append(index)
    nodes = [root]
    for node in nodes:
        nodes.extend(children.get(node, ()))
    return sorted(nodes)
