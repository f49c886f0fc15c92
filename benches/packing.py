#!/usr/bin/env python3
"""Prints the table in docs/packing.md: bytes and nanoseconds for our C, packTab's and a flat array.

Needs `pip install packtab==1.9.0`, a C compiler, and `cargo build --release`.
"""

import math
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent.parent / "target/release"

# Each lookup is inlined in a loop over the same random indices. The rivals take turns, and the best
# round of each counts.
DRIVER = """
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include "four.h"
#include "nine.h"
#include "peer.h"
#include "flat.h"

enum { QUERIES = 1 << 16, ROUNDS = 200 };
static uint32_t queries[QUERIES][3];

#define TIMED(name, lookup) \\
    __attribute__((noinline)) static uint32_t name(void) { \\
        uint32_t sum = 0; \\
        for (int at = 0; at < QUERIES; at++) { \\
            const uint32_t *q = queries[at]; four_value value = 0; \\
            lookup; \\
            sum = sum * 3 + (four_value)value; \\
        } \\
        return sum; \\
    }
TIMED(time_flat, if (INDEX < COUNT) value = flat[INDEX])
TIMED(time_peer, value = peer_get(INDEX))
TIMED(time_four, four_get(ARGUMENTS, &value))
TIMED(time_nine, nine_get(ARGUMENTS, &value))

int main(void) {
    uint32_t (*volatile rivals[])(void) = {time_flat, time_peer, time_four, time_nine};
    double best[4] = {1e9, 1e9, 1e9, 1e9};
    for (int at = 0; at < 3 * QUERIES; at++) queries[at / 3][at % 3] = rand() % SIDE;
    for (int round = 0; round < 4 * ROUNDS; round++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        rivals[round % 4]();
        clock_gettime(CLOCK_MONOTONIC, &end);
        const double each = ((end.tv_sec - start.tv_sec) * 1e9 + end.tv_nsec - start.tv_nsec) / QUERIES;
        if (each < best[round % 4]) best[round % 4] = each;
    }
    for (int rival = 0; rival < 4; rival++) {
        if (rivals[rival]() != time_flat()) return 1;
        printf("%.1f ", best[rival]);
    }
}
"""


def run(*command: object, text: str = "") -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def crc32_entry(byte: int) -> int:
    for _ in range(8):
        byte = (byte >> 1) ^ (0xEDB88320 if byte & 1 else 0)
    return byte


def tables() -> dict[str, list[int]]:
    characters = [chr(point) for point in range(sys.maxunicode + 1)]
    categories = [unicodedata.category(character) for character in characters]
    codes = {category: code for code, category in enumerate(dict.fromkeys(categories))}
    states = "".join(f"{at // 2500} {at // 50 % 50} {at % 50}\n" for at in range(50**3))
    return {
        "sine": [round(math.sin(math.tau * step / 4096) * 32767) for step in range(4096)],
        "gamma": [round((level / 4095) ** 2.2 * 4095) for level in range(4096)],
        "crc32": [crc32_entry(byte) for byte in range(256)],
        "category": [codes[category] for category in categories],
        "identifier": [int(character.isidentifier()) for character in characters],
        "game": [int(line.replace(".", "")) for line in run(PROGRAMS / "dabiao", "game", text=states).split()],
    }


def data_bytes(source: str) -> int:
    arrays = re.findall(r"int(\d+)_t \w+\[(\d+)\][^;=]*=", source)
    return sum(int(bits) // 8 * int(length) for bits, length in arrays)


def row(name: str, values: list[int], folder: Path) -> str:
    listing = folder / "values.txt"
    listing.write_text("\n".join(map(str, values)))
    is_cube = name == "game"
    shape = ["--shape=50,50,50"] if is_cube else []
    ours = [PROGRAMS / "dabiao-gen", "pack", listing, "--lang=c", *shape]
    commands = {
        "peer": [sys.executable, "-m", "packTab", "--compression=10", "--name=peer", "-i", listing],
        "four": [*ours, "--name=four"],
        "nine": [*ours, "--name=nine", "--max-loads=9"],
    }
    sources: dict[str, str] = {}
    seconds: dict[str, float] = {}
    for rival, command in commands.items():
        start = time.perf_counter()
        sources[rival] = run(*command)
        seconds[rival] = time.perf_counter() - start
    element = re.findall(r"typedef (\w+) four_value", sources["four"])[0]
    flat = f"static const {element} flat[{len(values)}] = {{{','.join(map(str, values))}}};"
    sources = {"flat": flat, **sources}
    for rival, source in sources.items():
        (folder / f"{rival}.h").write_text(source)
    (folder / "main.c").write_text(DRIVER)

    macros = {
        "COUNT": len(values),
        "SIDE": 50 if is_cube else len(values),
        "INDEX": "((q[0] * 50 + q[1]) * 50 + q[2])" if is_cube else "q[0]",
        "ARGUMENTS": "q[0], q[1], q[2]" if is_cube else "q[0]",
    }
    run("cc", "-O2", *(f"-D{key}={value}" for key, value in macros.items()), folder / "main.c", "-o", folder / "main")
    times = run(folder / "main").split()
    cells = [f"{data_bytes(source):,} B, {each} ns" for source, each in zip(sources.values(), times)]
    return f"| {name} | {' | '.join(cells)} | {seconds['nine'] / seconds['peer']:.2f} |"


def main() -> None:
    print("| table | flat array | packTab, smallest | ours, 4 reads | ours, 9 reads | time to pack ÷ packTab's |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, values in tables().items():
            print(row(name, values, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
