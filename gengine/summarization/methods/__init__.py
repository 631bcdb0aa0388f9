"""The methods. Each is a solver that takes a `Problem` and returns the units to keep."""
