"""Turns keys such as dates, addresses and numpy's scalars into plain ones.

The compiled half reads a list's integers, floats, strings and bytes by itself. It calls `plain_key`
for any other item, so that only this file has to know the types of other libraries.
"""

import operator
import sys
from datetime import UTC, date, datetime, timedelta
from ipaddress import IPv4Address, IPv4Interface, IPv4Network, IPv6Address, IPv6Interface, IPv6Network
from typing import Any

import numpy as np

# A time as the compiled half takes it: the ticks since 1970, numpy's name for their unit, and
# whether the time has a zone.
Time = tuple[int, str, bool]

ADDRESSES = (IPv4Address, IPv6Address, IPv4Network, IPv6Network)

_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)


def plain_key(key: Any) -> int | float | str | bytes | Time | None:
    """The key as a built-in value or as a `Time`, or `None` if it is some library's null."""
    pandas = sys.modules.get("pandas")
    if pandas and (key is pandas.NA or key is pandas.NaT):
        return None
    match key:
        case np.datetime64():
            return _numpy_time(key, is_zoned=False)
        case datetime() if pandas and isinstance(key, pandas.Timestamp):
            return _numpy_time(key.asm8, is_zoned=key.tzinfo is not None)
        case datetime() if key.utcoffset() is None:
            return (key - _EPOCH) // _MICROSECOND, "us", False
        case datetime():
            return (key - _EPOCH.replace(tzinfo=UTC)) // _MICROSECOND, "us", True
        case date():
            return (key - _EPOCH.date()).days, "D", False
        case IPv4Interface() | IPv6Interface():
            return str(key.ip)
        case _ if isinstance(key, ADDRESSES):
            return str(key)
        case np.bool_():
            return bool(key)
        case np.floating() if key.itemsize <= 8:
            return float(key)
        case bytearray():
            return bytes(key)
        case _ if key is np.ma.masked:
            return None
    try:
        return int(operator.index(key))
    except TypeError:
        kind = type(key).__name__
        raise TypeError(f"a {kind} is no key; give integers, floats, text, dates or addresses") from None


def in_arrow_units(times: Any) -> Any:
    """numpy's times, in a unit with no multiplier. Any unit above a second becomes seconds."""
    unit, step = np.datetime_data(times.dtype)
    if unit in ("ms", "us", "ns", "ps", "fs", "as"):
        return times if step == 1 else times.astype(f"M8[{unit}]")
    return times.astype("M8[s]", copy=False)


def _numpy_time(time: np.datetime64, *, is_zoned: bool) -> Time | None:
    """One of numpy's times as a `Time`, or `None` for NaT."""
    if np.isnat(time):
        return None
    time = in_arrow_units(time)
    return int(time.astype(np.int64)), np.datetime_data(time.dtype)[0], is_zoned
