"""The former home of `values.pandas_values`."""

from autograder.runtime.wire.values.pandas_values import builders

__all__ = ["builders"]
