"""`gengine build`."""

import os
from argparse import Namespace

from gengine.cli.terminal import note, progress_bars
from gengine.errors import InputError
from gengine.lm.build.pipeline import build_pack
from gengine.lm.build.recipe import Recipe, Source, load_recipe
from gengine.lm.pack.pack import load_pack
from gengine.runtime.files import text_files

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
    groups = [[file for file in text_files(path) if out not in file.resolve().parents] for path in arguments.corpus]
    sizes = [sum(f.stat().st_size * (4 if f.suffix == ".xz" else 1) for f in files if f.is_file()) for files in groups]
    shares = [max(_PATTERNS * size // sum(sizes), 1) if sum(sizes) > _ALL_PATTERNS_BYTES else 0 for size in sizes]
    sources = [
        Source(path, style=style, patterns=share, files=tuple(files))
        for path, files, share in zip(arguments.corpus, groups, shares, strict=True)
        if files
    ]
    over = "" if arguments.standalone else "en"
    if arguments.over:
        if any(layer.store.folder == out for layer in load_pack(arguments.over).layers):
            raise InputError("a pack cannot lie over itself; choose another --out")
        over = os.path.relpath(arguments.over.resolve(), out).replace(os.sep, "/")
    return Recipe(out.name, sources, over=over)
