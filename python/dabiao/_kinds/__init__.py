"""The kinds of array that callers have. Each call answers in the kind that it was asked in.

Each kind has an adapter, which is the one instance of a subclass of `Kind`: `LIST`, `NUMPY`,
`PANDAS`, `POLARS`, `PYARROW`, and `ARROW` for any other library with Arrow's C interface. `kind_of`
picks the adapter for an array.

A table's values are converted once for each kind of caller, and by that caller's own library. From
then on a call only hands its keys to the compiled half, and wraps what comes back. A library's
arrays are recognised only once the caller has imported it, so none has to be installed.
"""

import sys
from collections.abc import Iterable

import numpy as np

from dabiao._keys import ADDRESSES
from dabiao._kinds.arrow import ARROW, POLARS, PYARROW
from dabiao._kinds.base import Answerer, Kind
from dabiao._kinds.lists import LIST
from dabiao._kinds.ndarrays import NUMPY
from dabiao._kinds.series import PANDAS

__all__ = ["ARROW", "LIST", "NUMPY", "PANDAS", "Answerer", "Kind", "is_from", "kind_of"]


def is_from(library: str, value: object, *classes: str) -> bool:
    """Whether a value is an instance of one of these classes of a library, which is not imported
    here.
    """
    module = sys.modules.get(library)
    return module is not None and isinstance(value, tuple(getattr(module, name) for name in classes))


def kind_of(value: object) -> Kind | None:
    """The adapter for an array or any other iterable, or `None` for a single key."""
    if isinstance(value, (int, float, str, bytes, bytearray, np.generic, *ADDRESSES)) or value is np.ma.masked:
        return None
    if isinstance(value, np.ndarray):
        return NUMPY
    if is_from("polars", value, "Series"):
        return POLARS
    if is_from("pyarrow", value, "Array", "ChunkedArray"):
        return PYARROW
    if is_from("pandas", value, "Series", "Index") or is_from("pandas.api.extensions", value, "ExtensionArray"):
        return PANDAS
    if hasattr(type(value), "__arrow_c_array__") or hasattr(type(value), "__arrow_c_stream__"):
        return ARROW
    if hasattr(type(value), "__array__"):
        return NUMPY
    return LIST if isinstance(value, Iterable) else None
