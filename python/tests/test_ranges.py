"""Ranges of numbers, of times and of addresses, against a scan of their rows."""

import ipaddress
import math
import random
from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from arrays import LAYOUTS, items_of
from dabiao import Lookup


def scan(firsts, lasts, query):
    """The reference lookup: the first row whose range holds the query, or `None`."""
    rows = (row for row, (first, last) in enumerate(zip(firsts, lasts, strict=True)) if first <= query <= last)
    return None if query is None else next(rows, None)


@pytest.mark.parametrize("seed", range(40))
def test_random_ranges_of_integers_and_floats(seed):
    """Python compares integers and floats exactly, and so must the lookup, overlaps included."""
    rng = random.Random(seed)
    centre, count = rng.choice([0, 2**53, -(2**62), 2**63 - 9000]), rng.choice([1, 5, 300])
    converters = [lambda whole: whole, lambda whole: whole + rng.choice([0.0, 0.5])]
    of_firsts, of_lasts = rng.choices(converters, k=2)
    starts = [centre + rng.randrange(-4 * count, 4 * count) for _ in range(count)]
    ranges = [sorted([of_firsts(start), of_lasts(start + rng.randrange(6))]) for start in starts]
    firsts, lasts = map(list, zip(*ranges, strict=True))
    lookup = Lookup(firsts, range(count), ends=lasts, duplicates="first")
    wholes = [start + rng.randrange(-2, 8) for start in rng.choices(starts, k=600)]
    for queries in (wholes, [whole + rng.choice([0.0, 0.25, 0.5]) for whole in wholes]):
        assert items_of(lookup(np.array(queries))) == [scan(firsts, lasts, query) for query in queries]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ranges_in_each_layout(layout):
    make = LAYOUTS[layout]
    lookup = Lookup(make([40, -5, 10], pa.int8()), ["c", "a", "b"], ends=make([300, 0, 10], pa.int32()))
    queries = make([-6, -5, 0, 1, 10, 300, 301, None], pa.int16())
    assert items_of(lookup(queries)) == [None, "a", "a", None, "b", "c", None, None]


def test_an_infinite_end():
    lookup = Lookup([-math.inf, 60], ["fail", "pass"], ends=[59.99, math.inf])
    assert lookup([-(2**63), 59, 59.995, 60, math.inf, math.nan]) == ["fail", "fail", None, "pass", "pass", None]
    assert lookup(np.array([2**64 - 1], np.uint64)).tolist() == ["pass"]
    with pytest.raises(ValueError, match="no type of 64 bits holds these integers"):
        lookup([10**30])


def test_dates_and_times_of_any_unit():
    firsts, lasts = [date(2024, 1, 1), date(2024, 2, 1)], [date(2024, 1, 31), date(9999, 12, 31)]
    times = [
        datetime(2023, 12, 31, 23),
        datetime(2024, 1, 15, 12),
        datetime(2024, 1, 31),
        datetime(2024, 1, 31, 1),
        datetime(2200, 1, 1),
        None,
    ]
    days = [time and time.date() for time in times]
    for make in (list, pa.array, pl.Series, lambda dates: np.array(dates, "M8[D]")):
        lookup = Lookup(make(firsts), ["January", "later"], ends=make(lasts))
        for queries in (
            times,
            np.array(times, "M8[ns]"),
            np.array(times, "M8[h]"),
            pl.Series(times),
            pd.Series(times),
            list(pd.Series(times)),
        ):
            assert items_of(lookup(queries)) == [None, "January", "January", None, "later", None]
        for queries in (days, np.array(days, "M8[D]"), pl.Series(days), pa.array(days, pa.date64())):
            assert items_of(lookup(queries)) == [None, "January", "January", "January", "later", None]
    noon = Lookup([np.datetime64("2024-01-01T12:00:00.000000001")], [1])
    queries = [date(2024, 1, 1), datetime(2024, 1, 1, 12), pd.Timestamp("2024-01-01 12:00:00.000000001")]
    assert noon(queries) == [None, None, 1]


def test_times_with_a_zone_are_instants_and_mix_with_no_others():
    noon = datetime(2024, 1, 1, 12, tzinfo=UTC)
    lookup = Lookup(pl.Series([noon]).dt.convert_time_zone("Asia/Shanghai"), [1])
    assert lookup([noon.astimezone(timezone(timedelta(hours=-5))), noon + timedelta(hours=8)]) == [1, None]
    assert items_of(lookup(pd.Series([noon]).dt.tz_convert("Europe/Oslo"))) == [1]
    with pytest.raises(TypeError, match="are times with a zone, but these are dates or times without a zone"):
        lookup([noon.replace(tzinfo=None)])
    with pytest.raises(TypeError, match="but these are numbers"):
        lookup([0])


@pytest.mark.parametrize("seed", range(8))
def test_the_longest_prefix_wins(seed):
    rng = random.Random(seed)
    bases = ["10.0.0.0", "255.255.0.0", "2001:db8::", "ffff:ffff:ffff:ffff:ffff:ffff:ffff:0"][: 2 + seed % 2 * 2]

    def address():
        return ipaddress.ip_address(rng.choice(bases)) + rng.randrange(1 << 16)

    blocks = list({ipaddress.ip_network(address()).supernet(rng.randrange(14)): None for _ in range(200)})
    queries = [address() for _ in range(600)]
    wanted = [
        max((one for one in blocks if query in one), key=lambda one: one.prefixlen, default=None) for query in queries
    ]
    for keys in (blocks, pl.Series(list(map(str, blocks)))):
        lookup = Lookup(keys, blocks)
        assert lookup(queries) == wanted
        assert items_of(lookup.rows(pl.Series(list(map(str, queries))))) == [
            one and blocks.index(one) for one in wanted
        ]


def test_an_address_is_the_same_key_however_it_is_given():
    by_text = Lookup(["10.0.0.0", "::1"], ["lab", "self"], ends=["10.0.0.255", "0::1"])
    queries = ["10.0.0.7", " 10.0.0.7", "::ffff:10.0.0.7", 0x0A000007, "0:0::1", 1, 2**32 + 0x0A000007, "-", "", None]
    assert by_text(queries) == ["lab"] * 4 + ["self"] + [None] * 5
    by_number = Lookup([0x0A000000, 2**32], ["lab", "wide"], ends=[0x0A0000FF, 2**40])
    assert by_number(["-", "10.0.0.7", "::1:0:0:5"]) == [None, "lab", None]
    assert items_of(by_number(pa.chunked_array([["-"], ["10.0.0.7"] * 2]).dictionary_encode())) == [None, "lab", "lab"]
    assert items_of(by_number(pa.chunked_array([["-"], ["10.0.0.7"]]))) == [None, "lab"]


def test_text_that_only_looks_like_addresses():
    assert Lookup(["1.2.3.4", "1.2.3.400", "new"], [1, 2, 3])(["1.2.3.400", "new"]) == [2, 3]
    assert Lookup(["10.0.0.0/8"], [1], key_type="text")(["10.0.0.0/8", "10.0.0.1"]) == [1, None]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Lookup([1, 5], "ab", ends=[2]), "values takes an array"),
        (lambda: Lookup([1, 5], [1, 2], ends=[2]), "there are 2 keys, but 1 ends"),
        (lambda: Lookup([1, 5], [1, 2], ends=[2, 4.5]), "row 1: the range is empty"),
        (lambda: Lookup([2**53 + 1], [1], ends=[2.0**53]), "row 0: the range is empty"),
        (lambda: Lookup([2.0**53 + 4], [1], ends=[2**53 + 3]), "row 0: the range is empty"),
        (lambda: Lookup([1, 5], [1, 2], ends=[2, None]), "row 1: one of the range's ends is missing"),
        (lambda: Lookup([1, 5], [1, 2], ends=[5, 9]), "rows 0 and 1 give one key different values"),
        (lambda: Lookup(["a"], [1], ends=["b"]), 'row 0: "a" is no address'),
        (lambda: Lookup(["10.0.0.9"], [1], ends=["10.0.0.1"]), "row 0: the range is empty"),
        (lambda: Lookup(["10.0.0.0/8", "other"], [1, 2]), 'row 1: the key "other" is no address.*key_type="text"'),
        (lambda: Lookup(["other", "10.0.0.0/8"], [1, 2]), 'row 0: the key "other" is no address'),
        (lambda: Lookup(["10.0.0.1/8"], [1]), "row 0: .* one address or its whole block"),
        (lambda: Lookup(["10.0.0.0/8"], [1])(["10.0.0.0/8"]), 'a query is a block.*key_type="text"'),
    ],
)
def test_a_refusal_says_where_and_why(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()
