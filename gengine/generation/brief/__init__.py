"""A spec resolved against its pack."""
