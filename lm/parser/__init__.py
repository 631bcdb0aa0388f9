"""The tagger and the dependency parser. Importing `model` or `training` loads numba."""
