"""numpy's arrays, in which a null is a masked item.

The compiled half gathers values of 1, 2, 4 or 8 bytes as plain bits, whatever they mean. For any
others it finds only the rows, and numpy's `take` copies the values. The other adapters use this
module's helpers for masks too.
"""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from dabiao import _native
from dabiao._keys import in_arrow_units
from dabiao._kinds.base import Answerer, Kind

# The types of keys that the compiled half takes as they are: integers, `float32` and `float64`.
_PLAIN_DTYPES = frozenset(np.dtype(code) for code in "bBhHiIlLqQfd")

# The type of a row's number.
_ROW_DTYPE = np.dtype(np.uint32)


class Ndarrays(Kind):
    """numpy's arrays, and anything else with `__array__`. The answers have the keys' shape."""

    def column(self, array: Any) -> object:
        if type(array) is np.ndarray and array.dtype in _PLAIN_DTYPES:
            return array, None
        data, mask = split_mask(array)
        if data.dtype.kind in "OT":
            return with_mask(data.astype(object, copy=False), mask).ravel().tolist()
        if not data.dtype.isnative:
            data = data.astype(data.dtype.newbyteorder("="))
        if data.dtype.kind == "M":
            return in_arrow_units(data), np.asarray(np.isnat(data) | (False if mask is None else mask))
        return data, mask

    def snapshot(self, array: Any) -> NDArray[Any]:
        values: NDArray[Any] = np.array(array, subok=np.ma.isMaskedArray(array))
        if values.ndim != 1:
            raise ValueError(f"a table's column has one dimension, but this has the shape {values.shape}")
        return values.astype(values.dtype.newbyteorder("=")) if not values.dtype.isnative else values

    def to_list(self, values: NDArray[Any]) -> list[Any]:
        # `tolist` would make plain integers of times that are finer than Python's own.
        if values.dtype.kind in "mM" and np.datetime_data(values.dtype)[0] in ("ns", "ps", "fs", "as"):
            return [None if time is np.ma.masked or np.isnat(time) else time for time in values]
        items: list[Any] = values.tolist()
        return items

    def to_numpy(self, values: NDArray[Any]) -> NDArray[Any]:
        return values

    def convert_from(self, values: Any, origin: Kind) -> NDArray[Any]:
        return origin.to_numpy(values)

    def append(self, values: NDArray[Any], item: object) -> NDArray[Any]:
        last = np.empty(1, values.dtype)
        with np.errstate(all="raise"):
            last[0] = item
        data, mask = split_mask(values)
        return with_mask(np.concatenate([data, last]), None if mask is None else np.append(mask, False))

    def answerer(self, index: _native.KeyIndex, values: NDArray[Any] | None) -> Answerer:
        gather, column = self.gatherer(index, values), self.column

        def answer(keys: Any) -> NDArray[Any]:
            answers: NDArray[Any] = gather(column(keys))
            return answers if type(keys) is np.ndarray and keys.ndim == 1 else self.wrap_like(answers, keys)

        return answer

    def gatherer(self, index: _native.KeyIndex, values: NDArray[Any] | None) -> Answerer:
        """Like `answerer`, for keys that have been through `column`. The answers are flat."""
        if values is None:
            return _native_gatherer(_native.ValueColumn(index, None), _ROW_DTYPE)
        data, mask = split_mask(values)
        if data.dtype.kind not in "biufcmMSU" or data.itemsize not in (1, 2, 4, 8):
            return _numpy_gatherer(index, data, mask)
        bits = _native.ArrowArray((data.view(f"u{data.itemsize}"), mask))
        return _native_gatherer(_native.ValueColumn(index, bits), data.dtype)

    def wrap_like(self, answers: NDArray[Any], like: Any) -> NDArray[Any]:
        return answers.reshape(np.shape(like))


def _native_gatherer(values: _native.ValueColumn, dtype: np.dtype[Any]) -> Answerer:
    """A gatherer in which the compiled half copies the values' bits, to be read as `dtype`."""
    gather = values.for_numpy

    def answer(column: object) -> NDArray[Any]:
        answers, mask = gather(column, dtype)
        return answers if mask is None else masked_view(answers, mask)

    return answer


def _numpy_gatherer(index: _native.KeyIndex, data: NDArray[Any], mask: NDArray[np.bool_] | None) -> Answerer:
    """A gatherer for objects and wide items, which numpy copies itself.

    The last item is the default, or else a masked blank. A miss has the greatest row number, so
    clipping takes it to that item.
    """
    if len(data) == index.rows:
        mask = np.append(np.zeros(len(data), bool) if mask is None else mask, True)
        data = np.concatenate([data, _blanks(1, data.dtype)])
    finder = _native.ValueColumn(index, None)

    def answer(column: object) -> NDArray[Any]:
        rows = finder.for_numpy(column, _ROW_DTYPE)[0].astype(np.int64)
        return with_mask(data.take(rows, mode="clip"), None if mask is None else mask.take(rows, mode="clip"))

    return answer


def split_mask(array: Any) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """The plain array, and its mask or `None`. A record counts as masked if all its fields are."""
    if np.ma.getmask(array) is np.ma.nomask:
        return np.asarray(array), None
    return np.asarray(array), np.asarray(array.recordmask)


def with_mask(data: NDArray[Any], mask: NDArray[np.bool_] | None) -> NDArray[Any]:
    """The reverse of `split_mask`."""
    return data if mask is None else np.ma.MaskedArray(data, mask)


def scatter(present: NDArray[Any], mask: NDArray[np.bool_]) -> NDArray[Any]:
    """Puts the items of `present`, in order, at the places where `mask` is false, and masks the
    rest.
    """
    if len(present) == len(mask):
        return present
    data = _blanks(len(mask), present.dtype)
    data[~mask] = present
    return np.ma.MaskedArray(data, mask)


def object_array(items: list[Any]) -> NDArray[Any]:
    """The items as an array of objects, with a mask over any `None`."""
    data, mask = np.fromiter(items, object, len(items)), np.array([item is None for item in items], bool)
    return with_mask(data, mask if mask.any() else None)


def _blanks(count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Items to lie under a mask: zeros, or `None` for objects."""
    return np.full(count, None) if dtype.kind == "O" else np.zeros(count, dtype)


def masked_view(data: NDArray[Any], mask: NDArray[np.bool_]) -> NDArray[Any]:
    """A quick `MaskedArray(data, mask)`, for a plain type and a mask that nothing else refers to.

    It sets numpy's private fields, since the constructor would take longer than a short lookup.
    """
    array: Any = data.view(np.ma.MaskedArray)
    array._mask, array._sharedmask = mask, False
    return cast("NDArray[Any]", array)


NUMPY = Ndarrays()
