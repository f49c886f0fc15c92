"""A call of a function whose arguments may be arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dabiao._kinds import ARROW, LIST, NUMPY, Kind, kind_of
from dabiao._kinds.ndarrays import masked, parts, with_mask


class Call:
    """The arguments as columns. A single number counts for every row, and numpy's arrays are broadcast.

    The answers take the kind of the first array. A list counts only if there is no other, and only numpy has
    several dimensions.
    """

    def __init__(self, arguments: Sequence[Any]) -> None:
        pairs = [(kind_of(argument), argument) for argument in arguments]
        # A stream may be one that can be read only once.
        pairs = [(kind, kind.snapshot(array) if kind is ARROW else array) for kind, array in pairs]
        if any(kind is NUMPY and np.ndim(array) > 1 for kind, array in pairs):
            pairs = [(NUMPY, _in_numpy(kind, array)) if kind else (kind, array) for kind, array in pairs]
        if {kind for kind, _ in pairs} - {None} == {NUMPY}:
            shape = np.broadcast_shapes(*(np.shape(array) for kind, array in pairs if kind))
            pairs = [(kind, _broadcast(array, shape) if kind else array) for kind, array in pairs]
        self.columns = [kind.column(array) if kind else [array] for kind, array in pairs]
        self._kind, self._like = min(pairs, key=lambda pair: (pair[0] is None, pair[0] is LIST))

    def answers(self, data: NDArray[Any], mask: NDArray[np.bool_] | None) -> Any:
        """Each row's answer, in the caller's kind of array. `mask` is true where there is none."""
        array = data if mask is None else masked(data, mask)
        if self._kind is None:
            return NUMPY.to_list(array)[0]
        if self._kind is NUMPY and np.size(self._like) != len(array):
            return array
        return self._kind.dress(self._kind.adopt(array, NUMPY), self._like)


def _in_numpy(kind: Kind, array: Any) -> Any:
    return array if kind is NUMPY else kind.to_numpy(kind.snapshot(array))


def _broadcast(array: Any, shape: tuple[int, ...]) -> Any:
    if np.shape(array) == shape:
        return array
    data, mask = parts(array)
    return with_mask(np.broadcast_to(data, shape), None if mask is None else np.broadcast_to(mask, shape))
