"""Builds the graph parser: a slow teacher labels raw text, and a small student learns from it. This needs torch."""
