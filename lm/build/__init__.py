"""Building a pack from text. Each module makes one table; `pipeline` runs them in order."""
