"""The three problems whose tables are built in.

Plain integers go straight to the compiled half, so a single query never imports numpy. Any other
arguments are taken as arrays.
"""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar, overload

from dabiao import _native

Count = TypeVar("Count")


class Rods(NamedTuple, Generic[Count]):
    """The rods that lie flat, and those that stand upright."""

    horizontal: Count
    vertical: Count


@overload
def game(h: int, d: int, a: int) -> float: ...
@overload
def game(h: object, d: object, a: object) -> Any: ...
def game(h: object, d: object, a: object) -> Any:
    """The attacker's chance in the Attacker-Defender Game, correctly rounded to six decimals.

    `h` is the defender's health. `d` and `a` are the defender's and the attacker's energy, up to
    49. Each may be an array, and a null gives a null.

    >>> game(2, 8, 8)
    0.363636
    >>> game([1, 2], [2, 8], [2, 8])
    [0.5, 0.363636]

    Raises:
        ValueError: If a number is outside the table.
    """
    if type(h) is type(d) is type(a) is int:
        return _native.answer_one("game", [h, d, a])
    return _answer_arrays("game", (h, d, a), 1)[0]


@overload
def rod(n: int) -> Rods[int]: ...
@overload
def rod(n: object) -> Rods[Any]: ...
def rod(n: object) -> Rods[Any]:
    """The counting rods that lay out a number. For an array of numbers, each count is an array.

    >>> rod(32768)
    Rods(horizontal=5, vertical=9)
    >>> rod([8, 156]).vertical
    [3, 2]

    Raises:
        ValueError: If a number is negative, or if one in an array is above 64 bits.
    """
    return Rods(*(_native.answer_one("rod", [n]) if type(n) is int else _answer_arrays("rod", (n,), 2)))


@overload
def snowman(n: int, m: int, k: int, p: int, t: int) -> int: ...
@overload
def snowman(n: object, m: object, k: object, p: object, t: object) -> Any: ...
def snowman(n: object, m: object, k: object, p: object, t: object) -> Any:
    """The most snowmen of `k` layers that can be built, at up to `p` a minute for `t` minutes.

    There are `n` layers of snow at the start, and `m` more fall each minute.
    Each may be an array, and a null gives a null.

    >>> snowman(3, 1, 2, 1, 3)
    3

    Raises:
        ValueError: If a number is outside the table.
    """
    if type(n) is type(m) is type(k) is type(p) is type(t) is int:
        return _native.answer_one("snowman", [n, m, k, p, t])
    return _answer_arrays("snowman", (n, m, k, p, t), 1)[0]


def _answer_arrays(problem: str, arguments: Sequence[object], cells: int) -> list[Any]:
    """Answers arrays of arguments, with one array for each of an answer's `cells` numbers."""
    from dabiao._calls import ArrayCall  # This imports numpy, which a single query does without.

    call = ArrayCall(arguments)
    answers, mask = _native.answer_many(problem, call.columns)
    return [call.answers(answers[cell::cells], mask if mask is None else mask.copy()) for cell in range(cells)]
