"""Outils des tests : rien à modifier ici. / Helpers for the tests: nothing to change here.

This package travels with handouts and zips as `gradekit`. It needs only NumPy, and imports nothing of the autograder.
"""

if __name__ == "gradekit":  # the autograder itself uses only the modules that do without NumPy
    from .api import *  # noqa: F403
