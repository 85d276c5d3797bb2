"""The judge's side of whatever does not cross as data: the student's objects here, and the test's objects there."""

import enum
import io
import os
import pickle
import random
import re
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy as np

from autograder.runtime.judge import exceptions, proxies
from autograder.runtime.judge.remote import Requester, remote_of
from autograder.runtime.wire.bounds import Limit, LimitError
from autograder.runtime.wire.conversation import Copy, Handle, Lent, Module, Pickled, StudentClass, StudentObject

_DATA_CLASS = re.compile(r"^(numpy|pandas)[\w.]*:(ndarray|NDFrame|Index)$", re.M)  # in a lineage


class References:
    def __init__(self, link: Requester) -> None:
        self._link = link
        self._classes: dict[StudentClass, proxies.ProxyClass] = {}
        self._exception_handles: dict[type, int] = {}
        self._proxies: dict[int, Any] = {}
        self._lent: dict[int, Any] = {}
        self._pickled: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}  # of what was lent or pickled, by its id
        self._next_number = 0

    def lent(self, number: int) -> Callable[..., Any]:
        lent = self._lent[number]
        return lent if callable(lent) else lent.__next__

    def end_case(self) -> None:
        """A reference lent for one case must not serve as the answer to another."""
        for lent in self._lent.values():
            del self._numbers[id(lent)]
        self._lent.clear()

    def describe(self, value: Any) -> Handle | Module | Lent | Pickled:
        if remote := remote_of(value):
            return Handle(remote.handle)
        if type(value) is type and value in self._exception_handles:
            return Handle(self._exception_handles[value])
        if isinstance(value, ModuleType):
            return Module(value.__name__)
        if id(value) not in self._numbers:
            self._numbers[id(value)], self._next_number = self._next_number, self._next_number + 1
        number = self._numbers[id(value)]
        is_iterator = isinstance(value, Iterator) and not isinstance(value, io.IOBase)
        if is_iterator or (callable(value) and not _is_from_library(value)):
            self._lent[number] = value
            return Lent(number, str(getattr(value, "__name__", "function")), not callable(value))
        self._pickled[number] = value
        try:
            # Safe in this direction only. A library function goes by name, so the student runs its own copy.
            return Pickled(number, pickle.dumps(value))
        except Exception:
            return Pickled(number, b"")

    def resolve(self, description: Any) -> Any:
        kind = type(description)  # by type, since a proxy can claim any `__class__`
        if kind is StudentObject:
            return self._proxy(description)
        if kind is StudentClass:
            return self._exception_class(description) if description.base == "Exception" else self._class(description)
        if kind is Lent:
            return self._lent[description.number]
        if kind is Copy:
            original = self._pickled[description.number]
            return self._changed(original, description.changed_to) if description.changed_to else original
        raise LimitError(Limit.UNREADABLE)

    def _exception_class(self, described: StudentClass) -> type:
        kind = exceptions.exception_class(described.lineage)
        self._exception_handles[kind] = described.handle
        return kind

    def _class(self, described: StudentClass) -> proxies.ProxyClass:
        if described not in self._classes:
            self._classes[described] = proxies.create_class(self._link, described)
        return self._classes[described]

    def _proxy(self, described: StudentObject) -> Any:
        kind, proxy = self._class(described.kind), self._proxies.get(described.handle)
        if _DATA_CLASS.search(described.kind.lineage):
            self._link.note_limit(Limit.OPAQUE)
        if type(proxy) is not kind:  # a later cell may have added a method to its class
            proxy = proxies.create(kind, described.handle, described.value)
            if not issubclass(kind, (list, dict, set)):  # those are the same object only while they are shared
                self._proxies[described.handle] = proxy
        return proxy

    def _changed(self, original: Any, described: StudentObject) -> Any:
        """The student's copy is now the real one, so that the test sees the model fitted or the axes drawn on.

        Its state is not copied back: that would be unpickling.
        """
        if not remote_of(original) and not isinstance(original, enum.Enum):
            try:
                proxies.turn_into_proxy(original, self._class(described.kind), described.handle)
                self._proxies[described.handle] = original
            except TypeError:
                if not isinstance(original, (random.Random, np.random.RandomState, np.random.Generator)):
                    self._link.note_limit(Limit.CHANGE)
        return self._proxy(described)


def _is_from_library(function: Any) -> bool:
    if isinstance(function, np.ufunc):
        return True
    module = sys.modules.get(getattr(function, "__module__", None) or "")
    if module is None or getattr(module, getattr(function, "__name__", ""), None) is not function:
        return False
    return not (getattr(module, "__file__", None) or "").startswith(os.getcwd())
