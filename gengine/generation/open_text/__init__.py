"""The open-text space: word by word from the n-gram model, along the paths of a syntactic automaton."""

from gengine.generation.open_text.search import OpenTextSearch

__all__ = ["OpenTextSearch"]
