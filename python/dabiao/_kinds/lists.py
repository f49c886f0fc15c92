"""Lists, and whatever else can be iterated.

A list's values may be any objects. The compiled half finds only the rows, and fills the list of
answers with references to the very objects that the table was given.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dabiao import _native
from dabiao._kinds.base import Answerer, Kind
from dabiao._kinds.ndarrays import scatter


class Lists(Kind):
    """Any iterable. The answers are always a list, with `None` for a miss."""

    def column(self, array: Any) -> object:
        return array if type(array) is list else list(array)

    def snapshot(self, array: Any) -> list[Any]:
        return list(array)

    def to_list(self, values: list[Any]) -> list[Any]:
        return values

    def to_numpy(self, values: list[Any]) -> NDArray[Any]:
        present = [value for value in values if value is not None]
        return scatter(_exact_array(present), np.array([value is None for value in values], bool))

    def convert_from(self, values: Any, origin: Kind) -> list[Any]:
        return origin.to_list(values)

    def append(self, values: list[Any], item: object) -> list[Any]:
        return [*values, item]

    def answerer(self, index: _native.KeyIndex, values: list[Any] | None) -> Answerer:
        finder = _native.ValueColumn(index, None)
        # The item after the rows is what a miss gets: the default if there is one, or else this
        # `None`.
        objects = None if values is None else [*values, None]
        return lambda keys: finder.for_list(self.column(keys), objects)


def _exact_array(items: list[Any]) -> NDArray[Any]:
    """The items in the first numpy type that holds each of them exactly, or else as objects.

    numpy's own choice would make floats of -1 and 2**63 together, and so might round them.
    """
    for dtype in _candidate_dtypes(set(map(type, items))):
        try:
            array = np.array(items, dtype)
        except OverflowError:
            continue
        pairs = zip(items, array.tolist(), strict=True)
        if dtype is None or all(item == held or held != held for item, held in pairs):
            return array
    return np.fromiter(items, object, len(items))


def _candidate_dtypes(types: set[type]) -> list[type | None]:
    """The numpy types worth trying for items of these Python types. `None` leaves it to numpy."""
    if len(types) == 1 and all(issubclass(kind, (bool, np.bool_, np.number, np.datetime64)) for kind in types):
        return [None]
    plain = {kind for kind in types if not issubclass(kind, (np.integer, np.floating))}
    if not types or not plain <= {int, float}:
        return []
    return [np.float64] if any(issubclass(kind, (float, np.floating)) for kind in types) else [np.int64, np.uint64]


LIST = Lists()
