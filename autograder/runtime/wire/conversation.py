"""What the judge and the student's process say to each other.

The judge sends a `Request` and waits for its `Reply`. Meanwhile the student's process may send a `Request` of its own,
to call a function that the test has lent it, and so on inwards.
"""

import enum
import socket
import types
import typing
from typing import Any, Literal, NamedTuple

from autograder.runtime.wire.bounds import MOST_BYTES, require
from autograder.runtime.wire.frames import HEADER, receive_frame

Operation = Literal[
    "get", "set", "delete", "names", "import",
    "call", "method", "operator", "getattr", "setattr", "delattr", "hasattr", "dir", "repr", "str", "format",
    "isinstance", "issubclass", "copy", "deepcopy", "signature", "fields",
    "array", "plain form", "is agreeable", "read ahead",
]  # fmt: skip
# The kinds of plain value for which one of the student's own objects can stand.
Family = Literal["number", "text", "tuple", "list", "set", "dict", "array", "table", "date", "members"]

# The special methods that a proxy has, if the object behind it has them.
CONVERSIONS = ("__float__", "__int__", "__index__", "__complex__")
METHODS = (
    *("__len__", "__iter__", "__reversed__", "__getitem__", "__setitem__", "__delitem__", "__missing__"),
    *("__bool__", "__hash__", "__neg__", "__pos__", "__invert__", "__abs__", "__round__", "__floor__", "__ceil__"),
    *("__trunc__", "__bytes__", "__fspath__", "__enter__", "__sklearn_clone__", "__sklearn_tags__"),
)
COMPARISONS = ("eq", "lt", "le", "gt", "ge")
ARITHMETIC = (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "matmul",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
)
ABILITIES = frozenset(
    (
        *(*CONVERSIONS, *METHODS, "__call__", "__next__", "__contains__", "__exit__", "__array__"),
        *(f"__{name}__" for name in COMPARISONS),
        *(f"__{side}{name}__" for name in ARITHMETIC for side in ("", "r", "i")),
    )
)
# An instance of a subclass of one of these crosses with its plain value.
BASES: dict[str, type] = {
    kind.__name__: kind for kind in (int, float, complex, str, bytes, tuple, frozenset, list, dict, set)
}


class Request(NamedTuple):
    operation: Operation
    arguments: tuple[Any, ...] = ()
    keywords: tuple[tuple[str, Any], ...] = ()
    # The settings that a test expects to reach the code that it calls.
    random_states: tuple[Any, Any] | None = None
    numpy_errors: tuple[tuple[str, Any], ...] = ()  # those of `np.geterr()` that the test has changed


class Raised(NamedTuple):
    """An exception or a warning."""

    lineage: str  # "module:name" of each class in its MRO, a line each
    message: str
    arguments: tuple[Any, ...] = ()
    attributes: tuple[tuple[str, Any], ...] = ()


class Reply(NamedTuple):
    value: Any = None
    error: Raised | None = None
    same_as: int | None = None  # the place of the argument that the value is
    printed: str = ""
    warnings: tuple[Raised, ...] = ()
    rebound: tuple[str, ...] = ()  # names that were looked up, and now stand for something else
    changed: tuple[Any, ...] = ()  # copies of the test's objects; the judge learns of the change by resolving them
    is_constant: bool = False  # the same call would give an equal value, and do nothing else
    limit: str = ""  # the name of a `Limit`


class StudentClass(NamedTuple):
    handle: int
    lineage: str
    abilities: str  # with spaces between: those of ABILITIES, and the names of its base that it overrides
    base: str  # its name in BASES, if it has one


class StudentObject(NamedTuple):
    handle: int
    kind: StudentClass
    value: Any = None  # if its base is immutable


class Handle(NamedTuple):
    """One of the student's objects, on its way back."""

    number: int


class Lent(NamedTuple):
    """A function or an iterator that stays in the judge."""

    number: int
    name: str = ""
    is_iterator: bool = False


class Module(NamedTuple):
    name: str


class Pickled(NamedTuple):
    """Any other object of the test's. Only the student's process ever unpickles."""

    number: int
    data: bytes  # empty if it cannot be pickled, which leaves it only its identity


class Copy(NamedTuple):
    """What was made from a `Pickled`, on its way back."""

    number: int
    changed_to: StudentObject | None


class Turn(enum.IntEnum):
    """The first byte of each frame."""

    REQUEST = 0
    LOOK_UP = 1  # a request that runs no student code, so that neither side need look for changes
    NESTED_REQUEST = 2  # it shares values only with its own reply
    REPLY = 3
    RELEASE = 4  # the judge has finished with a question


_TURNS = tuple(Turn)


def send(connection: socket.socket, turn: Turn, data: bytes) -> None:
    connection.sendall(b"".join([HEADER.pack(len(data) + 1), bytes([turn]), data]))


def receive(connection: socket.socket) -> tuple[Turn, memoryview]:
    data = receive_frame(connection, MOST_BYTES + 1)
    require(data and data[0] < len(_TURNS))
    return _TURNS[data[0]], memoryview(data)[1:]


def _runtime_type(hint: Any) -> Any:
    origin = typing.get_origin(hint)
    if origin in (types.UnionType, typing.Union):
        return tuple(map(_runtime_type, typing.get_args(hint)))
    return object if hint is Any else str if origin is Literal else origin or hint


_KINDS: tuple[Any, ...] = (Request, Raised, Reply, StudentClass, StudentObject, Handle, Lent, Module, Pickled, Copy)
# The default of each field, or something that no field is.
RECORDS = {kind: tuple(kind._field_defaults.get(name, kind) for name in kind._fields) for kind in _KINDS}
RECORD_BUILDERS = {kind.__name__: (kind, *map(_runtime_type, typing.get_type_hints(kind).values())) for kind in RECORDS}
