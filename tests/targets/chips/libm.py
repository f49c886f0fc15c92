"""Races a packed `exp` against each chip's `expf`, and prints that table of docs/figures.md.

Usage: libm.py DABIAO_GEN. It also checks that lookups of wide and float arguments give the host's
bits on each chip. Every probe takes and returns 32 bits, whatever they stand for.
"""

import math
import random
import struct
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import CHIPS, Measured, run, write_driver

# The cases have to fit in the AVR's RAM.
CASES = 200
EXP_ERROR = 2e-5
# A library's result is held to so many floats from the nearest, which is within 2e-6 of the value.
LIBRARY_SLACK = 15
FLOATS = ["--key-type=f32", "--type=f32"]

PROBE = """
#include <math.h>
#include <stdint.h>
#include <string.h>
{include}
uint32_t probe(uint32_t i) {{
    {argument} x;
    {result} y = 0;
    memcpy(&x, &i, 4);
    {call};
    memcpy(&i, &y, 4);
    return i;
}}
"""


@dataclass
class Job:
    formula: str
    ends: tuple[float, float]
    options: list[str]

    @property
    def is_float(self) -> bool:
        return isinstance(self.ends[0], float)

    def arguments(self) -> list[int]:
        """Both ends, and random arguments between: half uniform, and half scaled down by up to 2**30."""
        (first, last), draw = self.ends, random.Random(1)
        drawn = [draw.uniform(first, last) * 2 ** -draw.uniform(0, 30 * (at % 2)) for at in range(CASES - 2)]
        values = [first, last, *(min(max(value, first), last) for value in drawn)]
        return [bits(value) if self.is_float else int(value) % 2**32 for value in values]


EXP = Job("exp(x)", (-10.0, 10.0), [f"--relative-error={EXP_ERROR}", *FLOATS])
OTHERS = [
    Job("8388607*sin(2*pi*x/2^32)", (0, 2**32 - 1), ["--max-error=1.5", "--type=i32"]),
    Job("32767*cos(x/1e8)", (-(2**31), 2**31 - 1), ["--max-error=1.5", "--type=i32"]),
    Job("65536*log2(x/65536)", (1, 2**31 - 1), ["--max-error=1.5", "--type=i32"]),
    Job("256*sqrt(x)", (0, 2**32 - 1), ["--max-error=1.5", "--type=i32"]),
    Job("65536*exp(x/65536)", (-772243, 681390), ["--max-error=1", "--relative-error=1e-6", "--type=i32"]),
    Job("sin(x)", (-3.1415927, 3.1415927), ["--max-error=2e-5", *FLOATS]),
    Job("ln(x)", (1e-45, 1000.0), ["--max-error=1e-3", *FLOATS]),
]


def bits(value: float) -> int:
    return struct.unpack("<I", struct.pack("<f", value))[0]


def value_of(pattern: int) -> float:
    return struct.unpack("<f", struct.pack("<I", pattern))[0]


def on_host(folder: Path, arguments: list[int]) -> list[int]:
    calls = "".join(f'printf("%lu\\n", (unsigned long)probe({argument}u));' for argument in arguments)
    (folder / "host.c").write_text(f'#include <stdio.h>\n#include "probe.c"\nint main(void) {{ {calls} }}\n')
    run("cc", "-fsanitize=undefined", "-fno-sanitize-recover=all", "host.c", "-o", "host", folder=folder)
    return [int(word) for word in run("./host", folder=folder).split()]


def ours(generator: Path, job: Job, chip: str) -> tuple[Measured, list[int]]:
    """The cost of the packed lookup, and its results for the job's arguments."""
    source = [f"--formula={job.formula}", f"--domain=x={job.ends[0]}..{job.ends[1]}", *job.options]
    argument = "float" if job.is_float else "int32_t" if job.ends[0] < 0 else "uint32_t"
    probe = PROBE.format(include='#include "t.h"', argument=argument, result="t_value", call="t_get(x, &y)")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run(generator, "pack", *source, f"--target={chip}", "--lang=c", "--name=t", "-o", "t.h", folder=folder)
        (folder / "probe.c").write_text(probe)
        results = on_host(folder, job.arguments())
        cases = [(argument, 0, result) for argument, result in zip(job.arguments(), results, strict=True)]
        write_driver(folder, ["uint32_t"], "uint32_t", cases)
        return CHIPS[chip](folder), results


def library_exp(chip: str) -> Measured:
    cases = [(argument, 0, bits(math.exp(value_of(argument)))) for argument in EXP.arguments()]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "probe.c").write_text(PROBE.format(include="", argument="float", result="float", call="y = expf(x)"))
        write_driver(folder, ["uint32_t"], "uint32_t", cases, LIBRARY_SLACK)
        return CHIPS[chip](folder, ["-lm"] if chip == "avr" else ["--specs=nano.specs", "-lm"])


def main(generator: str) -> None:
    print("| chip | code | bytes | cycles | relative error |\n|---|---|--:|--:|--:|")
    for chip in CHIPS:
        library, (cost, results) = library_exp(chip), ours(Path(generator).resolve(), EXP, chip)
        pairs = zip(EXP.arguments(), results, strict=True)
        error = max(abs(value_of(result) / math.exp(value_of(argument)) - 1) for argument, result in pairs)
        print(f"| {chip} | `expf` | {library.flash:,} | {library.cycles:,} | below 2e-6 |")
        print(f"| {chip} | `dabiao-gen pack` | {cost.flash:,} | {cost.cycles:,} | {error:.1e} |", flush=True)
        if error > EXP_ERROR or cost.flash >= library.flash or cost.cycles >= library.cycles:
            raise SystemExit(f"FAILED: on {chip}, the lookup is too far off, or no better than the library")
        for job in OTHERS:
            ours(Path(generator).resolve(), job, chip)
    print("ok: each lookup of wide or float arguments gives the host's bits on each chip")


if __name__ == "__main__":
    main(*sys.argv[1:])
