"""The card that travels with a pack: what it was made from, by whom, and on what terms."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from gengine.lm.build.recipe import Lexicon, Recipe, Source, Treebank
from gengine.lm.pack.store import CARD

_INHERITED = """
Parsed with the English pack's models. Pronunciations, word associations and the list of blocked words also derive
from that pack, whose card gives their sources and terms.
"""


def write_card(recipe: Recipe, about: dict[str, object], folder: Path) -> None:
    text = f"# Pack: {recipe.name}\n\nBuilt by gengine from {about['lines']:,} lines ({about['words']:,} words).\n"
    text += f"\n**Terms:** {recipe.terms}\n"
    text += "" if recipe.lexicons else _INHERITED
    text += f"\nTopic vectors are partly distilled from `{recipe.encoder}`.\n" if recipe.encoder else ""
    text += _table("Text", recipe.sources) + _table("Treebanks", recipe.treebanks + recipe.labelled)
    text += _table("Lexicons", list(recipe.lexicons.values()))
    (folder / CARD).write_bytes(text.encode())
    for notice in {lexicon.notice for lexicon in recipe.lexicons.values() if lexicon.notice}:
        (folder / "licenses").mkdir(exist_ok=True)
        shutil.copyfile(notice, folder / "licenses" / notice.name)


def _table(title: str, inputs: Sequence[Source | Treebank | Lexicon]) -> str:
    rows = "".join(f"| {_name(item.path)} | {item.credit} | {item.terms} |\n" for item in inputs)
    return f"\n## {title}\n\n| Source | Made by | Terms |\n|---|---|---|\n{rows}" if rows else ""


def _name(path: Path) -> str:
    return path.as_posix().rpartition("/styles/")[2] if "styles" in path.parts[-3:] else path.name
