"""Installed as `gradekit`, so that a master runs in Jupyter with no copy of the kit beside it."""

import sys

from autograder import kit

sys.modules[__name__] = kit
