"""What the judge and the student's process both need to know of their conversation.

The judge sends (operation, arguments, keywords, context). The student answers with
("return" or "raise", value, index of the argument that it is, changed arguments, printed, warned,
names rebound since they were looked up), or with ("call", lent function, arguments, keywords) to use a function
that a test has lent it.
"""

import struct

# What a proxy can do, if the object behind it can.
UNARY_ABILITIES = (
    *("__len__", "__iter__", "__next__", "__bool__", "__hash__", "__float__", "__int__", "__index__"),
    *("__neg__", "__abs__", "__round__", "__enter__", "__reversed__", "__sklearn_clone__"),
)
OPERATORS = (
    *("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor"),
    *("lt", "le", "gt", "ge"),
)
ABILITIES = (*UNARY_ABILITIES, "__call__", "__getitem__", "__setitem__", "__exit__", "__array__")

# Where the student's process is: cell, statement, line, and the limit that it has met, if any.
PROGRESS = struct.Struct("<iii12s")
