"""Benchmarks, and the scripts that fit the bots. They are not part of the package."""
