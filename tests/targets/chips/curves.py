"""Races `pack --max-error` against lookups written by hand, and prints the table of docs/figures.md.

Usage: curves.py DABIAO_GEN. Errors are measured on every input, on the host. Cycles are those of the
slowest call among both ends and a spread of inputs between.
"""

import math
import random
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from by_hand import Curve, breakpoints, even_interpolation, plain_array
from measure import CHIPS, Measured, results_on_host, run, write_sources

MAX_SINE_FLASH = 180
LARGEST_AVR_ARRAY = 32767
# The cases have to fit in the AVR's RAM.
CASES_AT_EACH_END = 40
CASES_BETWEEN = 400
# Two libraries may round a sine or a logarithm differently in its last bit.
LIBM_TOLERANCE = 1e-9

PLAIN = "plain array"
OURS = "`dabiao-gen pack`"


@dataclass
class Job:
    name: str
    formula: str
    curve: Curve


@dataclass
class Outcome:
    cost: Measured
    error: float


def jobs() -> list[Job]:
    def curve(indices: range, function: Callable[[int], float], bound: float, *, is_sine: bool = False) -> Curve:
        return Curve(indices, [function(x) for x in indices], bound, is_sine)

    def tenths_of_a_degree(reading: int) -> float:
        return 10 / (1 / 298.15 + math.log(reading / (4096 - reading)) / 3950) - 2731.5

    sine = curve(range(32768), lambda x: 32767 * math.sin(2 * math.pi * x / 32768), 1.5, is_sine=True)
    # The readings of the part's rated range, from 125 °C down to -40 °C.
    thermistor = curve(range(142, 3997), tenths_of_a_degree, 1)
    return [
        Job("sine", "32767*sin(2*pi*x/32768)", sine),
        Job("thermistor", "10/(1/298.15+ln(x/(4096-x))/3950)-2731.5", thermistor),
    ]


def ours(generator: Path, job: Job, chip: str) -> str:
    indices = job.curve.indices
    source = [f"--formula={job.formula}", f"--domain=x={indices[0]}..{indices[-1]}"]
    options = [f"--max-error={job.curve.bound}", f"--target={chip}", "--lang=c", "--name=t"]
    return run(generator, "pack", *source, *options, folder=Path.cwd())


def outcome(header: str, curve: Curve, chip: str) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "t.h").write_text(header)
        results = results_on_host(folder, curve.indices)
        error = max(abs(result - value) for result, value in zip(results, curve.values, strict=True))
        cases = [(index, 0, result) for index, result in zip(curve.indices, results, strict=True)]
        between = random.Random(1).sample(cases, CASES_BETWEEN)
        write_sources(folder, 1, cases[:CASES_AT_EACH_END] + between + cases[-CASES_AT_EACH_END:])
        return Outcome(CHIPS[chip](folder), error)


def race(generator: Path, job: Job) -> dict[str, dict[str, Outcome]]:
    """The outcome of each method, on each chip."""
    curve = job.curve
    fold = ", quarter wave" if curve.is_sine else ""
    plain_chips = [chip for chip in CHIPS if chip != "avr" or 2 * len(curve.values) <= LARGEST_AVR_ARRAY]
    headers = {
        PLAIN: dict.fromkeys(plain_chips, plain_array(curve)),
        f"even interpolation{fold}": dict.fromkeys(CHIPS, even_interpolation(curve)),
        f"searched breakpoints{fold}": dict.fromkeys(CHIPS, breakpoints(curve)),
        OURS: {chip: ours(generator, job, chip) for chip in CHIPS},
    }
    return {
        method: {chip: outcome(header, curve, chip) for chip, header in by_chip.items()}
        for method, by_chip in headers.items()
    }


def faults(job: Job, outcomes: dict[str, dict[str, Outcome]]) -> list[str]:
    found = [
        f"{job.name} on {chip}: {method} is off by {one.error}"
        for method, by_chip in outcomes.items()
        for chip, one in by_chip.items()
        if one.error > job.curve.bound + LIBM_TOLERANCE
    ]
    for chip, one in outcomes[OURS].items():
        limit = min(by_chip[chip].cost.flash for by_chip in outcomes.values() if chip in by_chip)
        if (job.name, chip) == ("sine", "cortex-m0"):
            limit = min(limit, MAX_SINE_FLASH)
        if one.cost.flash > limit:
            found.append(f"{job.name} on {chip} takes {one.cost.flash} bytes, and may take {limit}")
    return found


def cells(one: Outcome | None) -> str:
    return f"{one.cost.flash:,} | {one.cost.cycles} | {one.error:.2f}" if one else "too large | |"


def main(generator: str) -> None:
    print("| curve | method | " + " | ".join(f"{chip}: bytes | cycles | error" for chip in CHIPS) + " |")
    print("|---|---|" + "--:|" * 3 * len(CHIPS))
    found: list[str] = []
    for job in jobs():
        outcomes = race(Path(generator).resolve(), job)
        for method, by_chip in outcomes.items():
            print(f"| {job.name} | {method} | {' | '.join(cells(by_chip.get(chip)) for chip in CHIPS)} |", flush=True)
        found += faults(job, outcomes)
    if found:
        raise SystemExit("\n".join(f"FAILED: {fault}" for fault in found))
    print("ok: each curve keeps its bound, in no more flash than by hand")


if __name__ == "__main__":
    main(*sys.argv[1:])
