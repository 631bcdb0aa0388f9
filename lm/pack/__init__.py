"""A pack's tables, the folder format that holds them, and the lexicon of one brief."""
