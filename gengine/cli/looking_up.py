"""`gengine words`."""

from argparse import Namespace

from gengine.cli.arguments import WORD_FLAGS
from gengine.errors import NotFound
from gengine.generation.lookup import find_words


def words(arguments: Namespace) -> int:
    if not (found := find_words(**{key: value for key in WORD_FLAGS if (value := getattr(arguments, key))})):
        raise NotFound("the pack has no such word")
    print(*(f"{word.text}\t{word.stress}" for word in found), sep="\n")
    return 0
