"""The interface that the adapter for each kind of array implements.

Values pass from one kind to another through three common forms: a list, a numpy array, and Arrow.
Each adapter can give its values in those forms, and `convert_from` takes the form that suits it
best. So an adapter need not know about each of the others.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dabiao import _native

# A lookup that is ready to run: a function from an array of keys to an array of answers.
Answerer = Callable[[Any], Any]


class Kind(ABC):
    """The adapter for one kind of array.

    In each method, `array` is a caller's array of this kind. `values` is one that the package owns,
    from `snapshot` or `convert_from`.
    """

    @abstractmethod
    def column(self, array: Any) -> object:
        """The array as the compiled half takes it: a list, a numpy array and its mask, or Arrow."""

    @abstractmethod
    def snapshot(self, array: Any) -> Any:
        """The same items, safe from whatever the caller does to the array later."""

    @abstractmethod
    def to_list(self, values: Any) -> list[Any]:
        """The values as Python's objects, with `None` for a null."""

    @abstractmethod
    def to_numpy(self, values: Any) -> NDArray[Any]:
        """The values as a numpy array, masked if there are nulls, and of objects if numpy lacks
        their type.
        """

    @abstractmethod
    def convert_from(self, values: Any, origin: "Kind") -> Any:
        """Converts values of the kind `origin` to this kind."""

    @abstractmethod
    def append(self, values: Any, item: object) -> Any:
        """The values and then `item`, in the values' own type.

        If that type cannot hold the item, this may raise an error or change the item.
        """

    @abstractmethod
    def answerer(self, index: _native.KeyIndex, values: Any | None) -> Answerer:
        """The function that answers arrays of this kind from a table.

        `values` has one for each row, and then any default. Without it, the answers are the rows'
        numbers.
        """

    def to_arrow(self, values: Any) -> Any | None:
        """The values with Arrow's C interface, or `None` unless they already have an Arrow type.

        This form comes first where it exists, since numpy might lose that type.
        """
        return None

    def wrap_like(self, answers: Any, like: Any) -> Any:
        """Gives answers the name, the index or the shape of `like`, the array that they answer."""
        return answers

    def last(self, values: Any) -> object:
        """The last value, as a Python object."""
        return self.to_list(values[-1:])[0]


def are_same(one: Any, other: Any) -> bool:
    """Whether two values are equal, where NaN equals NaN and arrays are compared whole."""
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    return one is other or bool(one == other or (one != one and other != other))
