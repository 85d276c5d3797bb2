"""What is copied into assignments: the tests' helpers, and the template for `autograder new`."""

from importlib import resources

KIT = "gradekit.py"


def kit_source() -> bytes:
    return (resources.files(__name__) / KIT).read_bytes()
