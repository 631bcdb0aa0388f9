"""The hard constraints. Each looks ahead over a line's gaps, and is exact on a whole line."""

from gengine.generation.constraints.assembly import rules_for
from gengine.generation.constraints.checking import Checker
from gengine.generation.constraints.feasibility import possible_blanks
from gengine.generation.constraints.rules import Rules
from gengine.generation.constraints.surroundings import ALONE, Surroundings

__all__ = ["ALONE", "Checker", "Rules", "Surroundings", "possible_blanks", "rules_for"]
