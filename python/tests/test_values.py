"""Values of any type come back as they were given."""

import random
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import nanoarrow
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from arrays import items_of
from dabiao import Lookup

CALLERS = {"list": list, "numpy": np.array, "pyarrow": pa.array, "polars": pl.Series, "pandas": pd.Series}
CALLERS["nanoarrow"] = lambda keys: nanoarrow.Array(keys, nanoarrow.int64())

# Too long to lie within a string view (12 bytes), or to be copied as one block (32 bytes).
LONG = "a text that is longer than a view, and than a block"

# Types that every library has, each with two values.
COMMON = [
    (pa.bool_(), [True, False]),
    (pa.int8(), [-128, 5]),
    (pa.uint64(), [2**64 - 1, 2**53 + 1]),
    (pa.float32(), [0.5, -3.0]),
    (pa.string(), ["é", LONG]),
    (pa.large_binary(), [b"\xff", b""]),
    (pa.timestamp("us"), [datetime(2024, 1, 1, 12), datetime(1, 1, 1)]),
    (pa.timestamp("us", "UTC"), [datetime(2024, 1, 1, tzinfo=UTC), datetime(1969, 1, 1, tzinfo=UTC)]),
    (pa.duration("ms"), [timedelta(1), timedelta(-2)]),
    (pa.time64("ns"), [time(1, 2), time(23)]),
    (pa.decimal128(20, 2), [Decimal("1.50"), Decimal("-7.00")]),
    (pa.list_(pa.int64()), [[1, None], []]),
    (pa.struct({"a": pa.int64(), "b": pa.string()}), [{"a": 1, "b": None}, {"a": 2, "b": "x"}]),
    (pa.dictionary(pa.int8(), pa.string(), ordered=True), ["low", "high"]),
]
# Types that are tested only with pyarrow.
RARE = [
    (pa.null(), [None, None]),
    (pa.float16(), [0.5, 2.0]),
    (pa.date32(), [date(2024, 1, 1), date(1, 1, 1)]),
    (pa.string_view(), ["short", LONG]),
    (pa.binary(3), [b"abc", b"def"]),
    (pa.decimal256(50, 1), [Decimal("1.5"), Decimal("2.5")]),
    (pa.list_(pa.int8(), 2), [[1, 2], [3, None]]),
    (pa.large_list(pa.string()), [["a"], [LONG, None]]),
    (pa.list_view(pa.int8()), [[1], [2, 3]]),
    (pa.map_(pa.string(), pa.int8()), [[("a", 1)], []]),
    (pa.month_day_nano_interval(), [pa.MonthDayNano([1, 2, 3]), pa.MonthDayNano([0, 0, -1])]),
    (pa.run_end_encoded(pa.int32(), pa.string()), ["a", "b"]),
    (pa.json_(), ["{}", "[1]"]),
]


@pytest.mark.parametrize(("dtype", "items"), COMMON + RARE, ids=lambda case: str(case)[:20])
def test_any_arrow_type_keeps_its_type(dtype, items):
    whole = pa.array([items[1], *items, None], dtype)
    for values in (whole[1:], pa.chunked_array([whole[1:2], whole[2:]])):
        for default in (None, items[1]):
            answers = Lookup([5, 6, 7], values, default=default)(pa.array([6, 9, 5, 7]))
            assert (answers.type, items_of(answers)) == (dtype, [items[1], default, items[0], None])
    assert items_of(Lookup([], whole[:0])(pa.array([1]))) == [None]


def nested_type(rng, depth):
    """A random type of this depth, and a function that draws one of its values or `None`."""
    kinds = [
        (pa.int32(), lambda: rng.randrange(99)),
        (pa.string(), lambda: "x" * rng.randrange(20)),
        (pa.null(), lambda: None),
    ]
    if depth:
        (one, of_one), (other, of_other) = nested_type(rng, depth - 1), nested_type(rng, rng.randrange(depth))
        kinds = [
            (pa.list_(one), lambda: [of_one() for _ in range(rng.randrange(3))]),
            (pa.list_(one, 2), lambda: [of_one(), of_one()]),
            (pa.struct({"a": one, "b": other}), lambda: {"a": of_one(), "b": of_other()}),
        ]
    dtype, draw = rng.choice(kinds)
    return dtype, lambda: None if rng.random() < 0.15 else draw()


@pytest.mark.parametrize("make", [pa.array, pl.Series])
def test_slices_of_random_nested_values(make):
    rng = random.Random(1)
    for _ in range(300):
        dtype, draw = nested_type(rng, 3)
        values = make(pa.array([draw() for _ in range(20)], dtype))[rng.randrange(5) :][:6]
        items = items_of(values)
        assert items_of(Lookup(range(6), values)(make([5, 9, 0, 2]))) == [items[5], None, items[0], items[2]], dtype


@pytest.mark.parametrize("mode", ["sparse", "dense"])
def test_a_union(mode):
    kinds, children = pa.array([0, 1], pa.int8()), [pa.array([1, 2]), pa.array(["a", "b"])]
    offsets = [pa.array([0, 1], pa.int32())] * (mode == "dense")
    values = getattr(pa.UnionArray, f"from_{mode}")(kinds, *offsets, children)
    assert items_of(Lookup([5, 6], values)(pa.array([6, 9, 5]))) == ["b", None, 1]
    assert items_of(Lookup([6], values[1:])(pa.array([6, 9]))) == ["b", None]


@pytest.mark.parametrize("caller", CALLERS)
@pytest.mark.parametrize(("dtype", "items"), COMMON, ids=lambda case: str(case)[:20])
def test_values_of_each_kind_for_callers_of_each_kind(dtype, items, caller):
    arrow = pa.array([*items, None], dtype)
    pandas = pd.Series(pd.arrays.ArrowExtensionArray(arrow))
    for values in (arrow, pl.Series(arrow), pandas, nanoarrow.Array(arrow), [*items, None]):
        for default in (None, items[0]):
            answers = Lookup([5, 6, 7], values, default=default)(CALLERS[caller]([6, 9, 5, 7]))
            assert items_of(answers) == [items[1], default, items[0], None], type(values)


@pytest.mark.parametrize("caller", CALLERS)
@pytest.mark.parametrize(
    "values",
    [
        np.array([1.5, 2.5], ">f8"),
        np.array([True, False]),
        np.array(["a", "bc"]),
        np.array(["a", LONG]),
        np.array(["a", LONG], np.dtypes.StringDType()),
        np.array(["2024-01-01T01", "1900-01-01"], "M8[s]"),
        np.array([1, -2], "m8[s]"),
        pd.Series(["a", "b"], dtype="category"),
        pd.Series(["a", "b"], dtype="string[python]"),
        pd.Series([1.5, 2.5], dtype="Float64"),
        pd.Series([datetime(2024, 1, 1, tzinfo=UTC), datetime(2025, 1, 1, tzinfo=UTC)]),
        pl.Series(["a", "b"], dtype=pl.Enum(["b", "a"])),
        [1, 2.5],
    ],
    ids=lambda values: str(getattr(values, "dtype", "list")),
)
def test_the_types_that_one_library_has(values, caller):
    one, other = items_of(values)
    for default in (None, one):
        assert items_of(Lookup([5, 6], values, default=default)(CALLERS[caller]([6, 9, 5]))) == [other, default, one]


def test_a_caller_of_the_values_own_kind_gets_their_own_type():
    for values, make in [
        (pl.Series(["a", "b"], dtype=pl.Enum(["b", "a"])), pl.Series),
        (pl.Series(["a", "b"], dtype=pl.Categorical), pl.Series),
        (pl.Series([1, 2**100], dtype=pl.Int128), pl.Series),
        (pl.Series([object(), object()]), pl.Series),
        (pd.Series(["a", "b"], dtype=pd.CategoricalDtype(["b", "a"], ordered=True)), pd.Series),
        (pd.Series(["a", "b"]), pd.Series),
        (pd.Series([1.5, 2.5]), pd.Series),
        (pd.Series(pd.period_range("2024-01", periods=2, freq="M")), pd.Series),
        (np.array([(1, 2.5), (3, 4.5)], "i1,f4"), np.array),
        (np.array([1j, 2]), np.array),
        (np.array([1, 2], "M8[ns]"), np.array),
    ]:
        answers = Lookup([5, 6], values)(make([6, 5, 9]))
        assert (answers.dtype, items_of(answers)[:2]) == (values.dtype, items_of(values)[::-1])


def test_a_time_with_a_zone_keeps_its_nanoseconds_for_pandas():
    values = pl.Series([1]).cast(pl.Datetime("ns", "UTC"))
    assert items_of(Lookup([5], values)(pd.Series([5, 6]))) == [pd.Timestamp(1, tz="UTC"), None]


def test_a_list_may_hold_any_objects():
    values = [object(), [1, 2], -1, 2**63, np.arange(3)]
    for answers in (Lookup(range(5), values)(range(5)), Lookup(range(5), values)(np.arange(5))):
        assert all(answer is value for answer, value in zip(answers, values, strict=True))
    assert Lookup([1, 2], [-1, 2**63])(np.array([2, 1])).tolist() == [2**63, -1]


@pytest.mark.parametrize("caller", CALLERS)
@pytest.mark.parametrize(
    ("values", "default"),
    [
        (np.array([7], np.uint8), -1),
        (np.array([7], np.uint8), 0.5),
        (np.array([7], np.float32), 1e300),
        (np.array(["ab"]), "longer"),
        (pa.array([7], pa.uint8()), 256),
        (pl.Series([7], dtype=pl.Int8), 0.5),
        (pl.Series(["a"], dtype=pl.Enum(["a"])), "other"),
        (pd.Series(["a"], dtype="category"), "other"),
        (pd.Series([7], dtype="UInt8"), -1),
    ],
)
def test_a_default_that_the_type_cannot_hold_is_not_changed(values, default, caller):
    assert items_of(Lookup([1], values, default=default)(CALLERS[caller]([1, 2]))) == [items_of(values)[0], default]


def test_texts_past_two_gigabytes_get_large_offsets():
    answers = Lookup([1], pa.array(["x" * 2**20]))(pa.array([1] * 2049))
    assert (answers.type, len(answers[2048].as_py())) == (pa.large_string(), 2**20)
