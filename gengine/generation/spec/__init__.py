"""The spec: its keys, their validation, and reading it from YAML."""

from gengine.generation.spec.loading import SpecLike, load_spec
from gengine.generation.spec.model import Spec

__all__ = ["Spec", "SpecLike", "load_spec"]
