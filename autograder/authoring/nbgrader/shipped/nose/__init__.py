"""A stand-in for nose, which does not import from Python 3.12 on."""

from . import tools as tools
