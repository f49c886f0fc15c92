"""pandas' series, indexes and extension arrays.

Most are backed by numpy, by numpy with a mask, or by pyarrow, and are handed on to the adapter for
that. Any other extension array, such as a categorical, gathers its own values by `take`.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dabiao import _native
from dabiao._kinds.arrow import ARROW
from dabiao._kinds.base import Answerer, Kind
from dabiao._kinds.ndarrays import NUMPY, object_array, split_mask


class Pandas(Kind):
    """pandas' arrays. The answers keep the index and the name of the keys."""

    def column(self, array: Any) -> object:
        if _is_in_numpy(array):
            return NUMPY.column(self.to_numpy(array))
        in_arrow = self.to_arrow(array)
        return self.to_list(array) if in_arrow is None else in_arrow

    def snapshot(self, array: Any) -> Any:
        return import_module("pandas").Series(array, dtype=array.dtype, copy=True).reset_index(drop=True)

    def to_list(self, values: Any) -> list[Any]:
        if _is_in_numpy(values) and values.dtype != object:
            return NUMPY.to_list(self.to_numpy(values))
        return [None if is_null else item for item, is_null in zip(values.tolist(), values.isna(), strict=True)]

    def to_numpy(self, values: Any) -> NDArray[Any]:
        if isinstance(values.dtype, np.dtype):
            return np.asarray(values)
        dtype = getattr(values.dtype, "numpy_dtype", np.dtype(object))
        if dtype.kind not in "biuf":
            return object_array(self.to_list(values))
        return np.ma.MaskedArray(values.to_numpy(dtype, na_value=dtype.type(0)), np.asarray(values.isna()))

    def to_arrow(self, values: Any) -> Any | None:
        if _is_in_numpy(values) or not find_spec("pyarrow"):
            return None
        try:
            return import_module("pyarrow").array(getattr(values, "array", values))
        except (NotImplementedError, TypeError, ValueError):
            return None

    def convert_from(self, values: Any, origin: Kind) -> Any:
        if origin is self:
            return values
        if (in_arrow := origin.to_arrow(values)) is not None and find_spec("pyarrow"):
            array = _native.ArrowArray(in_arrow)
            # A time with a zone would pass through Python's objects, and lose its nanoseconds.
            if array.is_timestamp:
                return import_module("pyarrow").array(array).to_pandas()
        return import_module("pandas").Series(_with_nulls(origin.to_numpy(values)), copy=False)

    def append(self, values: Any, item: object) -> Any:
        pandas, dtype = import_module("pandas"), values.dtype
        if isinstance(dtype, pandas.CategoricalDtype) and item not in dtype.categories:
            values = values.cat.add_categories([item])
        return pandas.concat([values, pandas.Series([item], dtype=values.dtype)], ignore_index=True)

    def answerer(self, index: _native.KeyIndex, values: Any | None) -> Answerer:
        gather = self._gatherer(index, values)
        return lambda keys: self.wrap_like(gather(self.column(keys)), keys)

    def _gatherer(self, index: _native.KeyIndex, values: Any | None) -> Answerer:
        """A function from a column of keys to a bare array of answers, by what backs the values."""
        if values is None or _is_in_numpy(values):
            gather = NUMPY.gatherer(index, None if values is None else self.to_numpy(values))
            wrap = _with_nulls if values is None or isinstance(values.dtype, np.dtype) else _nullable
            return lambda column: wrap(gather(column))
        if isinstance(values.array, import_module("pandas").arrays.ArrowExtensionArray):
            gather, pyarrow = ARROW.answerer(index, self.to_arrow(values)), import_module("pyarrow")
            return lambda column: values.dtype.__from_arrow__(pyarrow.array(gather(column)))

        # Any other type copies its own items. With `allow_fill`, the row -1 gives its null.
        rows_of, row_of_miss = NUMPY.gatherer(index, None), index.rows if len(values) > index.rows else -1

        def take(column: object) -> Any:
            rows = np.ma.filled(rows_of(column).astype(np.int64), row_of_miss)
            return values.array.take(rows, allow_fill=True)

        return take

    def wrap_like(self, answers: Any, like: Any) -> Any:
        pandas = import_module("pandas")
        answers = answers.array if isinstance(answers, pandas.Series) else answers
        # pandas would look for strings and dates among objects, and make a NaN of each `None`.
        dtype = object if answers.dtype == object else None
        if isinstance(like, pandas.Series):
            index = like.index if len(like) == len(answers) else None
            return pandas.Series(answers, index=index, name=like.name, dtype=dtype, copy=False)
        if isinstance(like, pandas.Index):
            return pandas.Index(answers, name=like.name, dtype=dtype, copy=False, tupleize_cols=False)
        return pandas.array(answers, dtype=dtype, copy=False)


def _is_in_numpy(array: Any) -> bool:
    """Whether the array is backed by numpy, with or without a mask."""
    arrays = import_module("pandas").arrays
    nullable = (arrays.IntegerArray, arrays.FloatingArray, arrays.BooleanArray)
    return isinstance(array.dtype, np.dtype) or isinstance(getattr(array, "array", array), nullable)


def _with_nulls(array: NDArray[Any]) -> Any:
    """The array, with each masked item turned into the null that pandas has for its type."""
    data, mask = split_mask(array)
    if mask is None:
        return data
    if data.dtype.kind in "biu":
        return _nullable(array)
    if data.dtype.kind not in "fcmM":
        return np.where(mask, np.array(None), data.astype(object, copy=False))
    return np.where(mask, np.array("NaN" if data.dtype.kind in "fc" else "NaT").astype(data.dtype), data)


def _nullable(array: NDArray[Any]) -> Any:
    """A masked array of numbers or truths, as the nullable pandas array of the same type."""
    arrays = import_module("pandas").arrays
    of_kind = {"b": arrays.BooleanArray, "f": arrays.FloatingArray}.get(array.dtype.kind, arrays.IntegerArray)
    return of_kind(np.asarray(array), np.ma.getmaskarray(array))


PANDAS = Pandas()
