"""Arrays that have Arrow's C interface: pyarrow's, polars', and those of any other library.

Their keys and values pass to the compiled half without a copy. The exception is a polars series of
a type that has no standard Arrow form. Such keys go as a list, and such values are gathered by
polars itself.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dabiao import _native
from dabiao._kinds.base import Answerer, Kind
from dabiao._kinds.ndarrays import NUMPY, object_array, scatter, split_mask


class AnyArrow(Kind):
    """Any library with Arrow's C interface. The answers are a `_native.ArrowArray`, which has it
    too.

    That class cannot make Python's objects of its items, so for that this adapter borrows pyarrow
    or polars, whichever is installed.
    """

    def column(self, array: Any) -> object:
        return array

    def snapshot(self, array: Any) -> Any:
        return _native.ArrowArray(array)

    def to_list(self, values: Any) -> list[Any]:
        helper = _installed_kind()
        return helper.to_list(helper.convert_from(values, self))

    def to_numpy(self, values: Any) -> NDArray[Any]:
        helper = _installed_kind()
        return helper.to_numpy(helper.convert_from(values, self))

    def to_arrow(self, values: Any) -> Any | None:
        return values

    def convert_from(self, values: Any, origin: Kind) -> Any:
        if (in_arrow := origin.to_arrow(values)) is not None:
            return in_arrow
        array = origin.to_numpy(values)
        if array.dtype.kind in "biufM":
            return _native.ArrowArray(NUMPY.column(array))
        items = origin.to_list(values)
        if all(item is None or isinstance(item, (str, bytes)) for item in items):
            return _native.ArrowArray(items)
        return _installed_kind().convert_from(values, origin)

    def append(self, values: Any, item: object) -> Any:
        helper = _installed_kind()
        return _native.ArrowArray(helper.append(helper.convert_from(values, self), item))

    def last(self, values: Any) -> object:
        helper = _installed_kind()
        return helper.last(helper.convert_from(values, ARROW))

    def answerer(self, index: _native.KeyIndex, values: Any | None) -> Answerer:
        gather = _native.ValueColumn(index, None if values is None else _native.ArrowArray(values)).for_arrow
        return lambda keys: self.wrap_like(gather(self.column(keys)), keys)


class Pyarrow(AnyArrow):
    """pyarrow's arrays and chunked arrays. They are immutable, so a snapshot needs no copy."""

    def snapshot(self, array: Any) -> Any:
        return array

    def to_list(self, values: Any) -> list[Any]:
        items: list[Any] = values.to_pylist()
        return items

    def to_numpy(self, values: Any) -> NDArray[Any]:
        types, dtype = import_module("pyarrow").types, values.type
        is_time = types.is_date(dtype) or types.is_duration(dtype) or (types.is_timestamp(dtype) and dtype.tz is None)
        if not (is_time or types.is_floating(dtype) or types.is_integer(dtype) or types.is_boolean(dtype)):
            return object_array(self.to_list(values))
        # With nulls among them, integers would come as floats and truths as objects.
        present = np.asarray(values.drop_null().to_numpy(zero_copy_only=False))
        return scatter(present, np.asarray(values.is_null().to_numpy(zero_copy_only=False)))

    def convert_from(self, values: Any, origin: Kind) -> Any:
        pyarrow = import_module("pyarrow")
        if (in_arrow := origin.to_arrow(values)) is not None:
            # The C interface of polars would give views of strings, which few of pyarrow's
            # functions take.
            return in_arrow.to_arrow() if origin is POLARS else pyarrow.array(_native.ArrowArray(in_arrow))
        data, mask = split_mask(origin.to_numpy(values))
        return pyarrow.array(data, mask=mask) if data.dtype.kind in "biufmM" else pyarrow.array(origin.to_list(values))

    def append(self, values: Any, item: object) -> Any:
        pyarrow = import_module("pyarrow")
        chunks = getattr(values, "chunks", [values])
        return pyarrow.chunked_array([*chunks, pyarrow.array([item], values.type)]).combine_chunks()

    def last(self, values: Any) -> object:
        return values[-1].as_py()

    def wrap_like(self, answers: Any, like: Any) -> Any:
        pyarrow = import_module("pyarrow")
        array = pyarrow.array(answers) if isinstance(answers, _native.ArrowArray) else answers
        return pyarrow.chunked_array([array]) if isinstance(like, pyarrow.ChunkedArray) else array


class Polars(AnyArrow):
    """polars' series."""

    def column(self, array: Any) -> object:
        return array if _has_arrow_type(array) else array.to_list()

    def snapshot(self, array: Any) -> Any:
        return array.clone()

    def to_list(self, values: Any) -> list[Any]:
        items: list[Any] = values.to_list()
        return items

    def to_numpy(self, values: Any) -> NDArray[Any]:
        polars, dtype = import_module("polars"), values.dtype
        is_time = dtype in (polars.Date, polars.Duration) or (dtype == polars.Datetime and dtype.time_zone is None)
        is_in_numpy = is_time or dtype.is_float() or dtype.is_integer() or dtype == polars.Boolean
        if not (_has_arrow_type(values) and is_in_numpy):
            return object_array(self.to_list(values))
        return scatter(values.drop_nulls().to_numpy(), values.is_null().to_numpy())

    def to_arrow(self, values: Any) -> Any | None:
        return values if _has_arrow_type(values) else None

    def convert_from(self, values: Any, origin: Kind) -> Any:
        polars = import_module("polars")
        if origin is self:
            return values
        if (in_arrow := origin.to_arrow(values)) is not None:
            return polars.Series(in_arrow)
        array = origin.to_numpy(values)
        if array.dtype.kind in "biuf":
            return polars.Series(_native.ArrowArray(NUMPY.column(array)))
        if array.dtype.kind in "mM":
            # polars has no unit between a day and a millisecond.
            has_polars_unit = array.dtype == "M8[D]" or np.datetime_data(array.dtype)[0] in ("us", "ns")
            times = array if has_polars_unit else array.astype(f"{array.dtype.kind}8[ms]")
            return polars.Series(np.ma.filled(times, times.dtype.type("NaT", np.datetime_data(times.dtype))))
        return polars.Series(origin.to_list(values))

    def append(self, values: Any, item: object) -> Any:
        last = import_module("polars").Series([item], dtype=values.dtype)
        return values.clone().append(last).rechunk()

    def last(self, values: Any) -> object:
        return values[-1:].to_list()[0]

    def answerer(self, index: _native.KeyIndex, values: Any | None) -> Answerer:
        if values is None or _has_arrow_type(values):
            return super().answerer(index, values)
        # The compiled half cannot read these values, so it finds only the rows, and polars gathers.
        rows_of, has_default = super().answerer(index, None), len(values) > index.rows

        def answer(keys: Any) -> Any:
            rows = rows_of(keys)
            return self.wrap_like(values.gather(rows.fill_null(index.rows) if has_default else rows), keys)

        return answer

    def wrap_like(self, answers: Any, like: Any) -> Any:
        return import_module("polars").Series(answers).alias(like.name)


def _has_arrow_type(series: Any) -> bool:
    """Whether a polars series can be exported as standard Arrow.

    polars exports objects as bare pointers, and its widest integers and nested nulls in forms of
    its own.
    """
    polars = import_module("polars")

    def is_standard(dtype: Any) -> bool:
        if isinstance(dtype, polars.Struct):
            return all(is_standard(field.dtype) for field in dtype.fields)
        if isinstance(dtype, (polars.List, polars.Array)):
            return is_standard(dtype.inner)
        return type(dtype).__name__ not in ("Object", "Int128", "UInt128", "Null")

    return bool(series.dtype == polars.Null) or is_standard(series.dtype)


def _installed_kind() -> AnyArrow:
    """The adapter of pyarrow if that is installed, or else that of polars."""
    for library, kind in (("pyarrow", PYARROW), ("polars", POLARS)):
        if find_spec(library):
            return kind
    raise TypeError("converting these values takes pyarrow or polars; install one, or give them as a list")


ARROW, PYARROW, POLARS = AnyArrow(), Pyarrow(), Polars()
