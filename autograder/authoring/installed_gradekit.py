"""Installed as `gradekit`, so that a master runs in Jupyter with no copy of the kit beside it."""

from autograder.kit.api import *  # noqa: F403
