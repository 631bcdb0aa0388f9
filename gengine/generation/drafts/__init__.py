"""Lines from anywhere: checked, mended where they break the spec, and ranked."""
