"""Runs a project's tests for bugmap, in the project's own Python, 3.8 or later, with only its standard library."""
