"""Holds `pack`'s estimates of flash to real compilers, at worst, on random tables of every width.

Usage: worst_flash.py DABIAO_GEN [TABLES]
"""

import json
import math
import random
import statistics
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import COMPILERS, flash, run, write_probe

MAX_ERROR = 0.25
# A smaller lookup is not counted, since the probe's own few bytes would dominate its error.
MIN_BYTES = 100
WIDTHS = [8, 12, 16, 24, 32, 40, 48, 64]
SHAPES = [math.sqrt, lambda x: x * x, lambda x: math.sin(math.pi * x), lambda x: (1 + math.sin(math.tau * x)) / 2]


@dataclass
class Job:
    rows: list[object]
    options: list[str]
    argument_types: list[str]


def random_job(seed: int) -> Job:
    chance = random.Random(seed)
    bits, length, shape = chance.choice(WIDTHS), chance.choice([12, 20, 40, 100, 256]), chance.choice(SHAPES)

    def curve(width: int, count: int) -> list[object]:
        return [int((2**width - 1) * 0.999 * shape(at / count)) for at in range(count)]

    key_bits = max(16, bits)
    keys = sorted({chance.getrandbits(key_bits) for _ in range(length)})
    key_type = [f"uint{max(32, 1 << (key_bits - 1).bit_length())}_t"]
    ranges = zip(keys[::2], keys[1::2], strict=False)
    few = [chance.getrandbits(bits) for _ in range(5)]
    narrow, index = min(bits, 32), ["uint16_t"]
    jobs = [
        Job(curve(bits, length), [], index),
        Job(curve(narrow, 16 * length), [f"--max-error={1 + 2**narrow // 2000}"], index),
        Job(curve(bits, 3 * length), [f"--shape={length},3"], index * 2),
        Job([chance.getrandbits(bits) for _ in range(length)], [], index),
        Job([chance.choice(few) * (chance.random() < 0.3) for _ in range(3 * length)], [], index),
        Job([f"{key},{chance.randrange(200)}" for key in keys], ["--keys"], key_type),
        Job([f"{first}..{last},{chance.randrange(200)}" for first, last in ranges], ["--keys"], key_type),
    ]
    return jobs[seed % len(jobs)]


def sizes(generator: Path, job: Job, chip: str, folder: Path) -> Iterator[tuple[int, int, str]]:
    """The estimate, the real size and the name of the fastest, the chosen and the smallest layout."""
    (folder / "rows").write_text("".join(f"{row}\n" for row in job.rows))
    write_probe(folder, job.argument_types)
    pack = [generator, "pack", "rows", "--no-header", "--lang=c", "--name=t", "-o", "t.h", f"--target={chip}"]
    for goal in ["--prefer=speed"], [], ["--prefer=size"]:
        report = json.loads(run(*pack, *job.options, *goal, "--json", folder=folder))
        chosen = next(row for row in report["layouts"] if row["chosen"])
        yield chosen["flash_bytes"], flash(folder, COMPILERS[chip]), chosen["layout"]


def main(generator: str, tables: str = "42") -> None:
    for chip in COMPILERS:
        errors: dict[str, float] = {}
        for seed in range(int(tables)):
            with tempfile.TemporaryDirectory() as folder:
                for estimate, real, layout in sizes(Path(generator).resolve(), random_job(seed), chip, Path(folder)):
                    if real > MIN_BYTES:
                        errors[f"table {seed}, {layout}: {estimate} for {real}"] = abs(estimate / real - 1)
        worst = max(errors, key=errors.__getitem__)
        verdict = (
            f"{chip}, over {len(errors)} layouts: flash is off by {statistics.median(errors.values()):.0%} "
            f"in the median, and by {errors[worst]:.0%} at worst ({worst})"
        )
        if errors[worst] > MAX_ERROR:
            raise SystemExit(f"FAILED: {verdict}")
        print(f"ok: {verdict}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
