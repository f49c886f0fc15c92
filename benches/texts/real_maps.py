#!/usr/bin/env python3
"""Writes maps that real programs have into a folder, for `run`. Each line is a key, a tab and a value.

Usage: real_maps.py FOLDER
"""

import csv
import encodings.aliases
import errno
import html.entities
import keyword
import mimetypes
import os
import sys
import unicodedata
from pathlib import Path

COLOURS = Path(__file__).resolve().parents[2] / "docs/examples/colours.csv"


def colours() -> dict[str, object]:
    rows = list(csv.reader(COLOURS.read_text().splitlines()))[2:]
    return {name: int.from_bytes(map(int, channels)) for name, *channels in rows}


MAPS: dict[str, dict[str, object]] = {
    "1 Python's keywords": {word: number for number, word in enumerate(keyword.kwlist)},
    "2 CSS colours": colours(),
    "3 Extensions to MIME types": dict(mimetypes.types_map),
    "4 Aliases to names of encodings": dict(encodings.aliases.aliases),
    "5 HTML's entities to code points": {name: ord(text[0]) for name, text in html.entities.html5.items()},
    "6 Names of errors to messages": {name: os.strerror(number) for number, name in errno.errorcode.items()},
    "7 Names of symbols to code points": {
        name: point for point in range(0x2000, 0x2C00) if (name := unicodedata.name(chr(point), ""))
    },
}

if __name__ == "__main__":
    for name, entries in MAPS.items():
        Path(sys.argv[1], name).write_text("".join(f"{key}\t{value}\n" for key, value in entries.items()))
