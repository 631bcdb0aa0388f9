"""Summaries within a budget, by extraction and compression together."""
