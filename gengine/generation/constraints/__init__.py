"""The hard constraints. Each looks ahead over a line's gaps, and is exact on a whole line."""

from gengine.generation.constraints.assembly import Rules

__all__ = ["Rules"]
