"""The lookups that an expert would write for a curve, as C headers like those of `pack`.

Each is as small as its method allows within the bound: knots are tuned rather than sampled, nothing
divides, and every array and product has the narrowest type.
"""

import itertools
import math
from dataclasses import dataclass

SLOPE_BITS = 10

PREAMBLE = """
#include <stdbool.h>
#include <stdint.h>
#ifdef __AVR__
#include <avr/pgmspace.h>
#define READ(item) ((int16_t)pgm_read_word(&(item)))
#else
#define PROGMEM
#define READ(item) (item)
#endif
typedef int16_t t_value;
"""


@dataclass
class Curve:
    indices: range
    values: list[float]
    bound: float
    # Whether it is one whole period of a sine, whose length is a power of two.
    is_sine: bool = False

    def stored(self) -> list[float]:
        """The values that a lookup must store. A sine needs only its first quarter, with both ends."""
        return self.values[: len(self.values) // 4 + 1] if self.is_sine else self.values


def header(curve: Curve, arrays: dict[str, list[int]], steps: str, *, folds: bool) -> str:
    """A header whose `steps` find `y` from `x`, which counts from the first index.

    With `folds`, the steps cover a quarter of a sine, and symmetry gives the rest.
    """
    length = len(curve.indices)
    if folds:
        half = length // 2
        steps = f"x &= {half - 1}; if (x > {half // 2}) x = {half} - x; {steps} if (i & {half}) y = -y;"
    data = "".join(
        f"static const int16_t {name}[] PROGMEM = {{{', '.join(map(str, items))}}};\n" for name, items in arrays.items()
    )
    start = f"uint_fast16_t x = i - {curve.indices.start}; int_fast16_t y; if (x >= {length}u) return false;"
    signature = "static inline bool t_get(uint16_t i, t_value *out)"
    return f"{PREAMBLE}{data}{signature} {{ {start} {steps} *out = y; return true; }}\n"


def product_type(largest: int) -> str:
    return "int_fast16_t" if largest < 1 << 15 else "int32_t"


def plain_array(curve: Curve) -> str:
    return header(curve, {"values": list(map(round, curve.values))}, "y = READ(values[x]);", folds=False)


def even_knots(values: list[float], bound: float, shift: int) -> list[int] | None:
    """Knots 2**shift apart that keep the bound, if there are any. Each may lie off the curve."""
    step = 1 << shift

    def fits(start: int, left: int, right: int) -> bool:
        piece = enumerate(values[start : start + step])
        return all(abs(left + (((right - left) * x + step // 2) >> shift) - value) <= bound for x, value in piece)

    def candidates(at: int) -> range:
        # The last knot may lie beyond the curve, where the last piece has to aim.
        last = len(values) - 1
        start = min(at - step, last - 1)
        aim = (
            values[at] if at <= last else values[start] + (values[last] - values[start]) * (at - start) / (last - start)
        )
        reach = math.ceil(bound) + (0 if at <= last else step)
        return range(round(aim) - reach, min(round(aim) + reach + 1, 1 << 15))

    paths = [[knot] for knot in candidates(0)]
    for start in range(0, len(values), step):
        longer = (
            next(([*path, knot] for path in paths if fits(start, path[-1], knot)), None)
            for knot in candidates(start + step)
        )
        paths = [path for path in longer if path]
    return paths[0] if paths else None


def even_interpolation(curve: Curve) -> str:
    """Linear interpolation between even knots. A piece has up to 256 entries, so a place in it fits a byte."""
    tries = ((shift, even_knots(curve.stored(), curve.bound, shift)) for shift in range(8, 0, -1))
    shift, knots = next((shift, knots) for shift, knots in tries if knots)
    wide = product_type(max(abs(right - left) + 1 for left, right in itertools.pairwise(knots)) << shift)
    steps = (
        f"const int16_t *knot = knots + (x >> {shift}); y = READ(knot[0]);"
        f"y += (({wide})(READ(knot[1]) - y) * (uint8_t)(x & {(1 << shift) - 1}) + {1 << shift - 1}) >> {shift};"
    )
    return header(curve, {"knots": knots}, steps, folds=curve.is_sine)


def longest_line(values: list[float], bound: float, base: int) -> tuple[int, int, int]:
    """The length, base and slope of the longest line from `base` that keeps the bound and fits 16 bits."""
    least, most, half = -(1 << 15), (1 << 15) - 1, 1 << SLOPE_BITS - 1
    for x, value in enumerate(values[1:], 1):
        low, high = math.ceil(value - bound) - base, min(math.floor(value + bound), (1 << 15) - 1) - base
        above = max(least, -((half - (low << SLOPE_BITS)) // x))
        below = min(most, ((high << SLOPE_BITS) + half - 1) // x)
        if above > below:
            return x, base, least
        least, most = above, below
    return len(values), base, least


def breakpoints(curve: Curve) -> str:
    """Lines between greedily placed breakpoints, found by binary search.

    A slope is stored with each breakpoint, which takes less flash than a routine to divide.
    """
    values = curve.stored()
    arrays: dict[str, list[int]] = {"starts": [], "bases": [], "slopes": []}
    start = 0
    while start < len(values):
        bases = range(math.ceil(values[start] - curve.bound), math.floor(values[start] + curve.bound) + 1)
        length, base, slope = max(longest_line(values[start:], curve.bound, base) for base in bases)
        for items, item in zip(arrays.values(), (start, base, slope), strict=True):
            items.append(item)
        start += length
    steps = (
        f"uint_fast8_t low = 0, high = {len(arrays['starts'])};"
        "while (high - low > 1) {"
        "    uint_fast8_t middle = (low + high) / 2u;"
        "    if ((uint16_t)READ(starts[middle]) <= x) low = middle; else high = middle;"
        "}"
        "int32_t rise = (int32_t)READ(slopes[low]) * (int_fast16_t)(x - READ(starts[low]));"
        f"y = READ(bases[low]) + ((rise + {1 << SLOPE_BITS - 1}) >> {SLOPE_BITS});"
    )
    return header(curve, arrays, steps, folds=curve.is_sine)
