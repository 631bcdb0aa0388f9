"""The sources of lines. When one has nothing left to try, the first that has stands in for it."""

from gengine.generation.drafts.source import DraftSource, RepairSource
from gengine.generation.neural.source import NeuralSource
from gengine.generation.open_text.source import OpenTextSource
from gengine.generation.patterns.source import PatternSource
from gengine.generation.protocols import Source

SOURCES: list[type[Source]] = [
    DraftSource,
    RepairSource,
    PatternSource,
    OpenTextSource,
    NeuralSource,
]
