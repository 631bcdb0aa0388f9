"""English text analysis, the tables of a pack, and pack building."""
