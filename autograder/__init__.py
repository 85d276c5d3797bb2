"""Builds Otter assignments and grades a class, confined and with sealed tests. The API is `autograder.api`."""

__version__ = "0.2.0"
