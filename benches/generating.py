#!/usr/bin/env python3
"""Prints what generating a table costs, for docs/figures.md: time and memory, and the size of the source.

Needs GNU time, a C compiler, and `cargo build --release`.
"""

import math
import os
import random
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

GENERATOR = Path(__file__).resolve().parent.parent / "target/release/dabiao-gen"
MILLION = 1_000_000
FLOATS = "--key-type f32 --type f32"
LIBM = "sinf cosf sincosf tanf asinf acosf atanf atan2f expf exp2f tanhf logf log2f log10f powf sqrtf hypotf"

chance = random.Random(1)


def noisy_sine() -> Iterator[float]:
    return (round(9999 * math.sin(x / 1e5) + chance.uniform(-1, 1), 3) for x in range(MILLION))


def scattered_keys(count: int) -> Iterator[str]:
    return (f"{key},{key % 1000}" for key in chance.sample(range(1 << 62), count))


def words(count: int) -> Iterator[str]:
    return (f"w{key:x},{key % 1000}" for key in chance.sample(range(1 << 40), count))


def factorials() -> Iterator[int]:
    product = 1
    for n in range(10_000):
        product = product * max(n, 1) % (10**9 + 7)
        yield product


def pairs(least: int, most: int) -> str:
    return f"--domain x={least}..{most} --domain y={least}..{most}"


FORMULAS: dict[str, str] = {
    "A 16-bit sine within 1.5": "'32767*sin(2*pi*x/32768)' --domain x=0..32767 --max-error 1.5",
    "`256*sqrt(x)` within 1.5, for 2³² arguments": "'256*sqrt(x)' --domain x=0..2^32-1 --max-error 1.5",
    "`exp(x)` within a share of 2e-5, for floats within ±10": f"'exp(x)' --domain x=-10..10 {FLOATS} "
    "--relative-error 2e-5",
    "`sin(x)` within 1e-4, for floats within ±1000": f"'sin(x)' --domain x=-1000..1000 {FLOATS} --max-error 1e-4",
    "`tanh(x)` within 1e-4 and monotone, for floats within ±8": f"'tanh(x)' --domain x=-8..8 {FLOATS} "
    "--max-error 1e-4 --monotone",
    "`atan2` within 1, for all 2²⁴ pairs of 12 bits": f"'1800/pi*atan2(y,x)' {pairs(-2048, 2047)} --max-error 1",
    "A slanted wave within 8, for 2³² pairs": f"'1000*sin(x/2000+y/1500)' {pairs(0, 65535)} --max-error 8",
    "`x*y/(x+y+100)` within 4, for 2³² pairs": f"'x*y/(x+y+100)' {pairs(0, 65535)} --max-error 4",
    "A slanted crease within 2, for 2²⁰ pairs": f"'abs(x-2*y)+x*y/999' {pairs(0, 1023)} --max-error 2",
}

# Each has its rows, and the options for them.
FILES: dict[str, tuple[Callable[[], Iterable[object]], str]] = {
    "A million values of `256*sqrt(x)`, exact": (lambda: (round(256 * x**0.5) for x in range(MILLION)), ""),
    "16 million of them": (lambda: (round(256 * x**0.5) for x in range(16 * MILLION)), ""),
    "A million of them, within 1": (lambda: (256 * x**0.5 for x in range(MILLION)), "--max-error 1"),
    "A million values of a sine, with noise of about the error": (noisy_sine, "--max-error 1.5"),
    "A million random keys of 62 bits": (lambda: scattered_keys(MILLION), "--keys"),
    "Eight million of them": (lambda: scattered_keys(8 * MILLION), "--keys"),
    "100,000 words": (lambda: words(100_000), "--keys --key-type text"),
    "A million words": (lambda: words(MILLION), "--keys --key-type text"),
}


def write_rows(rows: Iterable[object]) -> None:
    with open("rows.txt", "w") as file:
        file.writelines(f"{row}\n" for row in rows)


def cost(command: str) -> str:
    """The elapsed seconds and the peak megabytes of a command, as two cells."""
    start = time.perf_counter()
    # GNU time starts the command afresh. A child of ours would count this process's memory as its own.
    subprocess.run(["time", "-f", "%M", "-o", "peak", *shlex.split(command)], check=True, stderr=subprocess.DEVNULL)
    return f"{time.perf_counter() - start:.1f} | {int(Path('peak').read_text()) // 1000:,}"


def print_times() -> None:
    print("| job | seconds | MB |\n|---|--:|--:|")
    for job, formula in FORMULAS.items():
        print(f"| {job} | {cost(f'{GENERATOR} pack --formula {formula} --target cortex-m0 -o t.h')} |")
    for job, (rows, options) in FILES.items():
        write_rows(rows())
        print(f"| {job} | {cost(f'{GENERATOR} pack rows.txt {options} -o t.h')} |", flush=True)
    for bits in (16, 22):
        command = f"{GENERATOR} math {LIBM} --bits {bits} --target cortex-m0 -o t.h"
        print(f"| All 17 of libm's functions, to {bits} bits | {cost(command)} |")
    print(f"| The game, with `emit game --max 255` | {cost(f'{GENERATOR} emit game --max 255 -o t.h')} |")

    write_rows(chance.getrandbits(32) for _ in range(MILLION))
    subprocess.run([GENERATOR, "pack", "rows.txt", "-o", "t.h"], check=True)
    Path("t.c").write_text('#include "t.h"\nbool get(uint32_t i, t_value *out) { return t_get(i, out); }\n')
    print(f"| `cc -O2` on the header for a million random 32-bit values | {cost('cc -O2 -c t.c')} |")


def print_sizes() -> None:
    print("\n| source bytes | C | compact | Rust | compact | Python | compact |\n|---|--:|--:|--:|--:|--:|--:|")
    write_rows(factorials())
    for table, command in {
        "10,000 factorials modulo 10⁹ + 7": "pack rows.txt --name f",
        "The game": "emit game",
    }.items():
        forms = [f"--lang {language} {form}" for language in ("c", "rust", "python") for form in ("", "--compact")]
        sizes = (len(subprocess.check_output([GENERATOR, *f"{command} {form}".split()])) for form in forms)
        print(f"| {table} | {' | '.join(f'{size:,}' for size in sizes)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_times()
        print_sizes()
