"""gengine writes sentences to order: ranked, varied lines that meet every hard constraint of a spec."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gengine.errors import (
    ChatError,
    ClusterError,
    GengineError,
    InputError,
    NotFound,
    PackError,
    SensitiveSubject,
    SpecError,
    Unsatisfiable,
)

if TYPE_CHECKING:
    from gengine.compression.api import compress
    from gengine.compression.compressor import Compression
    from gengine.compression.headlines import headline
    from gengine.generation.api import generate, iter_generate
    from gengine.generation.drafts.mending import Repair
    from gengine.generation.drafts.repairing import repair
    from gengine.generation.lookup import find_words
    from gengine.generation.measuring import measure
    from gengine.generation.results import Line, Results
    from gengine.generation.scoring import score
    from gengine.generation.spec import Spec, load_spec
    from gengine.generation.tuning import tune
    from gengine.lm.parser.model import parse
    from gengine.segmentation.api import segment
    from gengine.segmentation.segmenter import Segmenter
    from gengine.summarization.api import Summary, summarize

__version__ = "0.2.0"

# Imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "generate": "generation.api",
    "iter_generate": "generation.api",
    "Line": "generation.results",
    "Results": "generation.results",
    "measure": "generation.measuring",
    "score": "generation.scoring",
    "repair": "generation.drafts.repairing",
    "Repair": "generation.drafts.mending",
    "find_words": "generation.lookup",
    "tune": "generation.tuning",
    "Spec": "generation.spec",
    "load_spec": "generation.spec",
    "parse": "lm.parser.model",
    "compress": "compression.api",
    "Compression": "compression.compressor",
    "headline": "compression.headlines",
    "summarize": "summarization.api",
    "Summary": "summarization.api",
    "segment": "segmentation.api",
    "Segmenter": "segmentation.segmenter",
}

__all__ = [
    "ChatError",
    "ClusterError",
    "Compression",
    "GengineError",
    "InputError",
    "Line",
    "NotFound",
    "PackError",
    "Repair",
    "Results",
    "Segmenter",
    "SensitiveSubject",
    "Spec",
    "SpecError",
    "Summary",
    "Unsatisfiable",
    "compress",
    "find_words",
    "generate",
    "headline",
    "iter_generate",
    "load_spec",
    "measure",
    "parse",
    "repair",
    "score",
    "segment",
    "summarize",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gengine' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"gengine.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
