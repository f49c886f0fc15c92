"""`Lookup`: a table of the user's own, indexed for arrays of keys.

The keys are indexed once, by the compiled half. The values stay in the kind of array that they came
in, until a caller first asks with some type of array. They are then converted to that caller's
kind, and the resulting function is cached under the type. So a later call costs one read of a dict
before the lookup itself.
"""

import warnings
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from operator import length_hint
from typing import Any, Literal, overload

from numpy.typing import NDArray

from dabiao import _native
from dabiao._kinds import LIST, NUMPY, Answerer, Kind, is_from, kind_of
from dabiao._kinds.base import are_same


class Lookup:
    """Keys, or ranges of keys, each with a value. Call it with keys to get their values.

    Each array may be a list, or one of numpy, pandas, polars or anything with Arrow's C interface.
    The answers come in the kind of array that the keys did. A miss is `None` or a null, and is
    masked in numpy.

    >>> import numpy as np
    >>> services = Lookup([22, 80, 443], ["ssh", "http", "https"])
    >>> services(80), services([443, 81])
    ('http', ['https', None])
    >>> Lookup([0, 60], [1, 2], ends=[59, 100], default=0)(np.array([12, 60, 101]))
    array([1, 2, 0])
    >>> Lookup(["10.0.0.0/8", "10.1.0.0/16"], ["office", "lab"])("10.1.2.3")
    'lab'

    Args:
        keys: Integers, floats, text, dates or addresses. Text is read as addresses if it has CIDR
            blocks or `ends`, or if all of it is addresses. Of nested blocks, the smallest wins.
        values: One for each key, of any type.
        ends: The last key of each range, which counts too.
        default: The value for any other key, and for a null.
        duplicates: Which row counts where two give one key different values. Without it, that is an
            error.
        key_type: `"text"` matches text exactly, even if it looks like addresses.

    Raises:
        TypeError: If the keys are of no such type, or of several that cannot be compared.
        ValueError: If the lengths differ, if a range is empty, or if a key has two values.
    """

    def __init__(
        self,
        keys: object,
        values: object,
        ends: object = None,
        default: object = None,
        *,
        duplicates: Literal["first", "last"] | None = None,
        key_type: Literal["text"] | None = None,
    ) -> None:
        if duplicates not in (None, "first", "last"):
            raise ValueError(f"duplicates is {duplicates!r}: give one of first, last")
        if key_type not in (None, "text"):
            raise ValueError(f"key_type is {key_type!r}: give text, or leave it out")
        (key_kind, keys), (kind, own_values) = _snapshot("keys", keys), _snapshot("values", values)
        end_kind, ends = (key_kind, None) if ends is None else _snapshot("ends", ends)
        lasts = None if ends is None else end_kind.column(ends)
        self._index = _native.KeyIndex(key_kind.column(keys), lasts, duplicates, key_type == "text")
        if len(own_values) != len(self):
            raise ValueError(f"there are {len(self)} keys, but {len(own_values)} values")

        if self._index.has_shared_keys and (rows := _first_conflict(self._index, kind, own_values)):
            raise ValueError(
                f"rows {rows[0]} and {rows[1]} give one key different values; "
                'give each key once, or duplicates="first" or "last"'
            )
        if (row := self._index.first_blank_row()) is not None:
            warnings.warn(f"row {row}: its key is missing, so it and any others like it are left out", stacklevel=2)

        self._kind, self._values = (kind, own_values) if default is None else _with_default(kind, own_values, default)
        # The index cannot be pickled, so a copy is made by calling the constructor again.
        self._rebuild = partial(type(self), keys, own_values, ends, default, duplicates=duplicates, key_type=key_type)
        # For each type of keys that has been seen, the function that gives values, and the one for
        # rows.
        self._answerers: dict[type, Answerer] = {}
        self._row_finders: dict[type, Answerer] = {}

    @overload
    def __call__(self, keys: NDArray[Any]) -> NDArray[Any]: ...
    @overload
    def __call__(self, keys: list[Any] | tuple[Any, ...] | range) -> list[Any]: ...
    @overload
    def __call__(self, keys: object) -> Any: ...
    def __call__(self, keys: object) -> Any:
        """The value of one key, or of each key in an array or in a polars expression.

        The keys need not have the type that the table's have, and none is rounded or cut to that.
        So 7.0 finds the key 7, but 7.5 does not, and neither does 263 in a table of bytes.
        """
        answerer = self._answerers.get(type(keys))
        if answerer is None:
            answerer = self._answerers[type(keys)] = self._answerer(keys, self._values)
        return answerer(keys)

    @overload
    def rows(self, keys: NDArray[Any]) -> NDArray[Any]: ...
    @overload
    def rows(self, keys: list[Any] | tuple[Any, ...] | range) -> list[int | None]: ...
    @overload
    def rows(self, keys: object) -> Any: ...
    def rows(self, keys: object) -> Any:
        """The row of each key, counted from 0. A miss has none, even if there is a default.

        >>> Lookup([22, 80, 443], ["ssh", "http", "https"]).rows([443, 81])
        [2, None]
        """
        finder = self._row_finders.get(type(keys))
        if finder is None:
            finder = self._row_finders[type(keys)] = self._answerer(keys, None)
        return finder(keys)

    def __len__(self) -> int:
        return self._index.rows

    def __repr__(self) -> str:
        return f"<dabiao.Lookup of {len(self)} rows>"

    def __reduce__(self) -> tuple[Callable[[], "Lookup"], tuple[()]]:
        return self._rebuild, ()

    def _answerer(self, keys: object, values: Any | None) -> Answerer:
        """Makes the function that answers keys of this type. Without `values`, it gives rows'
        numbers.
        """
        if is_from("polars", keys, "Expr"):
            # polars has to be told the answers' type beforehand, which an empty lookup shows.
            no_keys = import_module("polars").Series()
            answer = self._answerer(no_keys, values)
            dtype = answer(no_keys).dtype
            return lambda expression: expression.map_batches(answer, return_dtype=dtype, is_elementwise=True)
        kind = kind_of(keys)
        if kind is None:
            answer = self._answerer([], values)
            return lambda key: answer([key])[0]
        return kind.answerer(self._index, None if values is None else kind.convert_from(values, self._kind))


def _snapshot(name: str, array: object) -> tuple[Kind, Any]:
    """The kind of the argument called `name`, and a copy that the caller cannot change."""
    kind = kind_of(array)
    if kind is None or isinstance(array, Mapping) or type(array) in (set, frozenset):
        raise TypeError(f"{name} takes an array or a list, but this is a {type(array).__name__}")
    if (count := length_hint(array)) > _native.MAX_ENTRIES:
        raise ValueError(f"there are {count} {name}, which is more than the limit of {_native.MAX_ENTRIES} (2^24)")
    return kind, kind.snapshot(array)


def _first_conflict(index: _native.KeyIndex, kind: Kind, values: Any) -> list[int] | None:
    """The first two rows that give one key different values, or `None`.

    The values are compared by the compiled half where it can read them, and otherwise as objects.
    """
    if (in_arrow := kind.to_arrow(values)) is not None:
        return index.first_conflict(_native.ArrowArray(in_arrow))
    if kind is not LIST and (array := kind.to_numpy(values)).dtype.kind in "biuf" and array.itemsize <= 8:
        return index.first_conflict(_native.ArrowArray(NUMPY.column(array)))
    return index.first_conflict_by(kind.to_list(values), are_same)


def _with_default(kind: Kind, values: Any, default: object) -> tuple[Kind, Any]:
    """The values and then the default, with their kind.

    If the values' type cannot hold the default exactly, they become a list, which holds anything.
    """
    try:
        extended = kind.append(values, default)
        if are_same(kind.last(extended), default):
            return kind, extended
    except Exception:  # Each library has its own errors for an item that does not fit.
        pass
    return LIST, [*kind.to_list(values), default]
