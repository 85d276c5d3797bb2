"""Reading what a page sends, and cutting long lists into pages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec
from flask import request

from autograder.web.context import current_visit, link, refuse

Shape = TypeVar("Shape")


def sent(shape: type[Shape]) -> Shape:
    """The request's JSON or form."""
    try:
        if request.is_json:
            return msgspec.json.decode(request.get_data(), type=shape)
        return msgspec.convert(request.form.to_dict(), shape, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        refuse(current_visit().t("The entry is not understood ({error}).", error=error))


def with_query(**changes: object) -> str:
    """This page's address, with some of its query changed."""
    return link(request.path.lstrip("/"), **{**request.args.to_dict(), "page": None, **changes})


@dataclass
class Page(Generic[Shape]):
    items: Sequence[Shape]
    total: int
    number: int
    count: int

    @classmethod
    def of(cls, items: Sequence[Shape], size: int = 100) -> "Page[Shape]":
        count = max(math.ceil(len(items) / size), 1)
        number = min(max(request.args.get("page", 1, type=int), 1), count)
        return cls(items[(number - 1) * size : number * size], len(items), number, count)
