"""A spec resolved against its pack."""

from gengine.generation.brief.brief import Brief, brief_for
from gengine.generation.brief.printing import Printer

__all__ = ["Brief", "Printer", "brief_for"]
