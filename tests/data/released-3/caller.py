"""A program written against the third release's modules. It must print the same with the same
commands' modules from any later one. Of an approximation it prints only whether that is within its
error."""

import math

from digit import digit_at, digit_copy, digit_COUNT, digit_get
from gain import gain_get
from growth import growth_get
from level import level_at
from product import product_get
from reason import reason_get
from root import root_get
from status import status_get
from weight import weight_get
from word import word_entries, word_get
from zone import zone_many, zone_text, zone_value

run, zones = [0] * digit_COUNT, [None] * 1100
zone_many(range(0x0A000000, 0x0A000000 + 1100), zones)
print(digit_copy(0, run, digit_COUNT), run, [*zone_value], [*map(zone_text, zones)])
print([*word_entries()], [*map(word_get, ["IF", b"else", "a, b", ""])])
for at in [*range(-300, 1100), 2**32 - 1, 2**32, 2**70]:
    print(digit_get(at), digit_at(at), gain_get(at), level_at(at), product_get(at), weight_get(at))
    grown, root = growth_get(at / 64), root_get(at)
    print(grown is not None and abs(grown / math.exp(at / 64) - 1) <= 1e-4, status_get(at), reason_get(at))
    print(root is not None and abs(root - math.sqrt(at)) <= 1)
