"""Moved to autograder.authoring.build.kit.reference."""

from autograder.authoring.build.kit.reference import FILE_NAME

__all__ = ["FILE_NAME"]
