"""Gives a built pack the patterns of today's banks, in a minute, and leaves all that it learned as it is."""

import shutil
import sys
from pathlib import Path

from gengine.lm.build.patterns import choose_patterns, with_known_patterns
from gengine.lm.build.pipeline import finish_pack
from gengine.lm.build.recipe import Recipe, load_recipe
from gengine.lm.build.shards import parse_sources
from gengine.lm.build.vocabulary import Vocabulary
from gengine.lm.pack.store import MANIFEST, Store, new_store, save_table
from gengine.lm.pack.tables import KnownLines, Patterns
from gengine.runtime.progress import silent


def repattern(recipe: Recipe, pack: Path, work: Path) -> None:
    store, sources = Store(pack), [source for source in recipe.sources if source.style]
    vocabulary = Vocabulary.of(store)
    patterns = choose_patterns(parse_sources(sources, pack, work, None, silent), vocabulary, sources)
    known = with_known_patterns(store.load(KnownLines), patterns, vocabulary.words)
    with new_store(pack, store.about) as folder:
        shutil.copytree(pack, folder, ignore=shutil.ignore_patterns(MANIFEST, Patterns.name), dirs_exist_ok=True)
        for table in (patterns, known):
            save_table(table, folder)
        finish_pack(recipe, store.about, folder)


if __name__ == "__main__":
    recipe_file, data, pack_folder, work_folder = map(Path, sys.argv[1:])
    repattern(load_recipe(recipe_file, data), pack_folder, work_folder)
