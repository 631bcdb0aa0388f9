"""The beam, the battery and their protocols. Nothing here knows a language or a task."""

from gengine.search.battery import Battery
from gengine.search.beam import beam_search
from gengine.search.exhaustive import exhaustive_search
from gengine.search.protocols import Batch, Constraint, Expansion, Scorer, Space, Stage, StepScorer
from gengine.search.results import Solutions

__all__ = [
    "Batch",
    "Battery",
    "Constraint",
    "Expansion",
    "Scorer",
    "Solutions",
    "Space",
    "Stage",
    "StepScorer",
    "beam_search",
    "exhaustive_search",
]
