"""Helpers that put the same items in each kind of array, and read the items of any answer.

`LAYOUTS` has a function for each way that an array can lie in memory: chunked, sliced, strided and
so on. Each takes a list of items and a pyarrow type. A test that runs over all of them shows that
the layout never changes an answer.
"""

from itertools import pairwise

import nanoarrow
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa


def chunked(items, dtype):
    """Four chunks of uneven lengths, one of which is empty."""
    cuts = [0, len(items) // 3, len(items) // 3, len(items) * 3 // 4, len(items)]
    return pa.chunked_array([sliced(items[start:end], dtype) for start, end in pairwise(cuts)], dtype)


def sliced(items, dtype):
    """A slice of a longer array, which starts in the middle of a byte of its validity bitmap."""
    return pa.array([*items[:1], None, None, *items, None], dtype)[len(items[:1]) + 2 : -1]


def ndarray(items, dtype):
    if not (pa.types.is_integer(dtype) or pa.types.is_floating(dtype)):
        return np.array(items, object)
    data = np.array([0 if item is None else item for item in items], dtype.to_pandas_dtype())
    return np.ma.MaskedArray(data, [item is None for item in items]) if None in items else data


def strided(items, dtype):
    """A view that steps backwards over every third item."""
    return ndarray([item for item in reversed(items) for _ in range(3)], dtype)[::-3]


def big_endian(items, dtype):
    array = ndarray(items, dtype)
    return array.astype(array.dtype.newbyteorder(">"))


def polars_chunks(items, dtype):
    return pl.from_arrow(chunked(items, dtype), rechunk=False)


def pandas_nullable(items, dtype):
    series = pd.Series(pd.arrays.ArrowExtensionArray(pa.array(items, dtype)))
    name = {"int": "Int", "uin": "UInt"}.get(str(dtype)[:3])
    return series.astype(f"{name}{dtype.bit_width}" if name else "string[python]")


LAYOUTS = {
    "list": lambda items, _: list(items),
    "tuple": lambda items, _: tuple(items),
    "numpy": ndarray,
    "numpy strided": strided,
    "numpy big-endian": big_endian,
    "pyarrow": pa.array,
    "pyarrow sliced": sliced,
    "pyarrow chunked": chunked,
    "pyarrow dictionary": lambda items, dtype: chunked(items, dtype).dictionary_encode(),
    "polars": lambda items, dtype: pl.Series(pa.array(items, dtype)),
    "polars sliced": lambda items, dtype: pl.Series(pa.array([None, *items], dtype))[1:],
    "polars chunked": polars_chunks,
    "pandas nullable": pandas_nullable,
    "pandas pyarrow": lambda items, dtype: pd.Series(pd.arrays.ArrowExtensionArray(chunked(items, dtype))),
    "pandas objects": lambda items, _: pd.Series(items, dtype=object),
    "nanoarrow": lambda items, dtype: nanoarrow.Array(chunked(items, dtype)),
}


def items_of(array):
    """The items as a list, with `None` for each null. An Arrow array is validated too."""
    if isinstance(array, list):
        return array
    if isinstance(array, np.ndarray):
        return array.tolist()
    if isinstance(array, pl.Series):
        return array.to_list()
    if isinstance(array, (pd.Series, pd.Index, pd.api.extensions.ExtensionArray)):
        return [None if is_null else item for item, is_null in zip(array.tolist(), array.isna(), strict=True)]
    array = array if isinstance(array, (pa.Array, pa.ChunkedArray)) else pa.array(array)
    array.validate(full=True)
    return array.to_pylist()
