"""SymPy's numbers, formulas and matrices.

SymPy evaluates text, and `lambdify` runs a formula as Python. So a formula's parts are never text, and it can name
only SymPy's own functions, variables that are identifiers, and unknown functions of one letter.
"""

import functools
import re
from typing import Any

from autograder.runtime.wire.bounds import Limit, require
from autograder.runtime.wire.values.standard_values import fraction

_CONSTANTS = (
    *("Pi", "Exp1", "ImaginaryUnit", "Infinity", "NegativeInfinity", "ComplexInfinity", "NaN", "GoldenRatio"),
    *("EulerGamma", "true", "false", "EmptySet", "Reals", "Integers", "Naturals", "Complexes"),
)
# These keep their arguments as they are when asked to, so that `2*(x + 1)` stays factored.
_OPERATORS = ("Add", "Mul", "Pow", "Eq", "Ne", "Lt", "Le", "Gt", "Ge", "Max", "Min")
_OTHERS = ("And", "Or", "Not", "Tuple", "FiniteSet", "Interval", "Union", "Derivative", "Integral", "Sum", "Order")
_UNKNOWN_FUNCTION = re.compile(r"[A-Za-z]")
_MOST_BITS = 2**20


def split(value: Any) -> tuple[Any, ...] | None:
    import sympy

    kind = type(value)
    if kind is sympy.Matrix or kind is sympy.ImmutableMatrix:
        cells = tuple(value.flat())
        tag = "sympy.matrix" if kind is sympy.Matrix else "sympy.immutable matrix"
        return (tag, value.rows, value.cols, cells) if all(map(split, cells)) else None
    if not issubclass(kind, sympy.Basic):
        return None
    if issubclass(kind, sympy.Rational):
        return "sympy.rational", int(value.p), int(value.q)
    if kind is sympy.Float:
        sign, mantissa, exponent, _ = value._mpf_
        return "sympy.float", int(-mantissa if sign else mantissa), int(exponent), value._prec
    if kind is sympy.Symbol:
        return ("sympy.symbol", value.name, value.assumptions0) if value.name.isidentifier() else None
    for name in _CONSTANTS:
        if value is getattr(sympy.S, name):
            return "sympy.constant", name
    return (
        ("sympy.formula", kind.__name__, value.args)
        if _head(kind.__name__) == kind and all(map(split, value.args))
        else None
    )


@functools.cache
def _heads() -> dict[str, Any]:
    import sympy
    from sympy.functions.elementary.piecewise import ExprCondPair

    functions = [
        each
        for each in vars(sympy).values()
        if isinstance(each, sympy.FunctionClass) and each.__module__.startswith("sympy.functions.")
    ]
    named = [getattr(sympy, name) for name in (*_OPERATORS, *_OTHERS)]
    return {kind.__name__: kind for kind in (*functions, *named, ExprCondPair)}


def _head(name: str) -> Any:
    import sympy

    return sympy.Function(name) if _UNKNOWN_FUNCTION.fullmatch(name) else _heads().get(name)


def _overwrite(matrix: Any, changed: Any) -> None:
    require(matrix.shape == changed.shape, Limit.CHANGE)
    matrix[:, :] = changed


OVERWRITERS = {"sympy.matrix": _overwrite}


@functools.cache
def builders() -> dict[str, tuple[Any, ...]]:
    import sympy

    unevaluated = (sympy.Function, *(getattr(sympy, name) for name in _OPERATORS))

    def formulas(parts: tuple[Any, ...]) -> tuple[Any, ...]:
        require(all(issubclass(type(part), sympy.Basic) for part in parts))
        return parts

    def formula(name: str, arguments: tuple[Any, ...]) -> Any:
        head = _head(name)
        return head(*formulas(arguments), **({"evaluate": False} if issubclass(head, unevaluated) else {}))

    def number(mantissa: int, exponent: int, precision: int) -> Any:
        require(abs(exponent) <= _MOST_BITS and mantissa.bit_length() <= precision <= _MOST_BITS)
        parts = (int(mantissa < 0), abs(mantissa), exponent, mantissa.bit_length())
        return sympy.Float(parts if mantissa else 0, precision=precision)

    def symbol(name: str, assumptions: dict[str, bool]) -> Any:
        require(name.isidentifier() and set(map(type, assumptions.values())) <= {bool})
        return sympy.Symbol(name, **assumptions)

    def constant(name: str) -> Any:
        require(name in _CONSTANTS)
        return getattr(sympy.S, name)

    def matrix(kind: Any) -> tuple[Any, ...]:
        def build(rows: int, columns: int, cells: tuple[Any, ...]) -> Any:
            require(rows * columns == len(cells) and max(rows, columns) <= max(len(cells), 1000))
            return kind(rows, columns, list(formulas(cells)))

        return build, int, int, tuple

    return {
        "sympy.rational": (lambda p, q: sympy.Rational(*fraction(p, q).as_integer_ratio()), int, int),
        "sympy.float": (number, int, int, int),
        "sympy.symbol": (symbol, str, dict),
        "sympy.constant": (constant, str),
        "sympy.formula": (formula, str, tuple),
        "sympy.matrix": matrix(sympy.Matrix),
        "sympy.immutable matrix": matrix(sympy.ImmutableMatrix),
    }
