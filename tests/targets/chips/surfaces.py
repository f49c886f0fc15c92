"""Runs lookups of two arguments on both chips, and prints the tables of docs/figures.md.

Usage: surfaces.py DABIAO_GEN [TUNE.msq]. The maps are those of a Speeduino tune, each exported as CSV, or
else the manual's. With a tune, formulas are measured too.

A map's rival is the usual code by hand, and a formula's is that formula in floats. Errors are measured on the
host, at up to a million pairs. Cycles are those of the slowest call among a few hundred of those.
"""

import bisect
import csv
import itertools
import math
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from measure import CHIPS, Measured, run, write_driver, write_probe

EXAMPLE = Path(__file__).parents[3] / "docs/examples/ve.csv"
# For each map of a tune: the names of its cells, its rows and its columns, and the unit of its results.
TUNED_MAPS = {
    "fuel": ("veTable", "fuelLoadBins", "rpmBins", 1),
    "spark": ("advTable1", "mapBins1", "rpmBins2", 1),
    "mixture": ("afrTable", "loadBinsAFR", "rpmBinsAFR", 0.1),
}
MARKS_ON_HOST = 1000
# The cases have to fit in the AVR's RAM.
CASES_ON_CHIP = 300

PREAMBLE = """
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#ifdef __AVR__
#define FLASH const __flash
#else
#define FLASH const
#endif
"""

# Each argument is searched for, and divided by the width of its interval. That gives 8 bits of fraction.
BY_HAND = """
typedef uint8_t t_value;
static FLASH int16_t breakpoints[] = {%(breakpoints)s};
static FLASH uint8_t cells[] = {%(cells)s};
static uint16_t position(FLASH int16_t *axis, uint8_t last, int16_t at) {
    uint8_t first = 0;
    while (last - first > 1) {
        const uint8_t middle = (uint8_t)(first + last) >> 1;
        if (at < axis[middle]) last = middle; else first = middle;
    }
    const uint16_t width = axis[last] - axis[first], along = ((uint32_t)(uint16_t)(at - axis[first]) << 8) / width;
    return (first << 8) + along - (along >> 8);
}
static inline bool t_get(int16_t x, int16_t y, t_value *out) {
    if (x < %(x0)d || x > %(x1)d || y < %(y0)d || y > %(y1)d) return false;
    const uint16_t down = position(breakpoints, %(rows)d - 1, x);
    const uint16_t across = position(breakpoints + %(rows)d, %(columns)d - 1, y);
    FLASH uint8_t *cell = cells + (down >> 8) * %(columns)d + (across >> 8);
    const uint8_t u = down, v = across;
    const uint16_t upper = cell[0] * (256u - v) + cell[1] * (uint16_t)v;
    const uint16_t lower = cell[%(columns)d] * (256u - v) + cell[%(columns)d + 1] * (uint16_t)v;
    *out = ((uint32_t)upper * (256u - u) + (uint32_t)lower * u + 0x8000) >> 16;
    return true;
}
"""

IN_FLOATS = """
typedef int32_t t_value;
static inline bool t_get(int16_t i, int16_t j, t_value *out) {
    const float x = i, y = j, value = %s;
    *out = value + (value < 0 ? -0.5f : 0.5f);
    return true;
}
"""


@dataclass
class Job:
    name: str
    # The arguments of `pack` that give the values.
    source: list[str]
    axes: list[range]
    function: Callable[[int, int], float]
    bound: float
    rival: str


def map_job(name: str, path: Path) -> Job:
    """The job for a grid of whole numbers, whose cells each fit in a byte."""
    heading, *lines = csv.reader(path.read_text().splitlines())
    cell = {(int(line[0]), int(y)): int(text) for line in lines for y, text in zip(heading[1:], line[1:], strict=True)}
    rows, columns = (sorted({pair[axis] for pair in cell}) for axis in (0, 1))

    def weights(axis: list[int], at: int) -> list[tuple[int, float]]:
        end = bisect.bisect_left(axis, at, lo=1)
        share = (at - axis[end - 1]) / (axis[end] - axis[end - 1])
        return [(axis[end - 1], 1 - share), (axis[end], share)]

    def interpolated(x: int, y: int) -> float:
        return sum(cell[row, column] * u * v for row, u in weights(rows, x) for column, v in weights(columns, y))

    rival = BY_HAND % {
        "breakpoints": ",".join(map(str, rows + columns)),
        "cells": ",".join(str(cell[pair]) for pair in itertools.product(rows, columns)),
        "rows": len(rows),
        "columns": len(columns),
        **{"x0": rows[0], "x1": rows[-1], "y0": columns[0], "y1": columns[-1]},
    }
    axes = [range(axis[0], axis[-1] + 1) for axis in (rows, columns)]
    return Job(f"{name}, {len(rows)} by {len(columns)}", [str(path), "--grid"], axes, interpolated, 1, rival)


def exported_maps(tune: Path, folder: Path) -> list[Job]:
    constants = {one.get("name"): (one.text or "").split() for one in ElementTree.parse(tune).iter()}
    jobs = []
    for name, (*keys, unit) in TUNED_MAPS.items():
        cells, rows, columns = ([float(word) for word in constants[key]] for key in keys)
        results = iter(round(cell / unit) for cell in cells)
        lines = [["kPa/rpm", *map(int, columns)]]
        lines += [[int(row), *itertools.islice(results, len(columns))] for row in rows]
        path = folder / f"{name}.csv"
        path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
        jobs.append(map_job(name, path))
    return jobs


def formula_job(name: str, formula: str, axes: list[range], bound: float) -> Job:
    """The formula must be one in Python too, and in C once its functions and numbers are floats."""
    domains = [f"--domain={variable}={axis[0]}..{axis[-1]}" for variable, axis in zip("xy", axes, strict=True)]
    in_floats = re.sub(r"(\d\.\d+|atan2|hypot|log)", r"\1f", formula)
    function = eval(f"lambda x, y: {formula}", vars(math).copy())
    return Job(name, [f"--formula={formula}", *domains], axes, function, bound, IN_FLOATS % in_floats)


def formula_jobs() -> list[Job]:
    words = [range(-32768, 32768)] * 2
    dew_point = "24312*(17.62/(17.62-log(y/1000)-17.62*x/(2431.2+x))-1)"
    return [
        formula_job("dew point", dew_point, [range(-200, 801), range(50, 1001)], 5),
        formula_job("`atan2`", "5729.57795*atan2(y,x)", words, 1.5),
        formula_job("`hypot`", "hypot(x,y)", words, 2),
    ]


def measured(header: str, job: Job, chip: str) -> tuple[Measured, float]:
    """A lookup's cost on a chip, and its largest error."""
    draw = random.Random(1)
    marks = [sorted({axis[0], axis[-1], *draw.sample(axis, min(len(axis), MARKS_ON_HOST))}) for axis in job.axes]
    pairs = list(itertools.product(*marks))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "t.h").write_text(header)
        write_probe(folder, ["int16_t"] * 2)
        xs, ys = (",".join(map(str, axis)) for axis in marks)
        loops = f"for (int i = 0; i < {len(marks[0])}; i++) for (int j = 0; j < {len(marks[1])}; j++)"
        main = f'int main(void) {{ {loops} printf("%ld\\n", (long)probe(xs[i], ys[j])); }}'
        (folder / "host.c").write_text(
            f'#include <stdio.h>\n#include "probe.c"\nint xs[] = {{{xs}}}, ys[] = {{{ys}}};\n{main}'
        )
        run("cc", "-fsanitize=undefined", "-fno-sanitize-recover=all", "host.c", "-lm", "-o", "host", folder=folder)
        cases = [(*pair, int(word)) for pair, word in zip(pairs, run("./host", folder=folder).split(), strict=True)]
        result = re.findall(r"typedef (\w+) t_value", header)[0]
        # Two libraries may round a float differently.
        has_floats = "float x" in header
        write_driver(
            folder, ["int16_t"] * 2, result, [cases[0], cases[-1], *draw.sample(cases, CASES_ON_CHIP)], int(has_floats)
        )
        cost = CHIPS[chip](folder, ["-lm"] * has_floats)
    return cost, max(abs(result - job.function(x, y)) for x, y, result in cases)


def race(generator: Path, job: Job, chip: str) -> None:
    options = [f"--max-error={job.bound}", f"--target={chip}", "--lang=c", "--name=t"]
    start = time.perf_counter()
    header = run(generator, "pack", *job.source, *options, folder=Path.cwd())
    seconds = time.perf_counter() - start
    (ours, error), (theirs, their_error) = measured(header, job, chip), measured(PREAMBLE + job.rival, job, chip)
    figures = (
        f"{ours.flash:,} / {theirs.flash:,} | {ours.cycles:,} / {theirs.cycles:,} | {error:.2f} / {their_error:.2f}"
    )
    print(f"| {job.name} | {chip} | {figures} | {seconds:.1f} |", flush=True)
    # The two sides may round a value differently in its last bit.
    if error > job.bound + 1e-9 or ours.flash > theirs.flash:
        raise SystemExit(f"FAILED: {job.name} on {chip} is beyond its error, or larger than its rival")


def main(generator: str, tune: str | None = None) -> None:
    print("| job | chip | bytes | cycles | error | seconds to pack |\n|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        jobs = exported_maps(Path(tune), Path(scratch)) + formula_jobs() if tune else [map_job("example", EXAMPLE)]
        for job, chip in itertools.product(jobs, CHIPS):
            race(Path(generator).resolve(), job, chip)
    print("ok: each surface keeps its bound, in no more flash than its rival")


if __name__ == "__main__":
    main(*sys.argv[1:])
