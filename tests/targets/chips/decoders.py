#!/usr/bin/env python3
"""Runs the decoders of coded blocks on an AVR and a Cortex-M0: decoders.py DABIAO_GEN

Each must give the right values, take no static RAM, and come near the flash that the report estimates.
"""

import itertools
import json
import random
import sys
import tempfile
from pathlib import Path

import measure

# How far the real flash may be above the estimate, as a share of the estimate and in bytes.
MAX_EXCESS = 0.1, 400

# Sums each level by its place from the pen, so that the sum does not depend on the glyph's box.
GLYPH_PROBE = """#include "t.h"
uint16_t probe(uint16_t i) {
    t_value glyph;
    if (!t_get(i, &glyph)) return 0;
    uint16_t sum = glyph.advance;
    for (uint8_t row = 0; row < glyph.height; row++) {
        for (uint8_t x = 0; x < glyph.width; x++) {
            const uint8_t pair = glyph.pixels[row * ((glyph.width + 1) / 2) + x / 2];
            const uint16_t place = glyph.x_offset + x + 32 * (glyph.y_offset + glyph.height - 1 - row);
            sum += place * (x % 2 ? pair & 15 : pair >> 4);
        }
    }
    return sum;
}
"""

Cases = list[tuple[int, int, int]]


def write_font(path: Path, draw: random.Random) -> Cases:
    """A font of grey discs. Returns the sums of a few glyphs."""
    lines, cases = ["STARTFONT 2.1", "SIZE 12 72 72 4", "FONTBOUNDINGBOX 12 12 0 0"], []
    for point in range(32, 160):
        left, top, size = draw.randrange(12), draw.randrange(12), draw.randrange(20, 90)
        levels = [[min(max(size - (x - left) ** 2 - (y - top) ** 2, 0), 15) for x in range(12)] for y in range(12)]
        lines += ["STARTCHAR", f"ENCODING {point}", f"DWIDTH {size} 0", "BBX 12 12 0 0", "BITMAP"]
        lines += [*("".join(f"{level:x}" for level in row) for row in levels), "ENDCHAR"]
        total = sum((x + 32 * (11 - y)) * levels[y][x] for x, y in itertools.product(range(12), repeat=2))
        cases.append((point, 0, (size + total) % 2**16))
    path.write_text("\n".join([*lines, "ENDFONT"]))
    return cases[::40]


def write_list(path: Path, values: list[int]) -> Cases:
    path.write_text("".join(f"{value}\n" for value in values))
    return [(at, 0, values[at]) for at in (0, 127, 128, len(values) // 2, len(values) - 1)]


def check(generator: Path, folder: Path, command: list[str], coder: str, cases: Cases) -> None:
    for chip, run_on in measure.CHIPS.items():
        printed = measure.run(generator, "pack", *command, "--target", chip, "--json", "-o", "t.h", folder=folder)
        chosen = next(layout for layout in json.loads(printed)["layouts"] if layout["chosen"])
        if command[0].endswith(".bdf"):
            (folder / "probe.c").write_text(GLYPH_PROBE)
            measure.write_driver(folder, ["uint16_t"], "uint16_t", cases)
        else:
            measure.write_sources(folder, 1, cases)
        flash, estimate = run_on(folder).flash, chosen["flash_bytes"]
        if coder not in chosen["layout"] or flash > estimate * (1 + MAX_EXCESS[0]) + MAX_EXCESS[1]:
            raise SystemExit(f"FAILED: {chosen['layout']} takes {flash} bytes on {chip}, estimated at {estimate}")
        print(f"ok: {' '.join(command)} on {chip}: {flash} bytes, estimated at {estimate}")


def main() -> None:
    generator, draw = Path(sys.argv[1]).resolve(), random.Random(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        glyphs = write_font(folder / "font.bdf", draw)
        check(generator, folder, ["font.bdf"], "huffman", glyphs)
        check(generator, folder, ["font.bdf", "--prefer=size"], "arithmetic", glyphs)
        lengths = [1 + int(draw.expovariate(0.3)) ** 2 for _ in range(2000)]
        toggles = [run % 2 for run, length in enumerate(lengths) for _ in range(length)]
        check(generator, folder, ["runs.txt", "--prefer=size"], "toggles", write_list(folder / "runs.txt", toggles))
        rising = list(itertools.accumulate(draw.choices([0, 1, 900], [90, 9, 1], k=30_000)))
        check(generator, folder, ["sums.txt", "--prefer=size"], "arithmetic", write_list(folder / "sums.txt", rising))


if __name__ == "__main__":
    main()
