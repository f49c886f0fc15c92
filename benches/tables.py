#!/usr/bin/env python3
"""Prints the figures for a user's own table in docs/performance.md: `dabiao lookup` against a join in
polars, and the C of `pack --with many` against numpy or polars.

Usage: tables.py streams|arrays [WORKLOAD]...

Needs `pip install numpy polars`, gcc, clang, and `cargo build --release`. The workload `geoip` needs
Debian's tor-geoipdb. The answers are compared first, and a figure is the median of alternating pairs.
"""

import ctypes
import gzip
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy

# A generated function has one thread, so its rival gets one too.
if sys.argv[1:2] == ["arrays"]:
    os.environ["POLARS_MAX_THREADS"] = "1"
polars = importlib.import_module("polars")

PROGRAMS = Path(__file__).resolve().parent.parent / "target/release"
GEOIP = Path("/usr/share/tor/geoip")
STREAM_ROWS = 5_000_000
ARRAY_KEYS = 2_000_000
PAIRS = 9
RANDOM = numpy.random.default_rng(7)


@dataclass
class Workload:
    # The columns are `first`, for ranges `last`, and `value`.
    table: polars.DataFrame
    options: str = ""
    has_addresses: bool = False
    # How each key is spelled, in the table and in the rows, if not as a number.
    pattern: str | None = None
    rows: int = STREAM_ROWS
    empty_share: float = 0
    is_gzip: bool = False

    @property
    def has_ranges(self) -> bool:
        return "last" in self.table.columns

    @property
    def key_options(self) -> list[str]:
        return ["--keys", *(["--end-column", "last"] if self.has_ranges else [])]

    def keys(self, count: int, absent_share: float) -> numpy.ndarray:
        """Keys of rows that are drawn evenly, among some from all over the 32 bits."""
        rows = self.table[RANDOM.integers(0, self.table.height, count)]
        last = rows["last" if self.has_ranges else "first"].to_numpy()
        listed = RANDOM.integers(rows["first"].to_numpy(), last, endpoint=True)
        return numpy.where(RANDOM.random(count) < absent_share, RANDOM.integers(0, 2**32, count), listed)

    def join(self, rows: polars.LazyFrame, table: polars.DataFrame) -> polars.LazyFrame:
        key = polars.col("key")
        if not self.has_ranges:
            return rows.join(table.lazy(), left_on=key, right_on="first", how="left", maintain_order="left")
        if self.has_addresses:
            parts = key.str.split_exact(".", 3).struct
            key = sum(parts[at].cast(polars.Int64) * 256 ** (3 - at) for at in range(4))
        row = (polars.lit(table["first"]).search_sorted(polars.col("number"), "right").cast(polars.Int64) - 1).clip(0)
        first, last, value = (polars.lit(table[name]).gather(polars.col("row")) for name in table.columns)
        found = polars.when(polars.col("number").is_between(first, last)).then(value)
        return rows.with_columns(number=key).with_columns(row=row).with_columns(value=found).drop("number", "row")


def listed(values: numpy.ndarray) -> polars.DataFrame:
    return polars.DataFrame({"first": numpy.arange(len(values)), "value": values})


def sparse(count: int) -> polars.DataFrame:
    first = numpy.unique(RANDOM.integers(0, 2**32, count))
    return polars.DataFrame({"first": first, "value": RANDOM.integers(1, 60_000, len(first))})


def blocks() -> polars.DataFrame:
    """A quarter of a million ranges of whole /24 networks, in 2,500 crowds."""
    crowds = RANDOM.integers(0, 2**24 - 2**13, (2500, 1)) + RANDOM.exponential(500, (2500, 110)).clip(0, 2**13 - 1)
    first = numpy.union1d([0], crowds.astype(numpy.int64)) * 256
    last = numpy.append(first[1:], 2**32) - 1
    return polars.DataFrame({"first": first, "last": last, "value": RANDOM.integers(1, 240, len(first))})


def geoip() -> polars.DataFrame:
    return polars.read_csv(GEOIP, comment_prefix="#", has_header=False, new_columns=["first", "last", "value"])


def sine() -> polars.DataFrame:
    return listed((32767 * numpy.sin(numpy.linspace(0, 2 * numpy.pi, 2**16, endpoint=False))).round().astype("i2"))


def categories() -> polars.DataFrame:
    codes: dict[str, int] = {}
    points = range(sys.maxunicode + 1)
    return listed(numpy.fromiter((codes.setdefault(unicodedata.category(chr(at)), len(codes)) for at in points), "u1"))


STREAMS: dict[str, Callable[[], Workload]] = {
    "dense": lambda: Workload(listed(RANDOM.integers(0, 60_000, 2**16))),
    "keys": lambda: Workload(sparse(1000)),
    "million": lambda: Workload(sparse(1_000_000)),
    "words": lambda: Workload(sparse(50_000), pattern="sku-{}"),
    "quoted": lambda: Workload(sparse(50_000), pattern='Smith, "J" {}'),
    "gaps": lambda: Workload(sparse(50_000), empty_share=0.2),
    "gzip": lambda: Workload(sparse(50_000), is_gzip=True),
    "large": lambda: Workload(sparse(8_000_000)),
    "few-rows": lambda: Workload(sparse(2_000_000), rows=1000),
    "ranges": lambda: Workload(blocks()),
    "geoip": lambda: Workload(geoip(), has_addresses=True),
}

ARRAYS: dict[str, Callable[[], Workload]] = {
    "curve": lambda: Workload(sine(), "--max-error 2 --max-bytes 2048"),
    "unicode": lambda: Workload(categories(), "--default 0 --max-bytes 65536"),
    "keys": lambda: Workload(sparse(1000), "--default 0"),
    "million": lambda: Workload(sparse(1_000_000), "--default 0"),
    "ranges": lambda: Workload(blocks(), "--default 0 --max-bytes 1500000"),
    "ranges-fast": lambda: Workload(blocks(), "--default 0 --prefer speed"),
}


def times_as_fast(ours: Callable[[], object], theirs: Callable[[], object]) -> str:
    def taken(job: Callable[[], object]) -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return f"{statistics.median(taken(theirs) / taken(ours) for _ in range(PAIRS)):.1f}"


def race_stream(workload: Workload, folder: Path) -> list[str]:
    table, source, ours, theirs = (folder / name for name in ["table.csv", "in.csv", "ours.csv", "theirs.csv"])
    keys = polars.Series(workload.keys(workload.rows, 0.1))
    key = polars.lit(keys.scatter(numpy.flatnonzero(RANDOM.random(workload.rows) < workload.empty_share), None))
    entries, pattern = workload.table, workload.pattern
    if pattern:
        key, entries = polars.format(pattern, key), entries.with_columns(first=polars.format(pattern, "first"))
    if not workload.has_ranges:
        entries = entries.sample(fraction=1, shuffle=True, seed=7)
    entries.write_csv(table)
    if workload.has_addresses:
        key = polars.concat_str([key // 256**place % 256 for place in (3, 2, 1, 0)], separator=".")
    places = polars.Series(["east", "night run", "slow, then fast", "南宁"])
    visits = polars.DataFrame({"place": places.sample(workload.rows, with_replacement=True, seed=7)})
    visits.with_row_index("id").with_columns(key=key).write_csv(source)
    if workload.is_gzip:
        source.write_bytes(gzip.compress(source.read_bytes(), compresslevel=6))

    def look_up() -> None:
        command = [PROGRAMS / "dabiao", "lookup", table, *workload.key_options, "--on=key=first"]
        with ours.open("wb") as output:
            subprocess.run([*command, "--input", source], stdout=output, stderr=subprocess.DEVNULL, check=True)

    def join() -> None:
        workload.join(polars.scan_csv(source), polars.read_csv(table)).sink_csv(theirs)

    look_up()
    join()
    assert ours.read_bytes() == theirs.read_bytes(), "polars gives other answers"
    copy = ["dd", f"if={ours}", f"of={theirs}", "bs=128k", "status=none"]
    return [times_as_fast(look_up, join), times_as_fast(lambda: subprocess.run(copy, check=True), look_up)]


def race_arrays(workload: Workload, folder: Path) -> list[str]:
    table, values = workload.table, workload.table["value"].to_numpy()
    is_list = table["first"][-1] == table.height - 1
    table.write_csv(folder / "table.csv")
    source = ["--column", "value"] if is_list else workload.key_options
    pack = [PROGRAMS / "dabiao-gen", "pack", folder / "table.csv", *source, *workload.options.split()]
    subprocess.run([*pack, "--with=many", "--target=x86-64", "--lang=c", "--name=t", "-o", folder / "t.h"], check=True)

    keys = workload.keys(ARRAY_KEYS, 0 if is_list else 0.5).astype("u2" if table.height == 2**16 else "u4")
    out = numpy.zeros(ARRAY_KEYS, values.dtype if is_list else numpy.min_scalar_type(values.max()))
    rows, narrow = polars.LazyFrame({"key": keys}), table.cast(polars.UInt32, strict=False)

    def rival() -> numpy.ndarray:
        return values.take(keys) if is_list else workload.join(rows, narrow).collect()["value"].fill_null(0).to_numpy()

    def figure(compiler: str) -> str:
        library = folder / f"{compiler}.so"
        flags = ["-O3", "-march=native", "-shared", "-fPIC", "-Dt_SHARED", "-Dt_DEFINE", "-xc"]
        subprocess.run([compiler, *flags, folder / "t.h", "-o", library], check=True)
        many = ctypes.CDLL(str(library)).t_many
        arguments = [keys.ctypes, out.ctypes, ctypes.c_size_t(ARRAY_KEYS)]
        many(*arguments)
        error = abs(out.astype(int) - rival()).max()
        assert error <= (2 if "--max-error" in workload.options else 0), "the rival gives other answers"
        return times_as_fast(lambda: many(*arguments), rival)

    return [figure("gcc"), figure("clang")]


def main(suite: str, *chosen: str) -> None:
    workloads, race, headings = {
        "streams": (STREAMS, race_stream, "x polars | time over a copy's"),
        "arrays": (ARRAYS, race_arrays, "gcc | clang"),
    }[suite]
    print(f"| workload | {headings} |\n|---|--:|--:|")
    for name in chosen or workloads:
        # Files in memory keep the disk out of the figures, but a library may not run from there.
        with tempfile.TemporaryDirectory(dir="/dev/shm" if suite == "streams" else None) as folder:
            print(f"| {name} | {' | '.join(race(workloads[name](), Path(folder)))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
