"""The LMS's token, which is never an argument: other users of the machine can read those."""

import getpass
import os
import sys

from autograder.api import TOKEN_VARIABLE
from autograder.common.errors import InputError


def ask() -> str:
    if token := os.environ.get(TOKEN_VARIABLE):
        return token
    if not sys.stdin.isatty():
        raise InputError(f"set {TOKEN_VARIABLE} to your token for the LMS, or run this in a terminal to type it")
    try:
        return getpass.getpass("Your token for the LMS (it is not shown): ")
    except EOFError:
        return ""
