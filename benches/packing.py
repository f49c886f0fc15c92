#!/usr/bin/env python3
"""Prints the comparison with packTab in docs/figures.md.

For each Unicode property and each of three levels of compression, packTab's lookup is made first.
Ours gets its size as a budget, and the two are then timed.

Needs `pip install packtab==1.9.0`, a C compiler for x86-64, and `cargo build --release`.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path

GENERATOR = Path(__file__).resolve().parent.parent / "target/release/dabiao-gen"

PROPERTIES: dict[str, Callable[[str], object]] = {
    "category": unicodedata.category,
    "identifier": str.isidentifier,
    "width": unicodedata.east_asian_width,
    "bidi class": unicodedata.bidirectional,
}

# Code points are drawn from all of Unicode, and from its first plane, where nearly all text is.
LIMITS = [0x110000, 0x10000]

# The body of a C function that calls each side's generated lookup.
LOOKUPS = {
    "ours": "ours_value value = 0; ours_get(point, &value); return value;",
    "peer": "return peer_get(point);",
}

# Each lookup is inlined in a loop over the same random points. The two take turns, and the median
# of their ratios counts.
DRIVER = """
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include "ours.c"
#include "peer.c"

enum { QUERIES = 1 << 16, ROUNDS = 300 };
static uint32_t points[QUERIES];

#define TIMED(name) \\
    __attribute__((noinline, aligned(64))) static uint32_t time_##name(void) { \\
        uint32_t sum = 0; \\
        for (int at = 0; at < QUERIES; at++) sum = sum * 3 + name(points[at]); \\
        return sum; \\
    }
TIMED(ours)
TIMED(peer)

int main(int count, char **words) {
    uint32_t (*volatile rivals[])(void) = {time_ours, time_peer};
    for (int at = 0; at < QUERIES; at++) points[at] = rand() % atoi(words[count - 1]);
    for (int round = 0; round < 2 * ROUNDS; round++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        rivals[round % 2]();
        clock_gettime(CLOCK_MONOTONIC, &end);
        printf("%f ", (end.tv_sec - start.tv_sec) * 1e9 + end.tv_nsec - start.tv_nsec);
    }
    return time_ours() != time_peer();
}
"""


def run(*command: object) -> str:
    return subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True, check=True).stdout


def generate(name: str, command: list[object], folder: Path) -> tuple[int, float]:
    """Writes NAME.c. Returns its bytes of data and code, and the command's time in seconds."""
    start = time.perf_counter()
    source = run(*command)
    seconds = time.perf_counter() - start
    (folder / f"{name}.c").write_text(f"{source}\nLINKAGE uint32_t {name}(uint32_t point) {{ {LOOKUPS[name]} }}\n")
    run("cc", "-O2", "-DLINKAGE=", "-c", folder / f"{name}.c", "-o", folder / "alone.o")
    sections = [line.split() for line in run("size", "-A", folder / "alone.o").splitlines()]
    return sum(int(words[1]) for words in sections if words and words[0] in (".text", ".rodata")), seconds


def race(listing: Path, compression: int, folder: Path) -> tuple[str, list[float]]:
    """The cells of one row, and our time over packTab's for each of the limits."""
    pack_tab = [sys.executable, "-m", "packTab", f"--compression={compression}", "--name=peer", "-i", listing]
    their_bytes, their_seconds = generate("peer", pack_tab, folder)
    pack = [GENERATOR, "pack", listing, "--lang=c", "--name=ours", "--target=x86-64", f"--max-bytes={their_bytes}"]
    our_bytes, our_seconds = generate("ours", pack, folder)
    (folder / "main.c").write_text(DRIVER)
    run("cc", "-O2", "-DLINKAGE=static inline", folder / "main.c", "-o", folder / "main")
    times = [[float(word) for word in run(folder / "main", limit).split()] for limit in LIMITS]
    ratios = [
        statistics.median(ours / theirs for ours, theirs in zip(turns[::2], turns[1::2], strict=True))
        for turns in times
    ]
    cells = [f"{our_bytes:,} / {their_bytes:,}", *(f"{ratio:.2f}" for ratio in [*ratios, our_seconds / their_seconds])]
    return " | ".join(cells), ratios


def smallest_layouts(listing: Path) -> str:
    """The cells for the smallest layout on a Cortex-M0, without coded blocks and with them."""
    report = run(
        GENERATOR, "pack", listing, "--target=cortex-m0", "--prefer=size", "--json", "-o", listing.parent / "t.h"
    )
    layouts = sorted(json.loads(report)["layouts"], key=lambda one: one["flash_bytes"])
    uncoded = next(one for one in layouts if "coded" not in one["layout"])
    return " | ".join(f"{one['flash_bytes']:,} B, {one['cycles']:,}" for one in (uncoded, layouts[0]))


def main() -> None:
    print("| property | compression | bytes | time, any point | time, first plane | time to pack |")
    print("|---|--:|--:|--:|--:|--:|")
    ratios: list[float] = []
    smallest = ["| property | without coded blocks | with them |", "|---|--:|--:|"]
    for name, function in PROPERTIES.items():
        labels = [function(chr(point)) for point in range(sys.maxunicode + 1)]
        # The last code point's value comes first, as the 0 that packTab takes for its default.
        codes = {label: code for code, label in enumerate(dict.fromkeys([labels[-1], *labels]))}
        with tempfile.TemporaryDirectory() as folder:
            listing = Path(folder) / "values.txt"
            listing.write_text("\n".join(str(codes[label]) for label in labels))
            smallest.append(f"| {name} | {smallest_layouts(listing)} |")
            for compression in (1, 5, 10):
                cells, more = race(listing, compression, Path(folder))
                ratios += more
                print(f"| {name} | {compression} | {cells} |", flush=True)
    print(f"\nOur time over packTab's: {statistics.geometric_mean(ratios):.2f} in the mean, {max(ratios):.2f} at most.")
    print("", *smallest, sep="\n")


if __name__ == "__main__":
    main()
