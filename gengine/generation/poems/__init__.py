"""Texts of several lines: poems, and forms such as a search ad."""
