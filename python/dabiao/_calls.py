"""A call of a function whose arguments may be arrays: one of the three problems, or a packed table.

The compiled half takes flat columns, and returns flat numpy arrays. `ArrayCall` converts each way.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dabiao._kinds import ARROW, LIST, NUMPY, Kind, kind_of
from dabiao._kinds.ndarrays import masked_view, split_mask, with_mask


class ArrayCall:
    """One call's arguments as columns, and the kind of array that its answers are to have.

    A single number counts for every row, and numpy's arrays are broadcast against each other. The
    answers take the kind of the first argument that is an array, where a list counts only if there
    is no other. If an array has several dimensions, all become numpy's, since no other kind has
    those.
    """

    def __init__(self, arguments: Sequence[Any]) -> None:
        pairs = [(kind_of(argument), argument) for argument in arguments]
        # An Arrow stream may be readable only once, so it is read into an array here.
        pairs = [(kind, kind.snapshot(array) if kind is ARROW else array) for kind, array in pairs]
        if any(kind is NUMPY and np.ndim(array) > 1 for kind, array in pairs):
            pairs = [(NUMPY, _in_numpy(kind, array)) if kind else (kind, array) for kind, array in pairs]
        if {kind for kind, _ in pairs} - {None} == {NUMPY}:
            shape = np.broadcast_shapes(*(np.shape(array) for kind, array in pairs if kind))
            pairs = [(kind, _broadcast(array, shape) if kind else array) for kind, array in pairs]
        self.columns = [kind.column(array) if kind else [array] for kind, array in pairs]
        # `min` keeps the first of equals, and puts other arrays before lists, and lists before
        # numbers.
        self._kind, self._like = min(pairs, key=lambda pair: (pair[0] is None, pair[0] is LIST))

    def answers(self, data: NDArray[Any], mask: NDArray[np.bool_] | None) -> Any:
        """The answers in the caller's kind of array, or the one answer if no argument was an array.

        `mask` is true where a row has no answer.
        """
        array = data if mask is None else masked_view(data, mask)
        if self._kind is None:
            return NUMPY.to_list(array)[0]
        # An array of one item may have been broadcast against a longer one of another kind. The
        # answers then cannot take its shape.
        if self._kind is NUMPY and np.size(self._like) != len(array):
            return array
        return self._kind.wrap_like(self._kind.convert_from(array, NUMPY), self._like)


def _in_numpy(kind: Kind, array: Any) -> Any:
    return array if kind is NUMPY else kind.to_numpy(kind.snapshot(array))


def _broadcast(array: Any, shape: tuple[int, ...]) -> Any:
    """Broadcasts an array along with its mask, which `np.broadcast_to` would drop."""
    if np.shape(array) == shape:
        return array
    data, mask = split_mask(array)
    return with_mask(np.broadcast_to(data, shape), None if mask is None else np.broadcast_to(mask, shape))
