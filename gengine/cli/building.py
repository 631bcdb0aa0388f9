"""`gengine build`."""

import os
from argparse import Namespace

from gengine.cli.terminal import note, progress_bars
from gengine.errors import InputError
from gengine.lm.build.pipeline import build_pack
from gengine.lm.build.recipe import Recipe, Source, load_recipe
from gengine.lm.build.sources import text_files
from gengine.lm.pack import load_pack

# Above this many bytes of text, only the best lines become patterns.
_ALL_PATTERNS_BYTES, _PATTERNS = 1_000_000, 20_000


def build(arguments: Namespace) -> int:
    if arguments.recipe and len(arguments.corpus) > 1:
        raise InputError("with --recipe, give one CORPUS: the folder that the recipe's paths start from")
    recipe = load_recipe(arguments.recipe, arguments.corpus[0]) if arguments.recipe else _own_recipe(arguments)
    with progress_bars() as progress:
        store = build_pack(recipe, arguments.out, arguments.work, arguments.jobs, progress)
    note(f"built {arguments.out} from {store.about['lines']:,} lines; use it with pack: {arguments.out}")
    return 0


def _own_recipe(arguments: Namespace) -> Recipe:
    out = arguments.out.resolve()
    style = " ".join((arguments.style or out.name).lower().split())
    files = [file for path in arguments.corpus for file in text_files(path) if out not in file.resolve().parents]
    sizes = [file.stat().st_size * (4 if file.suffix == ".xz" else 1) if file.is_file() else 0 for file in files]
    shares = [max(_PATTERNS * size // sum(sizes), 1) if sum(sizes) > _ALL_PATTERNS_BYTES else 0 for size in sizes]
    sources = [Source(file, style=style, patterns=share) for file, share in zip(files, shares, strict=True)]
    over = "" if arguments.standalone else "en"
    if arguments.over:
        if any(layer.store.folder == out for layer in load_pack(arguments.over).layers):
            raise InputError("a pack cannot lie over itself; choose another --out")
        over = os.path.relpath(arguments.over.resolve(), out).replace(os.sep, "/")
    return Recipe(out.name, sources, over=over)
