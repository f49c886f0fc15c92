"""Links programs that call libm against the file of `dabiao-gen math`, and prints that table of docs/figures.md.

Usage: math_kits.py DABIAO_GEN [--kit KIT]... [--chip CHIP]... [OPTION OF MATH]...

Each chip has to give the host's bits, on ordinary arguments and on special ones. On RISC-V the rival is
picolibc, and is left out unless that is installed.
"""

import argparse
import json
import math
import random
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from libm import bits
from measure import AVR, COMPILERS, CORTEX_M0, flash, most_instructions, on_avr, run, write_driver

# The range of ordinary values of each argument.
ORDINARY = {
    **dict.fromkeys(["sinf", "cosf"], ((-7, 7),)),
    "tanf": ((-1.5, 1.5),),
    **dict.fromkeys(["asinf", "acosf"], ((-1, 1),)),
    **dict.fromkeys(["atanf", "tanhf"], ((-9, 9),)),
    **dict.fromkeys(["expf", "exp2f"], ((-20, 20),)),
    **dict.fromkeys(["logf", "log2f", "log10f", "sqrtf"], ((0.01, 900),)),
    **dict.fromkeys(["atan2f", "hypotf"], ((-9, 9), (-9, 9))),
    "powf": ((0.01, 20), (-3, 3)),
}
KITS = {
    "attitude": ["sinf", "cosf", "asinf", "atan2f", "sqrtf"],
    "sensors": ["expf", "logf", "powf"],
    "all": list(ORDINARY),
}
NOT_IN_AVR_LIBC = {"exp2f", "log2f"}
SPECIAL = [0.0, -0.0, 1e-45, -1e-40, 1e-10, 0.5, 1.0, -1.0, 2.0, -3.0, 1e5, 1e20, -3e38, math.inf, -math.inf, math.nan]
CASES = 50

# The flash that is counted is what the functions add to a program that has this already.
ARITHMETIC = "((x * y + x / y - (float)(int32_t)y) < x - y ? x : y)"

PROBE = """
#include <stdint.h>
#ifdef __riscv
{declarations}
#else
#include <math.h>
#endif
uint32_t probe(uint32_t i, uint32_t j) {{
    union {{ uint32_t bits; float value; }} first = {{i}}, second = {{j}};
    const float x = first.value, y = second.value;
    first.value = {expression};
    return first.bits;
}}
"""
TOOLCHAINS = {
    "cortex-m0": [*CORTEX_M0, "--specs=nano.specs"],
    "avr": AVR,
    "rv32imc": COMPILERS["rv32imc"],
    "rv32ec": COMPILERS["rv32ec"],
    "cortex-m4f": [*COMPILERS["cortex-m4"], "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard", "--specs=nano.specs"],
}
PICOLIBC = {"rv32imc": "rv32imac/ilp32", "rv32ec": "rv32eac/ilp32e"}

# On a Cortex-M0 with the default options, the most that we may take of newlib's flash and of its time.
MAX_SHARES = {"attitude": (0.22, 0.10), "sensors": (0.22, 0.06), "all": (0.22, 0.08)}


def call(name: str) -> str:
    return f"{name}({', '.join('xy'[: len(ORDINARY[name])])})"


def write_probe(folder: Path, expression: str) -> None:
    declarations = "".join(f"float {name}({', '.join(['float'] * len(spans))});" for name, spans in ORDINARY.items())
    (folder / "probe.c").write_text(PROBE.format(declarations=declarations, expression=expression))


def libm_of(chip: str) -> list[str] | None:
    """What to link for the chip's own libm, if that is installed."""
    if chip not in PICOLIBC:
        return ["-lm"]
    asked = [*TOOLCHAINS[chip][:1], "--specs=picolibc.specs", "-E", "-v", "-xc", "/dev/null"]
    said = subprocess.run(asked, capture_output=True, text=True, check=False).stderr.split()
    includes = [Path(word) for word in said if "picolibc" in word and word.endswith("/include")]
    return [f"-L{includes[0].parent / 'lib' / PICOLIBC[chip]}", "-lm", "-lc"] if includes else None


def on_host(folder: Path, pairs: list[tuple[int, int]]) -> list[int]:
    calls = "".join(f'printf("%lu\\n", (unsigned long)probe({i}u, {j}u));' for i, j in pairs)
    (folder / "host.c").write_text(f'#include <stdio.h>\n#include "probe.c"\nint main(void) {{ {calls} }}\n')
    run("cc", "-fno-builtin", "host.c", "fast.host.o", "-o", "host", folder=folder)
    return [int(word) for word in run("./host", folder=folder).split()]


def slowest(folder: Path, chip: str, linked: Sequence[str]) -> int:
    """Cycles on AVR, and instructions elsewhere."""
    return on_avr(folder, linked).cycles if chip == "avr" else most_instructions(folder, TOOLCHAINS[chip], linked)


def times(folder: Path, chip: str, name: str, libm: list[str] | None) -> tuple[int, int | None]:
    """Our time and libm's, for ordinary arguments. Our results are checked on special ones too."""
    draw, spans = random.Random(1), ORDINARY[name]
    ordinary = [(bits(draw.uniform(*spans[0])), bits(draw.uniform(*spans[-1]))) for _ in range(CASES)]
    special = [(bits(x), bits(draw.choice(SPECIAL))) for x in SPECIAL * len(spans) ** 2]
    write_probe(folder, call(name))
    pairs = special + ordinary
    cases = [(*pair, result) for pair, result in zip(pairs, on_host(folder, pairs), strict=True)]
    # Only the second run's time is kept.
    for checked in (cases[: len(special)], cases[len(special) :]):
        write_driver(folder, ["uint32_t"] * 2, "uint32_t", checked)
        ours = slowest(folder, chip, ["fast.o"])
    write_driver(folder, ["uint32_t"] * 2, "uint32_t", checked, slack=2**31 - 1)
    return ours, libm and slowest(folder, chip, libm)


def added_flash(folder: Path, chip: str, names: list[str], linked: list[str]) -> int:
    sizes = []
    for expression in (ARITHMETIC, " + ".join([ARITHMETIC, *map(call, names)])):
        write_probe(folder, expression)
        sizes.append(flash(folder, TOOLCHAINS[chip], linked))
    return sizes[1] - sizes[0]


def race(generator: Path, chip: str, kit: str, options: list[str]) -> str:
    """One row of the table."""
    names, libm = [name for name in KITS[kit] if chip != "avr" or name not in NOT_IN_AVR_LIBC], libm_of(chip)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        said = run(generator, "math", *names, f"--target={chip}", *options, "--json", "-o", "fast.c", folder=folder)
        opening = f"| {chip} | {kit} | {json.JSONDecoder().raw_decode(said)[0]['flash_bytes']:,}"
        run(*TOOLCHAINS[chip], "-Wall", "-Wextra", "-Werror", "-c", "fast.c", folder=folder)
        run("cc", "-O1", "-c", "fast.c", "-o", "fast.host.o", folder=folder)
        our_times, their_times = zip(*(times(folder, chip, name, libm) for name in names), strict=True)
        ours = [added_flash(folder, chip, names, ["fast.o"]), statistics.geometric_mean(our_times)]
        if not libm:
            return f"{opening} | {ours[0]:,} | | | {ours[1]:,.0f} | | | |"
        theirs = [added_flash(folder, chip, names, libm), statistics.geometric_mean(their_times)]
    shares = [our / their for our, their in zip(ours, theirs, strict=True)]
    is_over = any(share > most for share, most in zip(shares, MAX_SHARES[kit], strict=True))
    if chip == "cortex-m0" and not options and is_over:
        raise SystemExit(f"FAILED: {kit} takes {shares} of newlib's flash and time")
    worst, name = max((our / their, name) for our, their, name in zip(our_times, their_times, names, strict=True))
    cells = [f"{our:,.0f} | {their:,.0f} | {share:.2f}" for our, their, share in zip(ours, theirs, shares, strict=True)]
    return f"{opening} | {' | '.join(cells)} | {worst:.2f}, `{name}` |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("generator", type=Path)
    parser.add_argument("--kit", action="append", choices=KITS)
    parser.add_argument("--chip", action="append", choices=TOOLCHAINS)
    given, options = parser.parse_known_args()
    print("| chip | kit | estimate | bytes | libm's | ratio | time | libm's | ratio | worst ratio |")
    print("|---|---|" + "--:|" * 7 + "---|")
    for chip in given.chip or TOOLCHAINS:
        for kit in given.kit or KITS:
            print(race(given.generator.resolve(), chip, kit, options), flush=True)


if __name__ == "__main__":
    main()
