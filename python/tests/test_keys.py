"""A `Lookup` of single keys answers as a dict does."""

import copy
import pickle
import random
import uuid
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from arrays import LAYOUTS, items_of
from dabiao import Lookup

INTEGERS = [pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.uint8(), pa.uint16(), pa.uint32(), pa.uint64()]


def span_of(dtype):
    limits = np.iinfo(dtype.to_pandas_dtype())
    return int(limits.min), int(limits.max)


def integers(rng, dtype, count):
    """Up to `count` different keys of this type: a consecutive run, or else scattered ones."""
    least, most = span_of(dtype)
    if rng.random() < 0.3:
        first = rng.choice([least, 0, max(least, most - count + 1)])
        return list(range(first, min(first + count, most + 1)))
    return list(
        dict.fromkeys(rng.choice([least, most, *(rng.randint(least, most) for _ in range(9))]) for _ in range(count))
    )


def near_integers(rng, keys, dtype):
    """Queries on and near the keys. Some share a key's low bits, and would find it if truncated."""
    least, most = span_of(dtype)
    near = [
        key + step for key in keys for step in (0, 0, 1, *(sign << bits for sign in (1, -1) for bits in (8, 32, 64)))
    ]
    return [least, most, *(key for key in near if least <= key <= most)]


def texts(rng, count):
    """Up to `count` different keys, with lengths on each side of 12, 16 and 32 bytes."""
    lengths = [0, 1, 3, 11, 12, 13, 15, 16, 17, 31, 32, 33, 70]
    return list(dict.fromkeys("".join(rng.choices('aaab"é\0', k=rng.choice(lengths))) for _ in range(count)))


def near_texts(rng, keys):
    """Queries that are keys, or differ from one by a single character."""

    def changed(key):
        at = rng.randrange(len(key) + 1)
        return key[:at] + "b" + key[at + 1 :]

    return ["", *(near for key in keys for near in (key, key, key + "\0", key[:-1], changed(key)))]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_random_table_answers_as_a_dict_does(layout, seed):
    rng = random.Random(f"{layout} {seed}")
    count = rng.choice([1, 2, 40, 700])
    if seed % 3:
        key_type, query_type = rng.choice(INTEGERS), rng.choice(INTEGERS)
        keys = integers(rng, key_type, count)
        candidates = near_integers(rng, keys, query_type)
    else:
        key_type, query_type = rng.choices([pa.string(), pa.large_string()], k=2)
        keys = texts(rng, count)
        candidates = near_texts(rng, keys)
    value_type, pool = rng.choice([(pa.int16(), [-3, 0, 7, 300]), (pa.string(), ["", "a", "long" * 9])])
    values = rng.choices(pool + [None] * rng.randrange(2), k=len(keys))
    default = rng.choice([None, pool[-1]])
    queries = rng.choices(candidates + [None] * rng.choice([0, len(candidates) // 4]), k=rng.choice([0, 1, 70, 1500]))

    of_keys, of_values = rng.choices(list(LAYOUTS.values()), k=2)
    lookup = Lookup(of_keys(keys, key_type), of_values(values, value_type), default=default)
    asked = LAYOUTS[layout](queries, query_type)
    table, rows = dict(zip(keys, values, strict=True)), {key: row for row, key in enumerate(keys)}
    assert items_of(lookup(asked)) == [table.get(query, default) for query in queries]
    assert items_of(lookup.rows(asked)) == [rows.get(query) for query in queries]


@pytest.mark.parametrize("layout", ["numpy", "pyarrow chunked", "polars sliced", "pyarrow dictionary", "list"])
@pytest.mark.parametrize("spell", [int, lambda key: str(uuid.UUID(int=key))], ids=["integers", "texts"])
def test_a_table_and_queries_that_are_long_enough_for_threads(layout, spell):
    rng = random.Random(1)
    keys = [spell(key) for key in rng.sample(range(1 << 40), 160_000)]
    table = {key: f"v{row}" for row, key in enumerate(keys[:140_000])}
    queries = rng.choices([*keys, *[None] * 9000], k=150_001)
    answers = Lookup(list(table), list(table.values()))(LAYOUTS[layout](queries, pa.array(keys[:1]).type))
    assert items_of(answers) == list(map(table.get, queries))


@pytest.mark.parametrize(
    "queries",
    [
        np.array(["é", "long enough to pass a view", "", "no"]),
        np.array(["é", "long enough to pass a view", "", "no"], ">U30"),
        np.array(["é".encode(), b"long enough to pass a view", b"", b"no"]),
        np.array(["é", "long enough to pass a view", "", None], np.dtypes.StringDType(na_object=None)),
        pa.array(["é", "long enough to pass a view", "", None], pa.string_view()),
        pa.array(["é".encode(), b"long enough to pass a view", b"", None], pa.large_binary()),
        pl.Series(["é", "long enough to pass a view", "", None], dtype=pl.Categorical),
        pd.Series(["é", "long enough to pass a view", "", None], dtype="category"),
        pd.Series(["é", "long enough to pass a view", "", float("nan")], dtype=object),
        pd.Index(["é", "long enough to pass a view", "", None]),
        [np.str_("é"), "long enough to pass a view", b"", pd.NA],
        iter(["é", "long enough to pass a view", "", None]),
    ],
)
def test_each_form_of_text(queries):
    assert items_of(Lookup(["", "long enough to pass a view", "é"], [3, 2, 1])(queries)) == [1, 2, 3, None]


def test_bytes_of_a_fixed_size():
    keys = pa.array([b"0123456789abcdef", b"0123456789abcdeg", None], pa.binary(16))
    assert Lookup(keys[:2], [1, 2])(keys[1:]).to_pylist() == [2, None]


def test_no_key_is_narrowed_into_another():
    lookup = Lookup(np.array([7, 255], np.uint8), ["seven", "top"])
    queries = [7, 263, -1, 2**64 + 7, 10**60, 7.0, 7.5, float("nan"), np.int8(-1), np.float32(255)]
    assert lookup(queries) == ["seven", None, None, None, None, "seven", None, None, None, "top"]
    odd = Lookup([2**53 + 1, 2**63], [1, 2])
    assert odd([2.0**53, 2**53 + 1, 2.0**63, -(2**63)]) == [None, 1, 2, None]
    assert Lookup([2.0**53, 0.5, -0.0], [1, 2, 3])([2**53 + 1, 2**53, 0, 1]) == [None, 1, 3, None]
    assert Lookup([0.1], [1])(np.array([0.1], np.float32)).mask.all()
    assert Lookup([0, 1], ["no", "yes"])(np.array([True, False])).tolist() == ["yes", "no"]
    assert Lookup([7], [1])(pl.Series([7, 2**100], dtype=pl.Int128)).to_list() == [1, None]


def test_answers_come_in_the_callers_kind():
    lookup = Lookup([1, 2], np.array([10, 20], np.int16))
    grid = lookup(np.array([[1, 3], [2, 1]]).T)
    assert (grid.dtype, grid.tolist()) == (np.int16, [[10, 20], [None, 10]])
    assert (lookup(1), lookup(np.int64(2)), lookup(3), lookup(None)) == (10, 20, None, None)
    assert lookup(range(1, 3)) == [10, 20]
    assert lookup(pa.array([2])).equals(pa.array([20], pa.int16()))
    assert lookup(pa.chunked_array([[2], [3]])).equals(pa.chunked_array([[20, None]], pa.int16()))
    assert lookup(pl.Series("id", [2, 3])).equals(
        pl.Series("id", [20, None], pl.Int16), check_dtypes=True, check_names=True
    )
    series = pd.Series([2, 3], index=["a", "b"], name="id")
    pd.testing.assert_series_equal(lookup(series), pd.Series([20, None], series.index, "Int16", "id"))
    pd.testing.assert_index_equal(lookup(pd.Index([2])), pd.Index([20], dtype="Int16"))
    assert type(Lookup([1], [10], default=0)(np.array([1, 2]))) is np.ndarray


def test_a_masked_answer_behaves_as_any_masked_array():
    answers = Lookup([1, 2], [1.5, 2.5])(np.array([1, 3, 2]))
    assert (answers.sum(), answers.filled(-1).tolist(), (answers + 1).tolist()) == (4, [1.5, -1, 2.5], [2.5, None, 3.5])
    answers[1], answers[0] = 9, np.ma.masked
    assert pickle.loads(pickle.dumps(answers)).tolist() == [None, 9, 2.5]


def test_a_polars_expression():
    frame = pl.LazyFrame({"id": [2, 3]})
    lookup = Lookup([1, 2], ["one", "two"])
    named = frame.select(name=lookup(pl.col("id")), row=lookup.rows(pl.col("id"))).collect()
    assert named.to_dict(as_series=False) == {"name": ["two", None], "row": [1, None]}


def test_answers_keep_their_memory_while_later_ones_reuse_what_is_dropped():
    lookup, keys = Lookup([0, 1], [5, 6]), np.zeros(100_000, int)
    kept = [lookup(keys), lookup(pa.array(keys))]
    for _ in range(3):
        assert lookup(keys + 2).mask.all()
        assert lookup(pa.array(keys + 1)).null_count == 0
    assert all(items_of(answers) == [5] * len(keys) for answers in kept)


def test_changing_the_arrays_later_changes_no_answer():
    keys, values = np.array([1, 5]), pd.Series([10, 50])
    lookup = Lookup(keys, values)
    keys[:], values[:] = 0, 0
    assert (lookup([5]), lookup([5.0])) == ([50], [50])


def test_it_can_be_pickled_and_shared_among_threads():
    lookup = Lookup(pl.Series([1, 5]), ["a", "b"], ends=[2, 9], default="z")
    assert pickle.loads(pickle.dumps(lookup))([7, 3]) == copy.deepcopy(lookup)([7, 3]) == ["b", "z"]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda key: lookup(np.full(9000, key / 2))[-1], range(10, 19))) == {"b"}


def test_rows_may_share_a_key_only_with_one_value():
    nan = float("nan")
    for values in ([nan, 2, nan], np.array([nan, 2, nan]), pl.Series([[1], [2], [1]]), pa.array([None, "b", None])):
        assert Lookup([1, 2, 1], values).rows([1]) == [0]
    for values in (
        [1, 2, 3],
        np.arange(3),
        pl.Series([[1], [2], [1, 1]]),
        pd.Series(["a", "b", None]),
        pa.array([nan, 2, None]),
        np.array(["a", "b", "c"]),
    ):
        with pytest.raises(ValueError, match="rows 0 and 2 give one key different values"):
            Lookup([1, 2, 1], values)
    assert Lookup(["a", "a"], [1, 2], duplicates="first")("a") == 1
    assert Lookup(["a", "a"], [1, 2], duplicates="last")("a") == 2


@pytest.mark.parametrize("keys", [[None, 5, 6], np.array([np.nan, 5, 6]), pl.Series([None, "5", "6"])])
def test_a_row_without_a_key_is_left_out_with_a_warning(keys):
    with pytest.warns(UserWarning, match="row 0: its key is missing") as caught:
        lookup = Lookup(keys, ["a", "b", "c"])
    assert caught[0].filename == __file__
    assert (items_of(lookup(keys)), items_of(lookup.rows(keys))) == ([None, "b", "c"], [None, 1, 2])


def test_an_empty_table_and_queries_that_have_no_type():
    for layout in LAYOUTS.values():
        assert items_of(Lookup([], [])(layout([1, None], pa.int8()))) == [None, None]
        assert items_of(Lookup([], [], default="x")(layout([1], pa.int8()))) == ["x"]
    for blank in (np.array([np.nan]), pa.nulls(1), pl.Series([None]), pd.Series([None])):
        assert items_of(Lookup(["a"], [1])(blank)) == [None]


def failing_stream():
    """An Arrow stream whose producer fails after its first batch."""

    def batches():
        yield pa.record_batch({"a": [1]})
        raise OSError("no disk")

    return pa.RecordBatchReader.from_batches(pa.schema({"a": pa.int64()}), batches())


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Lookup([1, 2], [1]), ValueError, "there are 2 keys, but 1 values"),
        (lambda: Lookup([1, "a"], [1, 2]), TypeError, "the table's keys mix numbers and text"),
        (lambda: Lookup([-1, 2**63], [1, 2]), ValueError, "row 1: no 64-bit type"),
        (lambda: Lookup([(1, 2)], [1]), TypeError, "a tuple is no key"),
        (lambda: Lookup(5, [1]), TypeError, "keys takes an array or a list"),
        (lambda: Lookup([1], {1: 2}), TypeError, "values takes an array or a list"),
        (lambda: Lookup(np.zeros((2, 2)), [1, 2]), ValueError, r"has the shape \(2, 2\)"),
        (lambda: Lookup(range(10**12), [1]), ValueError, "limit of 16777216"),
        (lambda: Lookup([1], [1], duplicates="any"), ValueError, "duplicates is 'any'"),
        (lambda: Lookup([1], [1], key_type="text"), TypeError, "but the keys are numbers"),
        (lambda: Lookup([1], [1])(["1"]), TypeError, "the table's keys are numbers, but these are text"),
        (lambda: Lookup(["1"], [1])(np.array([1])), TypeError, "the table's keys are text, but these are numbers"),
        (lambda: Lookup([1], [1])(failing_stream()), ValueError, "cannot export it to Arrow: .*no disk"),
        (lambda: Lookup([1], [1])(np.array([1j])), TypeError, "complex128 holds no keys"),
        (lambda: Lookup([1], [1])(pl.DataFrame({"a": [1]})), TypeError, "Struct.* holds no keys"),
        (lambda: Lookup([1], [1])(pa.nulls(0).from_buffers(pa.null(), 2**50, [None])), MemoryError, "no room"),
    ],
)
def test_a_refusal_says_why(make, error, message):
    with pytest.raises(error, match=message):
        make()
