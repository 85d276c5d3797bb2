"""The kinds of value that options take."""

import argparse
import re

_UNITS = {"k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def count(text: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,3}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 9999")
    return int(text)


def seconds(text: str) -> float:
    if not re.fullmatch(r"\d{1,9}(\.\d+)?s?", text) or not float(text.rstrip("s")):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")
    return float(text.rstrip("s"))


def size(text: str) -> int:
    found = re.fullmatch(r"(\d{1,9}(?:[.,]\d+)?) ?([kmgt])(?:i?[bo])?", text.lower())
    amount = int(float(found[1].replace(",", ".")) * _UNITS[found[2]]) if found else 0
    if not 64 * 2**20 <= amount <= 2**50:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size of 64M or more, such as 512M or 2G")
    return amount
