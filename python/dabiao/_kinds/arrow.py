"""Arrays that have Arrow's C interface: pyarrow's, polars', and those of any other library."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dabiao import _native
from dabiao._kinds.base import Answerer, Kind
from dabiao._kinds.ndarrays import NUMPY, objects, parts, spread


class AnyArrow(Kind):
    """The answers are our own object with that interface. Only pyarrow or polars can make Python's objects of one."""

    def column(self, array: Any) -> object:
        return array

    def snapshot(self, array: Any) -> Any:
        return _native.Array(array)

    def to_list(self, values: Any) -> list[Any]:
        known = _installed()
        return known.to_list(known.adopt(values, self))

    def to_numpy(self, values: Any) -> NDArray[Any]:
        known = _installed()
        return known.to_numpy(known.adopt(values, self))

    def to_arrow(self, values: Any) -> Any | None:
        return values

    def adopt(self, values: Any, origin: Kind) -> Any:
        if (own := origin.to_arrow(values)) is not None:
            return own
        array = origin.to_numpy(values)
        if array.dtype.kind in "biufM":
            return _native.Array(NUMPY.column(array))
        items = origin.to_list(values)
        if all(item is None or isinstance(item, (str, bytes)) for item in items):
            return _native.Array(items)
        return _installed().adopt(values, origin)

    def append(self, values: Any, item: object) -> Any:
        known = _installed()
        return _native.Array(known.append(known.adopt(values, self), item))

    def last(self, values: Any) -> object:
        known = _installed()
        return known.last(known.adopt(values, ARROW))

    def answerer(self, index: _native.Index, values: Any | None) -> Answerer:
        gather = _native.Values(index, None if values is None else _native.Array(values)).for_arrow
        return lambda keys: self.dress(gather(self.column(keys)), keys)


class Pyarrow(AnyArrow):
    def snapshot(self, array: Any) -> Any:
        return array

    def to_list(self, values: Any) -> list[Any]:
        items: list[Any] = values.to_pylist()
        return items

    def to_numpy(self, values: Any) -> NDArray[Any]:
        types, own = import_module("pyarrow").types, values.type
        is_time = types.is_date(own) or types.is_duration(own) or (types.is_timestamp(own) and own.tz is None)
        if not (is_time or types.is_floating(own) or types.is_integer(own) or types.is_boolean(own)):
            return objects(self.to_list(values))
        # With nulls among them, integers would come as floats and truths as objects.
        present = np.asarray(values.drop_null().to_numpy(zero_copy_only=False))
        return spread(present, np.asarray(values.is_null().to_numpy(zero_copy_only=False)))

    def adopt(self, values: Any, origin: Kind) -> Any:
        pyarrow = import_module("pyarrow")
        if (own := origin.to_arrow(values)) is not None:
            # The C interface of polars would give views of strings, which few of pyarrow's functions take.
            return own.to_arrow() if origin is POLARS else pyarrow.array(_native.Array(own))
        data, mask = parts(origin.to_numpy(values))
        return pyarrow.array(data, mask=mask) if data.dtype.kind in "biufmM" else pyarrow.array(origin.to_list(values))

    def append(self, values: Any, item: object) -> Any:
        pyarrow = import_module("pyarrow")
        chunks = getattr(values, "chunks", [values])
        return pyarrow.chunked_array([*chunks, pyarrow.array([item], values.type)]).combine_chunks()

    def last(self, values: Any) -> object:
        return values[-1].as_py()

    def dress(self, answers: Any, like: Any) -> Any:
        pyarrow = import_module("pyarrow")
        array = pyarrow.array(answers) if isinstance(answers, _native.Array) else answers
        return pyarrow.chunked_array([array]) if isinstance(like, pyarrow.ChunkedArray) else array


class Polars(AnyArrow):
    def column(self, array: Any) -> object:
        return array if _has_arrow_type(array) else array.to_list()

    def snapshot(self, array: Any) -> Any:
        return array.clone()

    def to_list(self, values: Any) -> list[Any]:
        items: list[Any] = values.to_list()
        return items

    def to_numpy(self, values: Any) -> NDArray[Any]:
        polars, own = import_module("polars"), values.dtype
        is_time = own in (polars.Date, polars.Duration) or (own == polars.Datetime and own.time_zone is None)
        if not (_has_arrow_type(values) and (is_time or own.is_float() or own.is_integer() or own == polars.Boolean)):
            return objects(self.to_list(values))
        return spread(values.drop_nulls().to_numpy(), values.is_null().to_numpy())

    def to_arrow(self, values: Any) -> Any | None:
        return values if _has_arrow_type(values) else None

    def adopt(self, values: Any, origin: Kind) -> Any:
        polars = import_module("polars")
        if origin is self:
            return values
        if (own := origin.to_arrow(values)) is not None:
            return polars.Series(own)
        array = origin.to_numpy(values)
        if array.dtype.kind in "biuf":
            return polars.Series(_native.Array(NUMPY.column(array)))
        if array.dtype.kind in "mM":
            # polars has no unit between a day and a millisecond.
            is_own = array.dtype == "M8[D]" or np.datetime_data(array.dtype)[0] in ("us", "ns")
            times = array if is_own else array.astype(f"{array.dtype.kind}8[ms]")
            return polars.Series(np.ma.filled(times, times.dtype.type("NaT", np.datetime_data(times.dtype))))
        return polars.Series(origin.to_list(values))

    def append(self, values: Any, item: object) -> Any:
        last = import_module("polars").Series([item], dtype=values.dtype)
        return values.clone().append(last).rechunk()

    def last(self, values: Any) -> object:
        return values[-1:].to_list()[0]

    def answerer(self, index: _native.Index, values: Any | None) -> Answerer:
        if values is None or _has_arrow_type(values):
            return super().answerer(index, values)
        rows_of, has_default = super().answerer(index, None), len(values) > index.rows

        def answer(keys: Any) -> Any:
            rows = rows_of(keys)
            return self.dress(values.gather(rows.fill_null(index.rows) if has_default else rows), keys)

        return answer

    def dress(self, answers: Any, like: Any) -> Any:
        return import_module("polars").Series(answers).alias(like.name)


def _has_arrow_type(series: Any) -> bool:
    """polars exports objects as bare pointers, and its widest integers and nested nulls in forms of its own."""
    polars = import_module("polars")

    def is_standard(dtype: Any) -> bool:
        if isinstance(dtype, polars.Struct):
            return all(is_standard(field.dtype) for field in dtype.fields)
        if isinstance(dtype, (polars.List, polars.Array)):
            return is_standard(dtype.inner)
        return type(dtype).__name__ not in ("Object", "Int128", "UInt128", "Null")

    return bool(series.dtype == polars.Null) or is_standard(series.dtype)


def _installed() -> AnyArrow:
    for library, kind in (("pyarrow", PYARROW), ("polars", POLARS)):
        if find_spec(library):
            return kind
    raise TypeError("converting these values takes pyarrow or polars; install one, or give them as a list")


ARROW, PYARROW, POLARS = AnyArrow(), Pyarrow(), Polars()
