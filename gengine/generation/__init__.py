"""Writing lines to a spec."""
