"""The partial solutions that a space and its scorers share."""
