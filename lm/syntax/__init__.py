"""Dependency trees, in the forms that the tasks read."""
