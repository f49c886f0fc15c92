#!/usr/bin/env python3
"""Prints the comparisons with gperf and with an array of pointers in docs/figures.md.

It needs gperf, arm-none-eabi-gcc, and dabiao-gen: the first argument, or else the release build.
"""

import builtins
import errno
import html.entities
import json
import keyword
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path

HERE = Path(__file__).resolve().parent
GENERATOR = Path(sys.argv[1]).resolve() if sys.argv[1:] else HERE.parent.parent / "target/release/dabiao-gen"
CORTEX_M0 = "arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -Os -nostartfiles -Wl,--gc-sections -Wl,-e,find"

# Each set of keys, with the option by which both programs ignore their case, if they are to.
KEYS: dict[str, tuple[list[str], str]] = {
    "Python's keywords": (keyword.kwlist, ""),
    "Names of errors, in any case": (sorted(errno.errorcode.values()), "--ignore-case"),
    "Python's built-in names": (dir(builtins), ""),
    "HTML's entities": (sorted(html.entities.html5), ""),
}

# Lists of texts, which are compressed and compared with an array of pointers.
VALUES: dict[str, list[str]] = {
    "Descriptions of signals": [signal.strsignal(number) or "" for number in range(1, 32)],
    "Messages of errors": [os.strerror(number) for number in sorted(errno.errorcode)],
    "Names of symbols": [name for point in range(0x2000, 0x2C00) if (name := unicodedata.name(chr(point), ""))],
}

# Every lookup is wrapped in this one C function, so that all are measured alike.
FIND = "#include <stdint.h>\n#include <string.h>\n{}\nint find(const char *key, size_t length) {{ {} }}\n"


def run(command: str) -> str:
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout


def packed(entries: list[str] | list[tuple[str, int]], options: str) -> str:
    """The C header that dabiao-gen writes for these entries."""
    Path("table.json").write_text(json.dumps(entries))
    return run(f"'{GENERATOR}' pack table.json {options} --lang c --name t")


def by_dabiao(keys: list[str], options: str) -> str:
    header = packed([(key, place) for place, key in enumerate(keys)], f"--keys --key-type text {options}")
    return FIND.format(header, "t_value value; return t_get(key, length, &value) ? value : -1;")


def by_gperf(keys: list[str], case: str) -> str:
    """gperf's lookup, kept small: its entries hold 16-bit offsets, and no pointers."""
    value_type = "uint8_t" if len(keys) <= 256 else "uint16_t"
    lines = [f"struct entry {{ uint16_t name; {value_type} value; }};", "%%"]
    Path("keys").write_text("\n".join(lines + [f"{key}, {place}" for place, key in enumerate(keys)]) + "\n")
    flags = "--struct-type --readonly-tables --enum --pic --compare-lengths --multiple-iterations=10"
    code = run(f"gperf {flags} {case} keys").replace("{-1}", "{0}").replace("static unsigned", "static const unsigned")
    body = "const struct entry *found = in_word_set(key, length); return found ? found->value : -1;"
    return FIND.format(code.replace("\nconst struct entry *", "\nstatic const struct entry *"), body)


def size(source: str, compiler: str, output: str) -> int:
    """Compiles the source, and returns its bytes of code and read-only data."""
    Path("source.c").write_text(source)
    run(f"{compiler} source.c -o {output}")
    return sum(map(int, re.findall(r"^\.(?:text|rodata)\S* +(\d+)", run(f"size -A {output}"), re.MULTILINE)))


def write_queries(keys: list[str]) -> None:
    """Writes the file of queries, half of which have one letter replaced at random."""
    rng, letters = random.Random(1), "".join(keys)

    def query(key: str) -> str:
        at = rng.randrange(len(key))
        return key if rng.random() < 0.5 else key[:at] + rng.choice(letters) + key[at + 1 :]

    Path("queries").write_text("".join(query(key) + "\n" for key in rng.choices(keys, k=200_000)))


def on_host(ours: str, theirs: str) -> str:
    """Our size and our time on this machine, each over gperf's."""
    sides = {"ours": ours, "theirs": theirs}
    our_bytes, their_bytes = (size(code, f"cc -O2 -c -Dfind={name}", f"{name}.o") for name, code in sides.items())
    run(f"cc -O2 '{HERE}/time.c' ours.o theirs.o -o time")
    return f"{our_bytes / their_bytes:.2f}; {float(run('./time < queries')):.2f}"


def on_chip(ours: str, theirs: str) -> str:
    """The bytes of flash that each side takes on a Cortex-M0."""
    our_bytes, their_bytes = (size(code, CORTEX_M0, "image") for code in (ours, theirs))
    return f"{our_bytes:,} / {their_bytes:,}"


def main() -> None:
    print("| keys | count | x86-64: bytes; time | with `--prefer speed` | Cortex-M0: flash |\n|---|--:|--:|--:|--:|")
    for name, (keys, case) in KEYS.items():
        write_queries(keys)
        theirs = by_gperf(keys, case)
        host = [on_host(by_dabiao(keys, f"{case} --target x86-64 {goal}"), theirs) for goal in ("", "--prefer speed")]
        chip = on_chip(by_dabiao(keys, f"{case} --target cortex-m0"), theirs)
        print(f"| {name} | {len(keys):,} | {' | '.join(host)} | {chip} |")

    print("\n| values | count | Cortex-M0: flash |\n|---|--:|--:|")
    for name, texts in VALUES.items():
        header = packed(texts, "--type text --compress --target cortex-m0")
        ours = FIND.format(header, "t_value value; return t_get(length, &value) ? value.text[*key] : 0;")
        pointers = f"static const char *const texts[] = {{{json.dumps(texts)[1:-1]}}};"
        theirs = FIND.format(pointers, f"return length < {len(texts)} ? texts[length][*key] : 0;")
        print(f"| {name} | {len(texts):,} | {on_chip(ours, theirs)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
