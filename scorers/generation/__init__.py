"""The scorers of generated lines."""
