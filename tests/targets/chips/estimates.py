"""Holds `pack`'s estimates to real compilers, and prints the table of docs/figures.md.

Usage: estimates.py DABIAO_GEN [--all]. With --all, every layout that is measured gets a line.
"""

import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

from measure import CHIPS, Measured, run, write_sources
from samples import Sample, all_samples

MAX_FLASH_ERROR = 0.15
MAX_TIME_ERROR = 0.30
MAX_OVER_PLAIN = 1.02
CASES = 200


def layouts_measured(generator: str, sample: Sample, chip: str, folder: Path) -> list[tuple[dict, Measured]]:
    """The estimate and the real cost of four layouts: the plain array, the chosen, the smallest and a middle one."""
    shape, values = sample
    (folder / "values").write_text("\n".join(map(str, values)))
    pack = [generator, "pack", "values", "--lang=c", "--name=t", "-o", "t.h", f"--target={chip}"]
    pack.append(f"--shape={','.join(map(str, shape))}")
    rows = json.loads(run(*pack, "--json", folder=folder))["layouts"]
    positions = [0, len(values) - 1, *random.Random(1).choices(range(len(values)), k=CASES)]
    cases = [(*divmod(at, len(values) // shape[0]), values[at]) for at in positions]

    found = []
    budgets = [rows[0]["flash_bytes"], None, rows[-1]["flash_bytes"], rows[len(rows) // 2]["flash_bytes"]]
    for budget in budgets:
        limit = [f"--max-bytes={budget}"] if budget else []
        report = json.loads(run(*pack, *limit, "--json", folder=folder))
        write_sources(folder, len(shape), cases)
        found.append((next(row for row in report["layouts"] if row["chosen"]), CHIPS[chip](folder)))
    return found


def main(generator: str, *flags: str) -> None:
    errors: dict[str, dict[tuple[str, str], tuple[float, float]]] = {chip: {} for chip in CHIPS}
    print("| table | " + " | ".join(f"{chip}: plain | chosen" for chip in CHIPS) + " |\n|---|--:|--:|--:|--:|")
    for name, sample in all_samples().items():
        cells = []
        for chip in CHIPS:
            with tempfile.TemporaryDirectory() as folder:
                found = layouts_measured(str(Path(generator).resolve()), sample, chip, Path(folder))
            (_, plain), (_, chosen) = found[:2]
            if chosen.flash > MAX_OVER_PLAIN * plain.flash:
                raise SystemExit(f"FAILED: {name} on {chip} takes {chosen.flash} bytes, and {plain.flash} plain")
            cells += [f"{real.flash:,} B, {real.cycles}" for real in (plain, chosen)]
            for row, real in found:
                if "--all" in flags and (name, row["layout"]) not in errors[chip]:
                    code = f"{row['flash_bytes'] - row['data_bytes']}/{real.flash - row['data_bytes']}"
                    print(f"  {chip}: code {code}, cycles {row['cycles']}/{real.cycles}: {row['layout']}")
                # A plain array is so easy to estimate that it would flatter the median.
                if not row["plain"]:
                    errors[chip][name, row["layout"]] = row["flash_bytes"] / real.flash, row["cycles"] / real.cycles
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    for chip, ratios in errors.items():
        flash, time = (
            statistics.median(abs(ratio - 1) for ratio in kind) for kind in zip(*ratios.values(), strict=True)
        )
        verdict = f"{chip}, over {len(ratios)} layouts: the median error is {flash:.0%} in flash and {time:.0%} in time"
        if flash > MAX_FLASH_ERROR or time > MAX_TIME_ERROR:
            raise SystemExit(f"FAILED: {verdict}")
        print(f"ok: {verdict}")


if __name__ == "__main__":
    main(*sys.argv[1:])
