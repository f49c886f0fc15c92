#!/usr/bin/env python3
"""Prints the table of fonts in docs/figures.md: fonts.py DABIAO_GEN

FreeType draws each font into a BDF file, as it did for the rivals, whose figures are recorded here.
The time is that of the slowest glyph in a sample of up to 48.

Needs `pip install freetype-py==2.5.1`, and from Debian 12: xfonts-base, xfonts-75dpi, xfonts-terminus,
xfonts-wqy, xfonts-unifont, fonts-font-awesome and fonts-dejavu-core.
"""

import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import freetype
import measure


@dataclass
class Font:
    name: str
    file: str
    size: int
    depth: int
    code_points: list[int]
    # Those of u8g2 for one bit a pixel, and otherwise of LVGL.
    rival_flash: int
    rival_instructions: int


def hanzi(count: int) -> list[int]:
    """ASCII, and the first so many Chinese characters of GB 2312."""
    pairs = (bytes([row, cell]) for row in range(0xB0, 0xF8) for cell in range(0xA1, 0xFF))
    decoded = (pair.decode("gb2312", "ignore") for pair in pairs)
    return ASCII + [ord(text) for text in decoded if text][:count]


ASCII = list(range(32, 127))
LATIN = ASCII + list(range(160, 256))
CYRILLIC = [*LATIN, *range(0x100, 0x180), *range(0x400, 0x460)]
ICONS = list(range(0xF000, 0xF100))
DEJAVU = "truetype/dejavu/DejaVuSans.ttf"
MONO = [
    Font("Fixed 6x10", "X11/misc/6x10.pcf.gz", 10, 1, ASCII, 1479, 2296),
    Font("Helvetica 24", "X11/75dpi/helvR24.pcf.gz", 25, 1, ASCII, 2753, 13362),
    Font("Terminus 16", "X11/misc/ter-u16n_unicode.pcf.gz", 16, 1, CYRILLIC, 6454, 5578),
    Font("WenQuanYi 12", "X11/misc/wenquanyi_9pt.pcf", 12, 1, hanzi(3755), 105125, 8681),
    Font("Unifont 16", "X11/misc/unifont.pcf.gz", 16, 1, hanzi(6763), 291846, 12129),
    Font("Font Awesome 24", "truetype/font-awesome/fontawesome-webfont.ttf", 24, 1, ICONS, 10913, 16460),
]
GREY = [
    Font("DejaVu Sans 14", DEJAVU, 14, 4, LATIN, 8385, 12968),
    Font("DejaVu Sans 28", DEJAVU, 28, 4, LATIN, 20103, 45103),
]

PROBE = """#include "t.h"
int32_t probe(uint32_t i) {
    t_value glyph;
    if (!t_get(i, &glyph)) return -1;
    __asm__ volatile("" : : "r"(&glyph) : "memory");
    return glyph.advance;
}
"""


def rows_in_hex(bitmap: freetype.Bitmap, depth: int) -> list[str]:
    """FreeType gives one bit a pixel packed already, and grey levels as a byte each."""
    data = bytes(bitmap.buffer)
    rows = [data[at * bitmap.pitch : (at + 1) * bitmap.pitch] for at in range(bitmap.rows)]
    if depth == 1:
        return [row.hex() for row in rows]
    return [row[: bitmap.width].hex()[::2] + "0" * (bitmap.width % 2) for row in rows]


def write_bdf(font: Font, path: Path) -> dict[int, tuple[int, int]]:
    """Returns the advance and the pixels of each glyph, by its code point."""
    face = freetype.Face(f"/usr/share/fonts/{font.file}")
    if face.is_scalable:
        face.set_pixel_sizes(0, font.size)
    else:
        face.select_size(0)
    hinting = freetype.FT_LOAD_TARGET_MONO if font.depth == 1 else freetype.FT_LOAD_TARGET_LIGHT
    lines = ["STARTFONT 2.1", f"SIZE {font.size} 72 72 {font.depth}", f"FONTBOUNDINGBOX {font.size} {font.size} 0 0"]
    glyphs = {}
    for point in sorted(point for point in font.code_points if face.get_char_index(point)):
        face.load_char(point, freetype.FT_LOAD_RENDER | hinting)
        slot, bitmap = face.glyph, face.glyph.bitmap
        advance = (slot.advance.x + 32) // 64
        glyphs[point] = advance, bitmap.width * bitmap.rows
        box = f"BBX {bitmap.width} {bitmap.rows} {slot.bitmap_left} {slot.bitmap_top - bitmap.rows}"
        lines += ["STARTCHAR", f"ENCODING {point}", f"DWIDTH {advance} 0", box, "BITMAP"]
        lines += [*rows_in_hex(bitmap, font.depth), "ENDCHAR"]
    path.write_text("\n".join([*lines, "ENDFONT"]))
    return glyphs


def costs(generator: Path, folder: Path, options: list[str], cases: list[tuple[int, int, int]]) -> list[float]:
    """The flash, the instructions of the slowest case, and the seconds to pack."""
    start = time.perf_counter()
    measure.run(generator, "pack", "t.bdf", "--target=cortex-m0", *options, "-o", "t.h", folder=folder)
    seconds = time.perf_counter() - start
    (folder / "probe.c").write_text(PROBE)
    measure.write_driver(folder, ["uint32_t"], "int32_t", cases)
    return [measure.flash(folder, measure.CORTEX_M0), measure.most_instructions(folder, measure.CORTEX_M0, []), seconds]


def race(generator: Path, font: Font, folder: Path) -> list[float]:
    """Prints a font's row, and returns its four ratios."""
    glyphs = write_bdf(font, folder / "t.bdf")
    sample = list(glyphs)[:: -1 - len(glyphs) // 48]
    flash, steps, _ = costs(generator, folder, [], [(point, 0, glyphs[point][0]) for point in sample])
    # A trace of the whole sample would take gigabytes, so the smallest layout has only its largest glyph timed.
    largest = max(sample, key=lambda point: glyphs[point][1])
    least, most_steps, seconds = costs(generator, folder, ["--prefer=size"], [(largest, 0, glyphs[largest][0])])
    rivals = [font.rival_flash, font.rival_instructions] * 2
    ratios = [ours / theirs for ours, theirs in zip([flash, steps, least, most_steps], rivals, strict=True)]
    cells = [font.name, f"{len(glyphs):,}", f"{font.rival_flash:,}", f"{flash:,}"]
    print("|", " | ".join([*cells, *(f"{ratio:.2f}" for ratio in ratios), f"{seconds:.1f}"]), "|", flush=True)
    return ratios


def main() -> None:
    generator = Path(sys.argv[1]).resolve()
    print("| font | glyphs | rival's flash | ours | ratio | time | smallest: flash | time | seconds to pack |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for rival, fonts in [("u8g2", MONO), ("LVGL", GREY)]:
        with tempfile.TemporaryDirectory() as folder:
            rows = [race(generator, font, Path(folder)) for font in fonts]
        means = " | ".join(f"{statistics.geometric_mean(column):.2f}" for column in zip(*rows, strict=True))
        print(f"| **Mean, over {rival}** | | | | {means} | |")


if __name__ == "__main__":
    main()
