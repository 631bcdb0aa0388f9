"""A local language model. This module and `tree` need no torch until a model is loaded."""

from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Any

from gengine.errors import PackError

if TYPE_CHECKING:
    from gengine.lm.neural.model import CausalModel

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_LOADING = Lock()


def import_torch(needed_by: str) -> Any:
    try:
        import torch
    except ImportError:
        raise PackError(f'{needed_by} needs torch: pip install ".[neural]"') from None
    return torch


def load_causal_model(name: str) -> "CausalModel":
    with _LOADING:
        return _load(name)


@lru_cache(maxsize=2)
def _load(name: str) -> "CausalModel":
    try:
        from gengine.lm.neural.loading import load
    except ImportError:
        raise PackError('neural needs torch and transformers: pip install ".[neural]"') from None
    return load(name)
