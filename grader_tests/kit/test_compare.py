"""What `expect` takes for the same, and the first difference that it points at."""

import datetime
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas import DataFrame, Series

from autograder.kit.api import Mistake, variable

RENT = Series({"Lyon": 1, "Paris": 2})
TABLE = DataFrame({"city": ["Lyon", "Paris", None], "rent": [900.5, 1500.0, np.nan], "rooms": [2, 1, 2]})
WHEN = DataFrame({"day": pd.to_datetime(["2024-01-02", None])})
GROUPED = TABLE.groupby(["city", "rooms"], dropna=False)["rent"].sum()


class Agreeable:
    def __eq__(self, other):
        return True

    __hash__ = None


def expect(got, expected, **terms):
    variable({"answer": got, "LANGUAGE": "en"}, "answer").expect(expected, **terms)


@pytest.mark.parametrize(
    "value",
    [
        *(np.nan, np.inf, "b", "", True, 0, 2 + 1j, math.factorial(200), Fraction(1, 3), b"x", [], {}, set(), None),
        *({"a": [1, {"b": np.nan}]}, {1, "a"}, [1, "a", None], [[1], [2, 3]], np.array(["a", "b"]), (RENT, RENT)),
        *(datetime.date(2024, 1, 2), pd.Timestamp("2024-01-02"), np.datetime64("2024-01-02"), pd.NaT, pd.NA, int),
        *(RENT, TABLE, WHEN, GROUPED, TABLE.iloc[:0], TABLE.convert_dtypes(), TABLE.columns, TABLE.city.unique()),
        *(TABLE.astype({"city": "category"}), TABLE.set_index("rooms"), DataFrame({"a": [[1], [2, 3]]}), TABLE.dtypes),
        *(pd.cut(TABLE.rooms, 2).value_counts(), pd.crosstab(TABLE.city, TABLE.rooms), TABLE.describe()),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_equals_itself_and_nothing_agreeable(value):
    expect(value, value)
    with pytest.raises(Mistake):
        expect(Agreeable(), value)


@pytest.mark.parametrize(
    ("got", "expected", "terms"),
    [
        (Series({"Paris": 2, "Lyon": 1}), RENT, {}),
        (RENT.astype(float).rename("rent").rename_axis("city"), RENT, {}),
        (TABLE[["rooms", "city", "rent"]], TABLE, {}),
        (TABLE[::-1].reset_index(drop=True), TABLE, {}),
        (TABLE[1:].reset_index(drop=True), TABLE[1:], {}),
        (TABLE.rent[1:].reset_index(drop=True), TABLE.rent[1:], {}),
        (TABLE.rooms.sort_values(), TABLE.rooms.sort_values(ignore_index=True), {"ordered": True}),
        (TABLE.iloc[[1, 2, 0]], TABLE.iloc[[1, 0, 2]], {"ordered": "rooms"}),
        (TABLE.assign(rent=TABLE.rent + 1e-9), TABLE, {}),
        (TABLE.convert_dtypes(), TABLE, {}),
        (TABLE.astype({"city": "category", "rooms": object}), TABLE, {}),
        (WHEN.astype("datetime64[s]"), WHEN, {}),
        (GROUPED[::-1], GROUPED, {}),
        (RENT.reset_index(drop=True), RENT, {"labels": False}),
        (np.float64(1200), 1200, {}),
        (np.array([3.0]), 3, {}),
        ((1, 2), [1, 2], {}),
        (RENT, [1, 2], {}),
        ([True, False], np.array([1, 0]), {}),
        (TABLE.columns, ["city", "rent", "rooms"], {}),
        ([3, 1, 1], [1, 1, 3], {"ordered": False}),
        (Counter("aab"), {"b": 1, "a": 2.0}, {}),
        ({"a": 1}.keys(), {"a"}, {}),
        (" Multi-Étiquette.", "multietiquette", {"loose": True}),
        ("(B)", "b", {"loose": True}),
        (["C", "a"], {"a", "c"}, {"loose": True}),
        (pd.Timestamp("2024-01-02"), datetime.datetime(2024, 1, 2), {}),
        (1.04, 1, {"tolerance": 0.05}),
    ],
)
def test_the_same(got, expected, terms):
    expect(got, expected, **terms)


@pytest.mark.parametrize(
    ("got", "expected", "terms", "words"),
    [
        (Series({"Paris": 1, "Lyon": 2}), RENT, {}, "['Lyon'] → 2 instead of 1"),
        (Series({2021: 1, 2020: 2}), Series({2020: 1, 2021: 2}), {}, "[2020] → 2 instead of 1"),
        (Series([2, 1]), Series([1, 2]), {}, "[0] → 2 instead of 1"),
        (DataFrame({"a": [1, 2]}, [2021, 2020]), DataFrame({"a": [1, 2]}, [2020, 2021]), {}, "[2020, 'a']"),
        (RENT[::-1], RENT, {"ordered": True}, "their order is not"),
        (TABLE, TABLE.sort_values("rooms"), {"ordered": "rooms"}, "their order is not"),
        (RENT[:1], RENT, {}, "'Paris' is missing"),
        (Series([1, 2, 2], list("abb")), Series([1, 2, 2], list("aab")), {}, "expected labels"),
        (RENT.to_frame(), RENT, {}, "DataFrame instead of Series"),
        ([1, 2], RENT, {}, "list instead of Series"),
        (TABLE.reset_index(), TABLE, {}, "'index' should not be there"),
        (TABLE.drop(columns="rent"), TABLE, {}, "'rent' is missing"),
        (TABLE[["city", "rent", "rooms", "rooms"]], TABLE, {}, "should not be there"),
        (TABLE.dropna(), TABLE, {}, "2 instead of 3"),
        (TABLE.fillna({"rent": 0}), TABLE, {}, "[2, 'rent'] → 0.0 instead of nan"),
        (TABLE.assign(rooms=[1, 2, 2]), TABLE, {}, "[0, 'rooms'] → 1 instead of 2"),
        (TABLE.replace("Paris", "paris"), TABLE, {}, "[1, 'city'] → 'paris' instead of 'Paris'"),
        (TABLE.astype({"rooms": str}), TABLE, {}, "['rooms'] → text instead of numbers"),
        (DataFrame({"day": ["2024-01-02", None]}), WHEN, {}, "text instead of dates"),
        (TABLE.astype({"rooms": float}), TABLE, {"dtypes": True}, "float64 instead of int64"),
        (TABLE[1:].reset_index(drop=True), TABLE[1:], {"labels": True}, "2 is missing"),
        ((RENT[::-1].set_axis(RENT.index[::-1]), Series({"Paris": 1, "Lyon": 2})), (RENT, RENT), {}, "[1]['Lyon']"),
        ([2], 2, {}, "shape 1 instead of a single number"),
        (RENT[:1], 1, {}, "shape 1 instead of a single number"),
        ("1200", 1200, {}, "str instead of a single number"),
        (["1", "2"], [1, 2], {}, "[0] → str instead of a single number"),
        (1200, "1200", {}, "int instead of text"),
        (12_000_001, 12_000_000, {}, "Got: 12000001"),
        (12_000_001.0, 12_000_000, {}, "Got: 12000001.0"),
        (math.factorial(25) + 1, math.factorial(25), {}, "expected value"),
        (0, np.nan, {}, "Expected: nan"),
        (np.float64(0.123456), 0.123459, {}, "Got: 0.123456"),
        ([1, np.nan], [1, 2], {}, "holds nan"),
        (np.ones((2, 1)), np.ones(2), {}, "shape 2 × 1 instead of shape 2"),
        ([3, 1, 2], [1, 2, 3], {}, "their order is not"),
        ([1, 0, 1, 0], [0, 1, 0, 1], {}, "[0] → 1 instead of 0"),
        (["b", "a"], ["a", "b"], {}, "their order is not"),
        ([1, 3, 3], [1, 1, 3], {"ordered": False}, "1 is missing"),
        ([(2, 1)], [(1, 2)], {"ordered": False}, "(1, 2) is missing"),
        ("b ", "b", {}, "Got: 'b '"),
        ("-1", "1", {"loose": True}, "expected value"),
        ("x" * 99 + "cat", "x" * 99 + "dog", {}, "[79:119] → 'xxxxxxxxxxxxxxxxxxxxcat'"),
        ({"a": {"b": np.int64(2)}}, {"a": {"b": 3}}, {}, "['a']['b'] → 2 instead of 3"),
        ({"a": 1, "c": 2}, {"a": 1}, {}, "'c' should not be there"),
        ({1, 2}, {1, 2, 3}, {}, "3 is missing"),
        ([1, 2], {1, 2}, {}, "list instead of set"),
        ("2024-01-02", datetime.date(2024, 1, 2), {}, "str instead of date"),
    ],
)
def test_the_first_difference(got, expected, terms, words):
    with pytest.raises(Mistake) as caught:
        expect(got, expected, **terms)
    assert words in str(caught.value)
    assert "np." not in str(caught.value)


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "b", None]), st.sampled_from([0.1, 2.0, np.nan]), st.integers(0, 2)),
        min_size=1,
        max_size=5,
    ),
    st.data(),
)
def test_rows_may_come_in_any_order_but_no_cell_may_change(rows, data):
    table = DataFrame(rows, columns=["text", "float", "int"])
    shuffled = DataFrame(data.draw(st.permutations(rows)), columns=table.columns)
    expect(shuffled, table)
    shuffled.loc[data.draw(st.integers(0, len(rows) - 1)), data.draw(st.sampled_from(["float", "int"]))] = 7
    with pytest.raises(Mistake):
        expect(shuffled, table)


def test_models_are_compared_by_what_they_learnt():
    from sklearn.linear_model import LinearRegression, Ridge
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.tree import DecisionTreeRegressor

    X, y = DataFrame({"x": [1.0, 2, 4]}), [2, 4, 9]
    right = LinearRegression().fit(X, y)
    expect(LinearRegression().fit(X.to_numpy(), y), right)
    expect(LinearRegression().fit(X, DataFrame(y)), right)
    steps = [("a", StandardScaler()), ("b", Ridge())]
    expect(Pipeline(steps).fit(X, y), make_pipeline(StandardScaler(), Ridge()).fit(X, y))
    for wrong, words in (
        (LinearRegression(), "not fitted"),
        (Ridge().fit(X, y), "Ridge instead of"),
        (LinearRegression().fit(X, [2, 4, 8]), ".coef_[0] → 2.0"),
    ):
        with pytest.raises(Mistake) as caught:
            expect(wrong, right)
        assert words in str(caught.value)
    tree = DecisionTreeRegressor().fit(X, y)
    with pytest.raises(TypeError, match="cannot be compared"):  # rather than pass every tree
        expect(tree, tree)
