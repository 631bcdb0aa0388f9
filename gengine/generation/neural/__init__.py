"""Lines that a local language model continues."""
