"""The slips of pandas code: a wrong column, aggregate, join, sort or filter."""

import ast
import copy
import io
from collections.abc import Iterator, Mapping

import pandas as pd

_OPPOSITES = [("min", "max"), ("idxmin", "idxmax"), ("argmin", "argmax"), ("nsmallest", "nlargest"), ("head", "tail")]
_OPPOSITES += [("any", "all"), ("first", "last"), ("mean", "median"), ("std", "var"), ("isna", "notna")]
_AGGREGATES = dict(_OPPOSITES) | {b: a for a, b in _OPPOSITES}
_AGGREGATES |= {"sum": "mean", "count": "nunique", "nunique": "count", "size": "nunique", "cumsum": "cummax"}
_TAKE_AGGREGATES = ("agg", "aggregate", "transform", "pivot_table")
_JOINS = ("inner", "left", "outer")
_SORTS = ("sort_values", "sort_index")
_FILTERS = ("query", "dropna", "drop_duplicates", "fillna", "head", "tail")
_MASKS = ("isin", "between", "notna", "isna", "notnull", "isnull", "duplicated", "contains", "startswith")


def neighbouring_columns(files: Mapping[str, bytes]) -> dict[str, str]:
    """For each column of the assignment's CSV files, another of the same file: of the same type, if there is one."""
    neighbours = {}
    for name in sorted(name for name in files if name.lower().endswith((".csv", ".tsv"))):
        try:
            table = pd.read_csv(io.BytesIO(files[name]), sep=None, engine="python", nrows=50, encoding_errors="replace")
        except Exception:  # not a table after all, so it has no columns to confuse
            continue
        is_number = {str(column): kind.kind in "iuf" for column, kind in table.dtypes.items()}
        for at, column in enumerate(columns := list(is_number)):
            others = columns[at + 1 :] + columns[:at]
            if others:
                neighbours[column] = next((each for each in others if is_number[each] == is_number[column]), others[0])
    return neighbours


def table_replacements(node: ast.AST, neighbours: Mapping[str, str]) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(value=str(column)) if column in neighbours:
            yield ast.Constant(neighbours[column])
        case ast.Attribute(attr=column, ctx=ast.Load()) if column in neighbours and neighbours[column].isidentifier():
            yield ast.Attribute(node.value, neighbours[column], ast.Load())
        case ast.Subscript(value=table, slice=rows, ctx=ast.Load()) if _is_mask(rows):
            yield table.value if isinstance(table, ast.Attribute) and table.attr == "loc" else table
        case ast.Subscript(value=table, slice=ast.Tuple(elts=[rows, columns]), ctx=ast.Load()) if _is_mask(rows):
            yield ast.Subscript(table, ast.Tuple([ast.Slice(), columns], ast.Load()), ast.Load())
        case ast.Call(func=ast.Attribute() as method):
            yield from _other_calls(node, method)


def _other_calls(call: ast.Call, method: ast.Attribute) -> Iterator[ast.AST]:
    settings = {keyword.arg: getattr(keyword.value, "value", None) for keyword in call.keywords}
    if method.attr in _AGGREGATES:
        yield ast.Call(ast.Attribute(method.value, _AGGREGATES[method.attr], ast.Load()), call.args, call.keywords)
    if method.attr in (*_SORTS, *_FILTERS):
        yield method.value
    if method.attr in _SORTS and "ascending" not in settings:
        yield _with_keyword(call, "ascending", False)
    if method.attr == "merge" or (method.attr == "join" and settings.keys() & {"on", "how"}):
        how = settings.get("how", "inner" if method.attr == "merge" else "left")
        yield from (_with_keyword(call, "how", other) for other in _JOINS if other != how)
    if method.attr in _TAKE_AGGREGATES:
        for at, node in enumerate(_given(call)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value in _AGGREGATES:
                changed = copy.deepcopy(call)
                vars(_given(changed)[at])["value"] = _AGGREGATES[node.value]
                yield changed


def _given(call: ast.Call) -> list[ast.AST]:
    return [node for argument in [*call.args, *call.keywords] for node in ast.walk(argument)]


def _with_keyword(call: ast.Call, name: str, value: str | bool) -> ast.Call:
    others = [keyword for keyword in call.keywords if keyword.arg != name]
    return ast.Call(call.func, call.args, [*others, ast.keyword(name, ast.Constant(value))])


def _is_mask(node: ast.expr) -> bool:
    match node:
        case ast.Compare() | ast.BinOp(op=ast.BitAnd() | ast.BitOr()) | ast.UnaryOp(op=ast.Invert()):
            return True
        case ast.Call(func=ast.Attribute(attr=method)):
            return method in _MASKS
    return False
