"""The three problems, against the command and against their rules."""

import itertools

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from arrays import LAYOUTS, items_of
from dabiao import game, rod, snowman
from programs import run


def test_every_state_of_the_game_is_as_the_command_has_it():
    states = list(itertools.product(range(54), range(50), range(50)))
    printed = run("dabiao", "game", stdin="".join(f"{h} {d} {a}\n" for h, d, a in states)).stdout
    chances = [float(line) for line in printed.split()]
    assert game(*np.ogrid[:54, :50, :50]).ravel().tolist() == chances
    assert [game(*state) for state in states[::97]] == chances[::97]


def test_rods_and_snowmen_follow_their_rules():
    def rods(number):
        counts = [0, 0]
        for place, digit in enumerate(map(int, reversed(str(number)))):
            counts[1 - place % 2] += digit - 5 if digit > 5 else digit
            counts[place % 2] += digit > 5
        return tuple(counts)

    rng = np.random.default_rng(1)
    numbers = rng.integers(0, 2**64, 3000, np.uint64) >> rng.integers(0, 64, 3000, np.uint64)
    assert list(zip(*rod(numbers), strict=True)) == list(map(rods, numbers.tolist()))
    assert (rod(7**200), rod(0), rod(np.int8(8))) == (rods(7**200), (0, 0), (1, 3))
    n, m, k, p, t = rng.integers(1, 101, (5, 3000))
    assert np.array_equal(snowman(n, m, k, p, t), np.minimum(p * t, (n + m * t) // k))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_null_gives_a_null_in_the_callers_kind(layout):
    health = LAYOUTS[layout]([2, None, 0], pa.uint8())
    assert items_of(game(health, 8, [8, 8, 8])) == [0.363636, None, 1]
    assert items_of(rod(health).vertical) == [2, None, 0]


def test_single_numbers_and_series():
    assert (game(np.int64(2), 8.0, 8), game(None, 1, 1)) == (0.363636, None)
    assert game(pl.Series("h", [2]), 8, 8).name == "h"
    frame = pd.DataFrame({"h": [2, np.nan], "d": 8}, index=["a", "b"])
    pd.testing.assert_series_equal(game(frame.h, frame.d, 8), pd.Series([0.363636, np.nan], frame.index, name="h"))
    assert game(np.array([[0], [2]]), [8, 9], pl.Series([8, 0])).tolist() == [[1, 1], [0.363636, 0]]
    assert game(np.array([], int), 1, 1).shape == (0,)


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda: game(1, 50, 1), ValueError, r"^d \(defender energy\) is `50`, but must be from 0 to 49"),
        (lambda: game(-1, 1, 1), ValueError, r"^h \(health\) is `-1`"),
        (lambda: game(1, [1] * 70_000 + [2**32 + 1, 50], 1), ValueError, r"^row 70000: d .* is `4294967297`"),
        (lambda: game([1, 2.5], 1, 1), ValueError, "row 1: 2.5 is no whole number"),
        (lambda: game("1", 1, 1), TypeError, "must be numbers, but some are text"),
        (lambda: game([1, 2], [1, 2, 3], 1), ValueError, "one argument has 2 rows, but another has 3"),
        (lambda: snowman(1, 1, np.array([1, 0]), 1, 1), ValueError, r"row 1: k \(snow a snowman\) is `0`"),
        (lambda: rod(-1), ValueError, r"n \(the number\) is `-1`"),
        (lambda: rod([2**64]), ValueError, r"row 0: .* below 2\^64"),
    ],
)
def test_a_refusal_has_the_commands_message(ask, error, message):
    with pytest.raises(error, match=message):
        ask()
