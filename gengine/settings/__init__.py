"""Reads what users write in YAML, JSON, flags or keywords, for any task."""
