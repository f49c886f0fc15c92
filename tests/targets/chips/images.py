"""Replaces the tables of three real libraries, by `scan`'s commands, and prints that table of docs/figures.md.

Usage: images.py DABIAO_GEN FATFS CMSIS_DSP ZLIB, where each of those is a folder with that library's source.

Each library is copied, and linked for a Cortex-M4F with a probe that calls it and prints a digest of its results.
The edits below are the manual's recipe, as patterns. The digest has to be the same after them.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import run

COMPILER = "arm-none-eabi-gcc -mthumb -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard -Os -g -I. "
COMPILER += "-Werror=int-conversion -Werror=int-to-pointer-cast "
COMPILER += "-ffunction-sections -fdata-sections -Wl,--gc-sections -nostartfiles --specs=nano.specs --specs=nosys.specs"

# With TIMED, a probe does less, since tracing is slow. The instructions of these functions are not counted.
HARNESS = {"draw", "fold", "probe", "_start"}
PROBE = r"""
#include <stddef.h>
#include <stdint.h>
static uint32_t state = 1, digest;
static uint32_t draw(void) { return (state = state * 1664525u + 1013904223u) >> 8; }
static void fold(const void *bytes, size_t count) { while (count--) digest = digest * 31 + ((uint8_t *)bytes)[count]; }
%s
void _start(void) {
    probe();
    __asm__ volatile("mov r1, %%0\n movs r2, #4\n movs r0, #1\n movs r7, #4\n svc 0\n movs r0, #0\n movs r7, #1\n svc 0"
        : : "l"(&digest) : "r0", "r1", "r2", "memory");
}
"""


@dataclass
class Library:
    title: str
    flags: str
    sources: list[str]
    probe: str
    # The lookups to use, of those that `scan` offers.
    tables: list[str]
    # Each edit is a glob of files, a pattern and its replacement.
    edits: list[tuple[str, str, str]]


def reading(table: str, pointers: str) -> list[tuple[str, str]]:
    """The edits that turn each read through these pointers into a call."""
    return [
        (rf"\b({pointers}) ?\[([^]]+)\]", rf"{table}_read(\1 + (\2))"),
        (rf"= \*({pointers})\+\+", rf"= {table}_read(\1++)"),
    ]


def within(files: str, *edits: tuple[str, str]) -> list[tuple[str, str, str]]:
    return [(files, *edit) for edit in edits]


FATFS = Library(
    "FatFs's code page 936",
    "-Isource",
    ["source/ffunicode.c"],
    """#include "ff.h"
void probe(void) {
    for (uint32_t code = 0; code < 65536; code += TIMED ? 97 : 1) {
        const WCHAR both[] = {ff_uni2oem(code, 936), ff_oem2uni(code, 936)};
        fold(both, sizeof both);
    }
}""",
    ["uni2oem936", "oem2uni936"],
    within("source/ffunicode.c", (r"= (\w{3}2\w{3}936)\[i\]", r"= \1_read(\1_\1 + i)")),
)

TRANSFORMS = "Source/TransformFunctions/arm_"
CMSIS_DSP = Library(
    "CMSIS-DSP's FFTs",
    "-D__GNUC_PYTHON__ -IInclude -IPrivateInclude",
    [f"Source/CommonTables/arm_{name}.c" for name in ("common_tables", "const_structs")]
    + [f"{TRANSFORMS}cfft_{name}.c" for name in ("f32", "q15", "init_f32", "init_q15", "radix8_f32", "radix4_q15")]
    + [f"{TRANSFORMS}{name}.c" for name in ("bitreversal2", "rfft_fast_f32", "rfft_fast_init_f32")],
    """#include "arm_math.h"
static float32_t floats[8192], spectrum[4096];
static q15_t fixed[8192];
void probe(void) {
    for (unsigned size = TIMED ? 512 : 16; size <= (TIMED ? 512 : 4096); size *= 2) {
        arm_cfft_instance_f32 of_floats;
        arm_cfft_instance_q15 of_fixed;
        arm_rfft_fast_instance_f32 of_reals;
        for (unsigned is_inverse = 0; is_inverse < 2; is_inverse++) {
            for (unsigned at = 0; at < 2 * size; at++) floats[at] = fixed[at] = draw();
            arm_cfft_init_f32(&of_floats, size);
            arm_cfft_f32(&of_floats, floats, is_inverse, 1);
            arm_cfft_init_q15(&of_fixed, size);
            arm_cfft_q15(&of_fixed, fixed, is_inverse, 1);
            fold(floats, 8 * size), fold(fixed, 4 * size);
            if (arm_rfft_fast_init_f32(&of_reals, size) != ARM_MATH_SUCCESS) continue;
            arm_rfft_fast_f32(&of_reals, floats, spectrum, is_inverse);
            fold(spectrum, 4 * size);
        }
    }
}""",
    ["twiddleCoef", "twiddleCoef_rfft", "twiddleCoef_q15"],
    [
        *within(
            "Include/dsp/transform_functions.h",
            (r"const float32_t \*pTwiddle;(?=[^}]*\} arm_cfft_instance_f32)", "twiddleCoef_pointer pTwiddle;"),
            (
                r"const q15_t \*pTwiddle;(?=[^}]*\} arm_cfft_(radix4_)?instance_q15)",
                "twiddleCoef_q15_pointer pTwiddle;",
            ),
            (r"const float32_t \* ?pTwiddleRFFT;", "twiddleCoef_rfft_pointer pTwiddleRFFT;"),
        ),
        *within(
            "Source/CommonTables/arm_const_structs.c",
            (r"(?m)(?<=\d, )twiddleCoef_\d+(?=, armBit)", r"twiddleCoef_\g<0>"),
            (r"(?m)(?<=\d, )twiddleCoef_\d+_q15(?=, armBit)", r"twiddleCoef_q15_\g<0>"),
        ),
        *within(f"{TRANSFORMS}cfft_init_[fq][31][25].c", (r"pTwiddle = NULL", "pTwiddle = 0")),
        *within(
            "Source/*/*.c",
            (r"\(float32_t \*\) ?(twiddleCoef_rfft_\d+)", r"twiddleCoef_rfft_\1"),
        ),
        *within(
            f"{TRANSFORMS}rfft_fast_f32.c",
            (r"const float32_t \* ?pCoeff", "twiddleCoef_rfft_pointer pCoeff"),
            *reading("twiddleCoef_rfft", "pCoeff"),
        ),
        *within(
            f"{TRANSFORMS}cfft_*f32.c",
            (r"const float32_t \* (pCoef,|tw =)", r"twiddleCoef_pointer \1"),
            (r"const float32_t \*tw2, \*tw3, \*tw4", "twiddleCoef_pointer tw2, tw3, tw4"),
            (r"\(float32_t \*\) S->pTwiddle", "S->pTwiddle"),
            *reading("twiddleCoef", r"pCoef|tw\d?"),
        ),
        *within(
            f"{TRANSFORMS}cfft_*q15.c",
            (r"const q15_t \* (pCoef\w*[,)])", r"twiddleCoef_q15_pointer \1"),
            (r"\(q15_t\*\)(S->pTwiddle|pCoef)", r"\1"),
            *reading("twiddleCoef_q15", "pCoef|pCoef16"),
        ),
    ],
)

ZLIB = Library(
    "zlib",
    "",
    [f"{name}.c" for name in ("adler32", "crc32", "deflate", "inflate", "inffast", "inftrees", "trees", "zutil")],
    """#include "zlib.h"
static unsigned char heap[400000], text[TIMED ? 4000 : 20000], packed[24000], unpacked[20000];
static size_t used;
static void *take(void *unused, unsigned count, unsigned size) { return heap + (used += count * size) - count * size; }
static void give(void *unused, void *memory) {}
void probe(void) {
    for (size_t at = 0; at < sizeof text; at++) {
        text[at] = at > 999 && draw() % 8 ? text[at - 1 - at / 64 * 37 % 999] : 'a' + draw() % 26;
    }
    z_stream out = {text, sizeof text, 0, packed, sizeof packed, .zalloc = take, .zfree = give};
    deflateInit2(&out, 6, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY), deflate(&out, Z_FINISH);
    z_stream in = {packed, out.total_out, 0, unpacked, sizeof unpacked, .zalloc = take, .zfree = give};
    const int status = (inflateInit2(&in, 31), inflate(&in, Z_FINISH));
    fold(packed, out.total_out), fold(unpacked, in.total_out), fold(&status, sizeof status);
}""",
    ["crc_table", "crc_braid_table", "dist_code"],
    [
        *within(
            "crc32.c",
            (r"(?<=\^ )crc_table\[(.+?& 0xff)\]", r"crc_table_read(crc_table_crc_table + (\1))"),
            (
                r"crc_braid_table\[(\w)\]\[(.+)\];",
                r"crc_braid_table_read(crc_braid_table_crc_braid_table + \1 * 256 + (\2));",
            ),
        ),
        *within("deflate.h", (r"_dist_code\[(dist|256.+?)\]", r"dist_code_read(dist_code_dist_code + (\1))")),
    ],
)


def link(folder: Path, library: Library, *options: str, is_timed: bool = False) -> int:
    """Makes the file `image`, and gives its flash."""
    flags = [*COMPILER.split(), *library.flags.split(), f"-DTIMED={int(is_timed)}", *options]
    run(*flags, "probe.c", *library.sources, "-o", "image", folder=folder)
    return sum(map(int, run("arm-none-eabi-size", "image", folder=folder).splitlines()[1].split()[:2]))


def measure(folder: Path, library: Library, *options: str) -> tuple[int, int, bytes]:
    """The flash, the instructions and the digest. It leaves the whole probe's image."""
    link(folder, library, *options, is_timed=True)
    run("qemu-arm", "-singlestep", "-d", "exec,nochain", "-D", "trace", "image", folder=folder)
    with (folder / "trace").open() as trace:
        instructions = sum(line.split()[-1] not in HARNESS for line in trace)
    flash = link(folder, library, *options)
    return flash, instructions, subprocess.check_output(["qemu-arm", "image"], cwd=folder)


def edit(folder: Path, library: Library) -> int:
    """Makes the edits, and counts the lines that they change in the files that are compiled."""
    originals: dict[Path, str] = {}
    for files, pattern, replacement in library.edits:
        paths = [
            one for one in folder.glob(files) if one.suffix == ".h" or str(one.relative_to(folder)) in library.sources
        ]
        for path in paths:
            text = path.read_text(encoding="latin-1")
            originals.setdefault(path, text)
            path.write_text(re.sub(pattern, replacement, text), encoding="latin-1")
    both = [(text.split("\n"), path.read_text(encoding="latin-1").split("\n")) for path, text in originals.items()]
    return sum(old != new for before, after in both for old, new in zip(before, after, strict=True))


def replace(generator: Path, folder: Path, library: Library) -> str:
    """One row of the table."""
    (folder / "probe.c").write_text(PROBE % library.probe)
    flash, instructions, digest = measure(folder, library)
    lines = run(generator, "scan", "image", folder=folder).splitlines()
    headers = [f"{table}_packed.h" for table in library.tables]
    commands = [
        line for line in lines if line.startswith("test -e") or line.endswith(tuple(f" {one}" for one in headers))
    ]
    script = "\n".join(commands).replace("dabiao-gen", str(generator))
    run("sh", "-ec", script, folder=folder)

    changed = edit(folder, library)
    includes = [f'#include "{header}"\n' for header in headers]
    (folder / "tables.h").write_text("".join([f"#define {table}_SHARED\n" for table in library.tables] + includes))
    (folder / "tables.c").write_text("")
    defines = [f"-D{table}_DEFINE" for table in library.tables]
    run(*COMPILER.split(), "-include", "tables.h", *defines, "-c", "tables.c", folder=folder)
    new_flash, new_instructions, new_digest = measure(folder, library, "-include", "tables.h", "tables.o")
    if new_digest != digest:
        raise SystemExit(f"FAILED: {library.title} gives other results")
    # The arrays have left the image, and the commands still have to work.
    run("sh", "-ec", script, folder=folder)
    cells = f"{flash:,} | {new_flash:,} | {flash - new_flash:,} | {new_instructions / instructions:.2f} | {changed}"
    return f"| {library.title} | {cells} |"


def main(generator: str, *clones: str) -> None:
    print("| image | bytes | after | saved | instructions, over those before | changed lines |\n|---|" + "--:|" * 5)
    for clone, library in zip(clones, (FATFS, CMSIS_DSP, ZLIB), strict=True):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(shutil.copytree(clone, Path(scratch) / "copy", ignore=shutil.ignore_patterns(".git")))
            if library is FATFS:
                options = folder / "source/ffconf.h"
                text = re.sub(r"(#define FF_CODE_PAGE\s+)\d+", r"\g<1>936", options.read_text(encoding="latin-1"))
                options.write_text(re.sub(r"(#define FF_USE_LFN\s+)\d", r"\g<1>1", text), encoding="latin-1")
            print(replace(Path(generator).resolve(), folder, library), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
