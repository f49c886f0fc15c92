"""Links a real attitude filter against the file of `dabiao-gen math`, and prints that table of docs/figures.md.

Usage: attitude.py DABIAO_GEN FUSION, where FUSION is a clone of https://github.com/xioTechnologies/Fusion.

The filter's source is compiled as it is, for a Cortex-M0, and is run under QEMU on the recording that comes with it.
Each step updates the filter, and then asks for its three angles and for the compass heading.
"""

import csv
import statistics
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import CORTEX_M0, cycles_of_calls, flash, run

FUNCTIONS = ["sinf", "cosf", "asinf", "atan2f", "sqrtf", "powf"]
COMPILER = [*CORTEX_M0, "--specs=nano.specs"]

# Tracing is slow, so only every so many rows are timed.
TIMED_EVERY = 60

PROBE = """
#include "Fusion.h"
void probe(FusionAhrs *ahrs, const float *row, float *angles, int is_first) {
    if (is_first) {
        const FusionAhrsSettings settings = {.sampleRate = 100, .convention = FusionConventionNwu, .gain = 0.5f,
            .gyroscopeRange = 2000, .accelerationRejection = 10, .magneticRejection = 10, .rejectionTimeout = 5};
        FusionAhrsInitialise(ahrs);
        FusionAhrsSetSettings(ahrs, &settings);
    }
    const FusionVector gyroscope = {{row[0], row[1], row[2]}}, accelerometer = {{row[3], row[4], row[5]}};
    const FusionVector magnetometer = {{row[6], row[7], row[8]}};
    FusionAhrsUpdate(ahrs, gyroscope, accelerometer, magnetometer);
    const FusionEuler euler = FusionQuaternionToEuler(FusionAhrsGetQuaternion(ahrs));
    for (int axis = 0; axis < 3; axis++) angles[axis] = euler.array[axis];
    angles[3] = FusionCompass(accelerometer, magnetometer, FusionConventionNwu);
}
"""

# Writes every step's angles to standard output, by Linux's system calls.
DRIVER = """
#include "Fusion.h"
void probe(FusionAhrs *ahrs, const float *row, float *angles, int is_first);
static const float ROWS[][9] = {%s};
#define COUNT (sizeof ROWS / sizeof *ROWS)
static float angles[COUNT][4];
void _start(void) {
    FusionAhrs ahrs;
    for (unsigned at = 0; at < COUNT; at++) probe(&ahrs, ROWS[at], angles[at], at == 0);
    __asm__ volatile("mov r1, %%0\\n mov r2, %%1\\n movs r0, #1\\n movs r7, #4\\n svc 0\\n"
        "movs r0, #0\\n movs r7, #1\\n svc 0"
        : : "l"(angles), "l"(sizeof angles) : "r0", "r1", "r2", "memory");
}
"""


def link(folder: Path, rows: list[list[str]], linked: list[str]) -> None:
    (folder / "driver.c").write_text(DRIVER % ",".join(f"{{{','.join(row[1:])}}}" for row in rows))
    run(*COMPILER, "driver.c", "probe.c", *linked, "-o", "whole", folder=folder)


def measure(folder: Path, rows: list[list[str]], linked: list[str]) -> tuple[int, float, list[float]]:
    """The flash, the mean cycles of a step, and all the angles."""
    link(folder, rows, linked)
    written = subprocess.run(["qemu-arm", "whole"], cwd=folder, capture_output=True, check=True).stdout
    link(folder, rows[::TIMED_EVERY], linked)
    cycles = statistics.mean(cycles_of_calls(folder)[1:])
    return flash(folder, COMPILER, linked), cycles, [angle for (angle,) in struct.iter_unpack("<f", written)]


def main(generator: str, clone: str) -> None:
    library = Path(clone).resolve() / "Fusion"
    with (library.parent / "Examples/Python/sensor_data.csv").open() as recording:
        rows = list(csv.reader(recording))[1:]
    print("| square roots | functions | bytes | cycles a step | degrees apart |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "probe.c").write_text(PROBE)
        run(Path(generator).resolve(), "math", *FUNCTIONS, "--target=cortex-m0", "-o", "fast.c", folder=folder)
        for roots, flags in [("its own estimate", []), ("`sqrtf`", ["-DFUSION_USE_NORMAL_SQRT"])]:
            sources = [*flags, f"-I{library}", *map(str, sorted(library.glob("*.c")))]
            size, cycles, expected = measure(folder, rows, [*sources, "-lm"])
            print(f"| {roots} | newlib's | {size:,} | {cycles:,.0f} | |")
            size, cycles, angles = measure(folder, rows, [*sources, "fast.c", "-lm"])
            apart = max(abs((one - other + 180) % 360 - 180) for one, other in zip(angles, expected, strict=True))
            print(f"| {roots} | ours | {size:,} | {cycles:,.0f} | {apart:.3f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
