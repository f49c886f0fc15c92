"""The keys that the compiled half does not know by their type, turned into some that it does."""

import operator
import sys
from datetime import UTC, date, datetime, timedelta
from ipaddress import IPv4Address, IPv4Interface, IPv4Network, IPv6Address, IPv6Interface, IPv6Network
from typing import Any

import numpy as np

# So many ticks since 1970, numpy's word for their unit, and whether the time has a zone.
Time = tuple[int, str, bool]

ADDRESSES = (IPv4Address, IPv6Address, IPv4Network, IPv6Network)

_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)


def plain_key(key: Any) -> int | float | str | bytes | Time | None:
    """The compiled half calls this for each such item of a list."""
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
    """numpy's times, in seconds if their unit is one that Arrow lacks."""
    unit, step = np.datetime_data(times.dtype)
    if unit in ("ms", "us", "ns", "ps", "fs", "as"):
        return times if step == 1 else times.astype(f"M8[{unit}]")
    return times.astype("M8[s]", copy=False)


def _numpy_time(time: np.datetime64, *, is_zoned: bool) -> Time | None:
    if np.isnat(time):
        return None
    time = in_arrow_units(time)
    return int(time.astype(np.int64)), np.datetime_data(time.dtype)[0], is_zoned
