"""Flattens values in memory into the cells of a table, for `pack`.

Whatever the source, the compiled half gets a shape, a list of fields, and one flat list of cells.
It reads those as it reads the rows of a file, so a map is simply a table whose first field is the
key:

```text
source                         shape     fields      data
[[1, 2, 3], [4, 5, 6]]         [2, 3]    ""          1, 2, 3, 4, 5, 6
[{"a": 1, "b": "x"}]           [1]       "a", "b"    1, "x"
{7: "x", range(9, 12): "y"}    [2]       "", ""      7, "x", "9..11", "y"
```
"""

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from enum import Enum
from ipaddress import IPv4Network, ip_network
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dabiao import _native
from dabiao._keys import ADDRESSES
from dabiao._kinds import LIST, PANDAS, is_from, kind_of

# A field's name, which may be empty, and its declared type if it has one, as numpy's kind and size.
Field = tuple[str, tuple[str, int] | None]

_UNNAMED: Field = ("", None)


class Cells(NamedTuple):
    """A source in flat form. These are the first three arguments of `take_array`."""

    shape: list[int]
    fields: list[Field]
    # In row-major order, with one item for each field of each entry.
    data: list[Any]


def of_array(source: Any) -> Cells:
    """The cells of an array, a data frame, bytes, or lists within lists."""
    if is_from("pyarrow", source, "Table", "RecordBatch"):
        return _of_columns(source.column_names, source.columns)
    if is_from("polars", source, "DataFrame") or is_from("pandas", source, "DataFrame"):
        return _of_columns([str(name) for name in source.columns], [source[name] for name in source.columns])
    if isinstance(source, (bytes, bytearray)):
        return _of_numpy(np.frombuffer(source, np.uint8))
    kind = kind_of(source)
    if kind is None:
        raise TypeError(
            f"pack takes an array, a dict, a path, a formula or a function, but this is a {type(source).__name__}"
        )
    if kind is LIST:
        if isinstance(source, Sized):
            _native.check_shape([len(source)])
        return _of_nested(list(itertools.islice(source, _native.MAX_ENTRIES + 1)))
    if is_from("pandas", source, "Series") and not np.array_equal(source.index, np.arange(len(source))):
        raise ValueError("the series has an index of its own; give its to_dict() to keep that, or else its to_numpy()")
    return _of_numpy(np.asanyarray(source) if hasattr(source, "ndim") and kind is not PANDAS else _to_numpy(source))


def of_map(source: Mapping[Any, Any] | set[Any] | frozenset[Any]) -> Cells:
    """The cells of a dict or a set: each row has its key, and then any values.

    The keys of a set are sorted, so that its generated file never varies.
    """
    _native.check_shape([len(source)])
    if not isinstance(source, Mapping):
        return Cells(
            [len(source)], [_UNNAMED], sorted(map(_key_cell, source), key=lambda key: (type(key).__name__, key))
        )
    fields, values = _records(list(source.values()), takes_tuples=True)
    data: list[Any] = [None] * (len(source) + len(values))
    data[:: len(fields) + 1] = map(_key_cell, source)
    for at in range(len(fields)):
        data[at + 1 :: len(fields) + 1] = values[at :: len(fields)]
    return Cells([len(source)], [_UNNAMED, *fields], data)


def bordered(cells: Any, axes: Any) -> Any:
    """A map with its axes around it, as a file would have them. With no `axes`, any source but a
    pandas frame must be in that form already.
    """
    if axes is None and is_from("pandas", cells, "DataFrame"):
        axes = cells.index, cells.columns
    if axes is None:
        return cells
    if not isinstance(axes, (list, tuple)) or len(axes) != 2 or any(isinstance(axis, str) for axis in axes):
        raise TypeError("for cells in memory, axes takes the rows' breakpoints and then the columns'")
    rows, columns = (of_array(list(axis)).data for axis in axes)
    shape, fields, data = of_array(cells)
    shape += [len(fields)] if len(fields) > 1 else []
    if shape != [len(rows), len(columns)]:
        raise ValueError(
            f"the cells' shape is {tuple(shape)}, but the rows' axis has {len(rows)} breakpoints "
            f"and the columns' has {len(columns)}"
        )
    width = len(columns)
    return [[None, *columns], *([row, *data[at * width : (at + 1) * width]] for at, row in enumerate(rows))]


def has_text_keys(keys: Iterable[object]) -> bool:
    """Whether the keys are texts. IPv4 addresses and blocks stand for numbers, as they do in a
    file.
    """
    return any(isinstance(key, bytes) or (isinstance(key, str) and not _is_ipv4(key)) for key in keys)


def of_function(function: Callable[..., Any], name: str, domain: list[tuple[int, int]]) -> Cells:
    """The cells of a function's results. It is called once at each point, in row-major order."""
    axes = [range(first, last + 1) for first, last in domain]
    results: list[Any] = []
    point: tuple[int, ...] = ()
    try:
        for point in itertools.product(*axes):
            results.append(function(*point))
    except Exception as error:
        error.add_note(f"pack was calling {name}({', '.join(map(str, point))})")
        raise
    return Cells([len(axis) for axis in axes], *_records(results, takes_tuples=True))


def range_text(numbers: range, subject: str) -> str:
    """A range as a file or a command line spells it: `range(256)` is `0..255`.

    `subject` starts the message for a range that has no such spelling, with `{}` for the range.
    """
    if numbers.step != 1 or not numbers:
        raise ValueError(f"{subject.format(numbers)} must have a step of 1, and not be empty")
    return f"{numbers.start}..{numbers[-1]}"


def _to_numpy(array: Any) -> NDArray[Any]:
    kind = kind_of(array) or LIST
    return kind.to_numpy(kind.snapshot(array))


def _of_columns(names: Sequence[str], columns: Sequence[Any]) -> Cells:
    """The cells of records, given one column for each field."""
    _native.check_shape([len(columns[0]) if names else 0])
    arrays = [_to_numpy(column) for column in columns]
    fields = [(name, _declared_type(array.dtype)) for name, array in zip(names, arrays, strict=True)]
    rows = zip(*(array.tolist() for array in arrays), strict=True)
    return Cells([len(arrays[0])], fields, list(itertools.chain.from_iterable(rows)))


def _of_numpy(array: NDArray[Any]) -> Cells:
    _native.check_shape(list(array.shape))
    if array.dtype.names:
        columns = [array[name].ravel() for name in array.dtype.names]
        return _of_columns(array.dtype.names, columns)._replace(shape=list(array.shape))
    if array.dtype.kind == "O":
        return _of_nested(array.tolist())
    items = array if np.ma.isMaskedArray(array) else np.asarray(array)
    return Cells(list(array.shape), [("", _declared_type(array.dtype))], items.ravel().tolist())


def _declared_type(dtype: np.dtype[Any]) -> tuple[str, int] | None:
    """The type that an array declares for the table, or `None` if its values are to decide.

    `int64` declares nothing: it is what numpy picks when nobody has chosen, and a small chip would
    pay for it.
    """
    if dtype.kind in "cmMV":
        raise TypeError(f"the values are of {dtype}, but a table holds integers, floats, truths and text")
    return (dtype.kind, dtype.itemsize) if dtype.kind in "iuf" and dtype != np.int64 else None


def _of_nested(items: list[Any]) -> Cells:
    """The cells of a list, in which lists within lists are further dimensions."""
    shape = [len(items)]
    _native.check_shape(shape)
    while _is_row(items[0]):
        size = len(items[0])
        ragged = next((at for at, row in enumerate(items) if not _is_row(row) or len(row) != size), None)
        if ragged is not None:
            raise ValueError(f"entry {ragged // math.prod(shape[1:])}: each row needs {size} values, as the first has")
        shape.append(size)
        _native.check_shape(shape)
        items = list(itertools.chain.from_iterable(items))
    return Cells(shape, *_records(items, takes_tuples=False))


def _is_row(item: object) -> bool:
    """Whether the item is a plain sequence. A named tuple is a record instead."""
    is_array = isinstance(item, np.ndarray) and item.ndim > 0
    return is_array or (isinstance(item, (list, tuple, range)) and not hasattr(item, "_fields"))


def _records(items: list[Any], *, takes_tuples: bool) -> tuple[list[Field], list[Any]]:
    """The fields that the first item has, and the cells of all items.

    An item that is `None` stands for a whole record that is missing. With `takes_tuples`, a plain
    sequence is a record too, whose fields have no names.
    """
    first_members = _members(next((item for item in items if item is not None), None), takes_tuples)
    if first_members is None:
        return [_UNNAMED], items
    cells: list[Any] = []
    for entry, item in enumerate(items):
        members = dict.fromkeys(first_members) if item is None else _members(item, takes_tuples)
        if not members or members.keys() != first_members.keys():
            raise ValueError(f"entry {entry}: each record needs the same fields, and at least one")
        cells.extend(members[name] for name in first_members)
    is_named = not _is_row(next(item for item in items if item is not None))
    return [(str(name) if is_named else "", None) for name in first_members], cells


def _members(item: Any, takes_tuples: bool) -> Mapping[Any, Any] | None:
    """A record's values by their fields, or `None` if the item is not a record."""
    if isinstance(item, Mapping):
        return item
    if isinstance(item, tuple) and hasattr(item, "_fields"):
        return dict(zip(item._fields, item, strict=True))
    if dataclasses.is_dataclass(item) and not isinstance(item, Enum):
        return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
    return dict(enumerate(item)) if takes_tuples and _is_row(item) else None


def _key_cell(key: Any) -> Any:
    """A key as a cell. A range or an address is spelled as a file would have it."""
    if isinstance(key, range):
        return range_text(key, "the key {}")
    return str(key) if isinstance(key, ADDRESSES) else key


def _is_ipv4(text: str) -> bool:
    try:
        return isinstance(ip_network(text), IPv4Network)
    except ValueError:
        return False
