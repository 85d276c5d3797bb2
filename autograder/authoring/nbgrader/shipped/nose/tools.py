"""The assertions of unittest under the names that nose gave them, such as `assert_equal`."""

import functools
import re
import unittest
from collections.abc import Callable
from typing import Any

_case = unittest.TestCase()
for _name in dir(_case):
    if _name.startswith("assert") and "_" not in _name:
        globals()[re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", _name)] = getattr(_case, _name)

eq_ = assert_equals = _case.assertEqual
ok_ = _case.assertTrue
assert_not_equals, assert_almost_equals = _case.assertNotEqual, _case.assertAlmostEqual


def raises(*errors: type[BaseException]) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    def decorate(test: Callable[..., Any]) -> Callable[..., None]:
        return functools.wraps(test)(lambda *arguments, **named: _case.assertRaises(errors, test, *arguments, **named))

    return decorate
