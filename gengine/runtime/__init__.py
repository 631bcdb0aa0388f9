"""Plumbing: arrays, files, workers, progress and numba."""
