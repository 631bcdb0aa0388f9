"""The compressor's learned score: a small network over a dependency tree."""
