"""Sentence compression as a search space. It has no model or public function yet."""
