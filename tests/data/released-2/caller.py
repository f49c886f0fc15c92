"""A program written against the second release's modules. It must print the same with the same
commands' modules from any later one. Of an approximation it prints no digits."""

from byte import byte_get
from gap import gap_get
from ident import ident_get
from mirror import mirror_get
from note import note_get, note_value
from probe import probe_get
from rod import dabiao_rod_get
from route import route_get, route_label, route_value
from script import script_get, script_value
from sine import sine_get
from state import state_get, state_value
from step import step_get

print(note_value._fields, route_value._fields, [*route_label, *script_value, *state_value])
for at in [*range(-300, 2000), *range(0x10FFF0, 0x110010), 144272509, 2**32 - 1, 2**32, 2**32 + 1, 2**70]:
    print(byte_get(at), gap_get(at // 4, at % 4), ident_get(key=at), mirror_get(at), note_get(i=at))
    print(probe_get(at * 5 - 5000) is None, dabiao_rod_get(at), script_get(at))
    # Beyond its type, a key gave None in that release, and now gives the default.
    print(route_get(at % 2**32))
    print(sine_get(at) is None)
    print(state_get(at), step_get(i=at // 4, j=at % 4))
