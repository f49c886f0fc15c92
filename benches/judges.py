#!/usr/bin/env python3
"""Prints the table of short sources in docs/figures.md.

The rival is what a contestant writes in Python: lzma and base85 of the values or of their differences,
whichever is shorter, and 220 bytes to decode that. Needs `cargo build --release`.
"""

import base64
import bisect
import itertools
import lzma
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GENERATOR = Path(__file__).resolve().parent.parent / "target/release/dabiao-gen"
DECODER_BYTES = 220


def primes_below(limit: int) -> list[int]:
    sieve = bytearray([0, 0]) + bytearray([1]) * (limit - 2)
    for prime in filter(sieve.__getitem__, range(int(limit**0.5) + 1)):
        sieve[prime * prime :: prime] = bytes(len(range(prime * prime, limit, prime)))
    return list(itertools.compress(itertools.count(), sieve))


def collatz_steps(number: int) -> int:
    steps = 0
    while number > 1:
        number, steps = 3 * number + 1 if number % 2 else number // 2, steps + 1
    return steps


def tables() -> dict[str, list[int]]:
    primes = primes_below(10**8)
    factorials = itertools.accumulate(range(1, 10_000), lambda product, n: product * n % (10**9 + 7), initial=1)
    return {
        "10,000 factorials modulo 10⁹ + 7": list(factorials),
        "The primes up to every 2,000th number, to 10⁸": [bisect.bisect(primes, 2000 * at) for at in range(50_001)],
        "The primes below a million": primes[: bisect.bisect(primes, 10**6)],
        "Collatz steps, to 50,000": [collatz_steps(number) for number in range(1, 50_001)],
    }


def by_lzma(numbers: list[int]) -> int:
    least = min(numbers)
    size = next(size for size in (1, 2, 4, 8) if max(numbers) - least < 256**size)
    data = b"".join((number - least).to_bytes(size, "little") for number in numbers)
    return DECODER_BYTES + len(base64.b85encode(lzma.compress(data, lzma.FORMAT_ALONE, preset=9 | lzma.PRESET_EXTREME)))


def packed(values: list[int], path: Path, option: str) -> int:
    text = "".join(f"{value}\n" for value in values)
    subprocess.run([GENERATOR, "pack", "-", option, "-o", path], input=text, text=True, check=True)
    return path.stat().st_size


def seconds_to_read(values: list[int], folder: Path) -> float:
    """The time that a new Python takes to print every value of t.py."""
    script, start = f"from t import t_get; print(*map(t_get, range({len(values)})))", time.perf_counter()
    printed = subprocess.run([sys.executable, "-Bc", script], cwd=folder, capture_output=True, check=True).stdout
    seconds = time.perf_counter() - start
    if list(map(int, printed.split())) != values:
        raise SystemExit("FAILED: wrong values")
    return seconds


def main() -> None:
    print("| table | lzma | `--compact`, in C | `--unpack`: Python | C | Rust | seconds in Python |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    ratios = []
    for title, values in tables().items():
        rival = min(by_lzma(values), by_lzma([later - one for one, later in itertools.pairwise(values)]))
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            sizes = [packed(values, folder / "t.h", "--compact")]
            sizes += [packed(values, folder / f"t.{language}", "--unpack") for language in ("py", "h", "rs")]
            cells = [title, *(f"{size:,}" for size in [rival, *sizes]), f"{seconds_to_read(values, folder):.1f}"]
        ratios.append([size / rival for size in sizes])
        print("|", " | ".join(cells), "|", flush=True)
    means = " | ".join(f"{statistics.geometric_mean(column):.2f}" for column in zip(*ratios, strict=True))
    print(f"| **Mean, over lzma** | | {means} | |")


if __name__ == "__main__":
    main()
