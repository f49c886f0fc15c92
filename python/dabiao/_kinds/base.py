"""What the package has to know about a kind of array."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dabiao import _native

# From an array of keys to an array of answers, both of one kind.
Answerer = Callable[[Any], Any]


class Kind(ABC):
    """Each `array` is one of this kind. Each `values` has also been through `snapshot`."""

    @abstractmethod
    def column(self, array: Any) -> object:
        """The array as the compiled half takes it: a list, a numpy array with its mask, or something Arrow."""

    @abstractmethod
    def snapshot(self, array: Any) -> Any:
        """The same items, safe from whatever the caller does to the array later."""

    @abstractmethod
    def to_list(self, values: Any) -> list[Any]:
        """A null becomes `None`."""

    @abstractmethod
    def to_numpy(self, values: Any) -> NDArray[Any]:
        """It is masked if there are nulls. What numpy has no type for becomes objects."""

    @abstractmethod
    def adopt(self, values: Any, origin: "Kind") -> Any:
        """The values of another kind, in this one."""

    @abstractmethod
    def append(self, values: Any, item: object) -> Any:
        """The values and one more, in their own type. It may raise, or change the item, if that does not fit."""

    @abstractmethod
    def answerer(self, index: _native.Index, values: Any | None) -> Answerer:
        """`values` has one for each row, and then any default. Without it, the answers are the rows' numbers."""

    def to_arrow(self, values: Any) -> Any | None:
        """Something with Arrow's C interface, if the values have an Arrow type, which numpy might lose."""
        return None

    def dress(self, answers: Any, like: Any) -> Any:
        """Gives answers the name, the index or the shape of the array that they answer."""
        return answers

    def last(self, values: Any) -> object:
        return self.to_list(values[-1:])[0]


def are_same(one: Any, other: Any) -> bool:
    """NaN is the same as NaN, and arrays are compared whole."""
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    return one is other or bool(one == other or (one != one and other != other))
