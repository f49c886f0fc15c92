#!/usr/bin/env python3
"""Prints the figures for a user's own table in docs/figures.md.

Usage: tables.py streams|arrays|python [WORKLOAD]...

- `streams` times `dabiao lookup` on a CSV file against a join in polars.
- `arrays` times the C of `pack --with many` against numpy or polars.
- `python` times the package's `Lookup` against what each kind of caller would use instead.

The answers are compared first, and each figure is the median of alternating pairs of runs.

Needs `pip install numpy polars`, gcc, clang, zstd, and `cargo build --release`. The workload
`geoip` needs Debian's tor-geoipdb, and `python` needs the package, pandas and pyarrow.
"""

import ctypes
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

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
KEY = polars.col("key")


@dataclass
class Workload:
    """A table, and the options with which `pack` is given it."""

    # The columns are `first`, for ranges `last`, and `value`.
    table: polars.DataFrame
    options: str = ""

    @property
    def has_ranges(self) -> bool:
        return "last" in self.table.columns

    @property
    def key_options(self) -> list[str]:
        return ["--keys", *(["--end-column", "last"] if self.has_ranges else [])]

    def keys(self, count: int, absent_share: float) -> numpy.ndarray:
        """Queries for rows that are drawn evenly. `absent_share` of them are any 32-bit number
        instead.
        """
        rows = self.table[RANDOM.integers(0, self.table.height, count)]
        last = rows["last" if self.has_ranges else "first"].to_numpy()
        present = RANDOM.integers(rows["first"].to_numpy(), last, endpoint=True)
        return numpy.where(RANDOM.random(count) < absent_share, RANDOM.integers(0, 2**32, count), present)

    def join(self, rows: polars.LazyFrame, table: polars.DataFrame, number: polars.Expr) -> polars.LazyFrame:
        """The lookup in polars: a left join, or for ranges a binary search for the key that
        `number` gives.
        """
        if not self.has_ranges:
            return rows.join(table.lazy(), left_on="key", right_on="first", how="left", maintain_order="left")
        row = (polars.lit(table["first"]).search_sorted(polars.col("number"), "right").cast(polars.Int64) - 1).clip(0)
        first, last, value = (polars.lit(table[name]).gather(polars.col("row")) for name in ["first", "last", "value"])
        found = polars.when(polars.col("number").is_between(first, last)).then(value)
        return rows.with_columns(number=number).with_columns(row=row).with_columns(value=found).drop("number", "row")


@dataclass
class Stream:
    """A table, the rows that it is joined on to, and the same join in polars."""

    table: polars.DataFrame
    rows: polars.DataFrame
    options: list[str]
    join: Callable[[polars.LazyFrame, polars.DataFrame], polars.LazyFrame]
    # How the rows arrive: as a "file", through a "pipe", in "gzip" or in "zstd".
    carrier: str = "file"


def dense(values: numpy.ndarray) -> polars.DataFrame:
    """A table whose keys count from 0."""
    return polars.DataFrame({"first": numpy.arange(len(values)), "value": values})


def sparse(count: int) -> polars.DataFrame:
    """A table of about `count` random 32-bit keys."""
    first = numpy.unique(RANDOM.integers(0, 2**32, count))
    return polars.DataFrame({"first": first, "value": RANDOM.integers(1, 60_000, len(first))})


def blocks() -> polars.DataFrame:
    """A quarter of a million ranges of whole /24 networks, in 2,500 clusters."""
    clusters = RANDOM.integers(0, 2**24 - 2**13, (2500, 1)) + RANDOM.exponential(500, (2500, 110)).clip(0, 2**13 - 1)
    first = numpy.union1d([0], clusters.astype(numpy.int64)) * 256
    last = numpy.append(first[1:], 2**32) - 1
    return polars.DataFrame({"first": first, "last": last, "value": RANDOM.integers(1, 240, len(first))})


def geoip() -> polars.DataFrame:
    return polars.read_csv(GEOIP, comment_prefix="#", has_header=False, new_columns=["first", "last", "value"])


def sine() -> polars.DataFrame:
    return dense((32767 * numpy.sin(numpy.linspace(0, 2 * numpy.pi, 2**16, endpoint=False))).round().astype("i2"))


def root() -> polars.DataFrame:
    return dense((255 * numpy.sqrt(numpy.arange(2**16))).round().astype("u2"))


def categories() -> polars.DataFrame:
    """The general category of every Unicode code point."""
    codes: dict[str, int] = {}
    points = range(sys.maxunicode + 1)
    return dense(numpy.fromiter((codes.setdefault(unicodedata.category(chr(at)), len(codes)) for at in points), "u1"))


def some_of(texts: list[str], count: int) -> polars.Series:
    return polars.Series(texts).gather(RANDOM.integers(0, len(texts), count))


def visits(keys: polars.Series) -> polars.DataFrame:
    """Rows to be joined: each has an id and a text beside its key."""
    places = some_of(["east", "night run", "slow, then fast", "南宁"], len(keys))
    return polars.DataFrame({"place": places, "key": keys}).with_row_index("id")


def dotted(number: polars.Expr) -> polars.Expr:
    """A number as an IPv4 address."""
    return polars.concat_str([number // 256**place % 256 for place in (3, 2, 1, 0)], separator=".")


def stream(
    table: polars.DataFrame,
    spelled: Callable[[polars.Expr], polars.Expr] = lambda key: key,
    rows: int = STREAM_ROWS,
    empty_share: float = 0,
    carrier: str = "file",
) -> Stream:
    """A join in which a tenth of the rows have a random key, which a sparse table is unlikely to
    have.

    `spelled` turns a key's number into its cell, and `empty_share` of those cells are left empty.
    """
    workload = Workload(table)
    keys = polars.Series(workload.keys(rows, 0.1))
    keys.scatter(numpy.flatnonzero(RANDOM.random(rows) < empty_share), None)
    if not workload.has_ranges:
        table = table.sample(fraction=1, shuffle=True, seed=7).with_columns(first=spelled(polars.col("first")))
    return Stream(
        table,
        visits(keys).with_columns(key=spelled(KEY)),
        [*workload.key_options, "--on=key=first"],
        lambda rows, table: workload.join(rows, table, KEY),
        carrier,
    )


def addresses(table: polars.DataFrame, rows: int = STREAM_ROWS) -> Stream:
    """A join on dotted IPv4 addresses, which polars has to parse too."""
    parts = KEY.str.split_exact(".", 3).struct
    number = sum(parts[at].cast(polars.Int64) * 256 ** (3 - at) for at in range(4))
    return replace(stream(table, dotted, rows), join=lambda rows, table: Workload(table).join(rows, table, number))


def log() -> Stream:
    """Rows of about 170 bytes, with a quoted request and a browser's name."""
    plain, count = addresses(blocks(), 1_000_000), 1_000_000
    agents = [
        f"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{at}.0" for at in range(9)
    ]
    paths = [f'GET /{"wiki/" * (at % 7)}page?id={at}&q="a,b" HTTP/1.1' for at in range(500)]
    more = {"request": some_of(paths, count), "agent": some_of([*agents, "curl/8.5.0"], count)}
    return replace(plain, rows=plain.rows.with_columns(**more))


def long_texts() -> Stream:
    """Keys of 40 to 130 bytes, and values of 30 to 400."""

    def address(number: polars.Expr) -> polars.Expr:
        return polars.format("https://example.org/{}/{}", number.cast(str).str.pad_end(20 + number % 90, "x"), number)

    sentences = [f"Item {at}, " + "described at some length " * (1 + at % 16) + "here." for at in range(999)]
    table = sparse(100_000)
    return stream(table.with_columns(value=some_of(sentences, table.height)), address, 1_000_000)


def pairs() -> Stream:
    """A join in which two columns make the key."""
    plain = stream(sparse(200_000))

    def halves(frame: polars.DataFrame, key: str) -> polars.DataFrame:
        number = polars.col(key)
        return frame.with_columns(shop=number % 500, sku=polars.format("A{}", number // 500)).drop(key)

    def join(rows: polars.LazyFrame, table: polars.DataFrame) -> polars.LazyFrame:
        return rows.join(table.lazy(), on=["shop", "sku"], how="left", maintain_order="left")

    return Stream(halves(plain.table, "first"), halves(plain.rows, "key"), ["--on=shop,sku"], join)


def bands(count: int) -> Stream:
    """A join of prices on to bands, each of which runs from its start up to the next."""
    starts = numpy.union1d([0], RANDOM.integers(0, 10**8, count)) / 100
    table = polars.DataFrame({"first": starts, "value": RANDOM.integers(1, 999, len(starts))})

    def join(rows: polars.LazyFrame, table: polars.DataFrame) -> polars.LazyFrame:
        row = polars.lit(table["first"]).search_sorted(KEY, "right") - 1
        return rows.with_columns(value=polars.lit(table["value"]).gather(row))

    prices = polars.Series(RANDOM.integers(0, 10**8, STREAM_ROWS) / 100)
    return Stream(table, visits(prices), ["--on=key=first", "--bands"], join)


def ipv6() -> Stream:
    """Blocks of /48. No address has `::`, and polars reads only the three groups that matter."""
    groups = polars.Series([f"{group:x}" for group in range(2**16)])
    workload = Workload(sparse(200_000))

    def network(numbers: polars.Series) -> polars.Series:
        return "2a01:" + groups.gather(numbers // 2**16) + ":" + groups.gather(numbers % 2**16)

    def prefix(text: polars.Expr) -> polars.Expr:
        parts = text.str.split_exact(":", 3).struct
        return sum(parts[at].str.to_integer(base=16) * 65536 ** (2 - at) for at in range(3))

    def join(rows: polars.LazyFrame, table: polars.DataFrame) -> polars.LazyFrame:
        numbered = table.lazy().select("value", number=prefix(polars.col("first")))
        return (
            rows.with_columns(number=prefix(KEY)).join(numbered, "number", "left", maintain_order="left").drop("number")
        )

    keys = network(polars.Series(workload.keys(2_000_000, 0.1)))
    for _ in range(5):
        keys = keys + ":" + groups.gather(RANDOM.integers(1, 2**16, len(keys)))
    table = workload.table.with_columns(first=network(workload.table["first"]) + "::/48")
    return Stream(table, visits(keys), ["--on=key=first"], join)


STREAMS: dict[str, Callable[[], Stream]] = {
    "dense": lambda: stream(dense(RANDOM.integers(0, 60_000, 2**16))),
    "keys": lambda: stream(sparse(1000)),
    "million": lambda: stream(sparse(1_000_000)),
    "large": lambda: stream(sparse(8_000_000)),
    "few-rows": lambda: stream(sparse(2_000_000), rows=1000),
    "gaps": lambda: stream(sparse(50_000), empty_share=0.2),
    "words": lambda: stream(sparse(50_000), lambda key: polars.format("sku-{}", key)),
    "quoted": lambda: stream(sparse(50_000), lambda key: polars.format('Smith, "J" {}', key)),
    "long-texts": long_texts,
    "pairs": pairs,
    "ranges": lambda: stream(blocks()),
    "geoip": lambda: addresses(geoip()),
    "log": log,
    "ipv6": ipv6,
    "few-bands": lambda: bands(20),
    "many-bands": lambda: bands(500_000),
    "pipe": lambda: stream(sparse(50_000), carrier="pipe"),
    "gzip": lambda: stream(sparse(50_000), carrier="gzip"),
    "zstd": lambda: stream(sparse(50_000), carrier="zstd"),
}

ARRAYS: dict[str, Callable[[], Workload]] = {
    "curve": lambda: Workload(sine(), "--max-error 2 --max-bytes 2048"),
    "root": lambda: Workload(root(), "--max-error 2 --max-bytes 2048"),
    "unicode": lambda: Workload(categories(), "--default 0 --max-bytes 65536"),
    "keys": lambda: Workload(sparse(1000), "--default 0"),
    "million": lambda: Workload(sparse(1_000_000), "--default 0"),
    "ranges": lambda: Workload(blocks(), "--default 0 --max-bytes 1500000"),
    "ranges-fast": lambda: Workload(blocks(), "--default 0 --prefer speed"),
}


# Functions that each compute the same answers: ours first, and then each rival.
Contenders = list[Callable[[], Any]]


def lookup(*table: object, **options: object) -> Callable[[object], Any]:
    return importlib.import_module("dabiao").Lookup(*table, **options)


def in_polars(job: Stream) -> Contenders:
    """`Lookup` against a join and, for single keys, against `replace_strict`."""
    table, keys, ends = job.table, job.rows["key"].rechunk(), job.table.get_column("last", default=None)
    return [
        lambda: lookup(table["first"], table["value"], ends=ends)(keys),
        lambda: job.join(keys.to_frame().lazy(), table).collect()["value"],
        *[lambda: keys.replace_strict(table["first"], table["value"], default=None)] * (ends is None),
    ]


def in_pandas(job: Stream) -> Contenders:
    """`Lookup` against `Series.map`."""
    table, keys = job.table.to_pandas().set_index("first")["value"], job.rows["key"].to_pandas()
    # pandas caches an index's hash table, so each run gets a fresh copy, and builds it as we build
    # ours.
    return [lambda: lookup(table.index, table)(keys), lambda: keys.map(table.set_axis(table.index.to_numpy().copy()))]


def in_lists(job: Stream) -> Contenders:
    """`Lookup` against a dict."""
    firsts, values, keys = job.table["first"].to_list(), job.table["value"].to_list(), job.rows["key"].to_list()
    return [lambda: lookup(firsts, values)(keys), lambda: list(map(dict(zip(firsts, values, strict=True)).get, keys))]


def in_numpy(rows: int, calls: int, default: int | None) -> Contenders:
    """`Lookup` against `searchsorted`, over `calls` calls of `rows` keys each.

    Our index is built beforehand, since numpy's keys are sorted already.
    """
    table = sparse(1000)
    firsts, values, keys = table["first"].to_numpy(), table["value"].to_numpy(), Workload(table).keys(rows, 0.1)

    def search(keys: numpy.ndarray) -> numpy.ndarray:
        at = firsts.searchsorted(keys)
        found, is_absent = values.take(at, mode="clip"), firsts.take(at, mode="clip") != keys
        return numpy.ma.MaskedArray(found, is_absent) if default is None else numpy.where(is_absent, default, found)

    ways = [lookup(firsts, values, default=default), search]
    return [lambda way=way: deque(map(way, [keys] * calls), 1)[0] for way in ways]


def with_names(table: polars.DataFrame) -> polars.DataFrame:
    return table.with_columns(value=polars.format("district number {}", "value"))


def hex_id(key: polars.Expr) -> polars.Expr:
    return polars.concat_str([key.hash(seed) for seed in (1, 2)]).str.pad_start(40, "0")


PYTHON: dict[str, Callable[[], Contenders]] = {
    **{
        name: lambda name=name: in_polars(STREAMS[name]())
        for name in ["dense", "keys", "million", "ranges", "words", "long-texts", "geoip"]
    },
    "few-words": lambda: in_polars(stream(sparse(1000), lambda key: polars.format("w{}", key))),
    "ids": lambda: in_polars(stream(sparse(500_000), hex_id)),
    "names": lambda: in_polars(stream(with_names(sparse(1000)))),
    "pandas": lambda: in_pandas(stream(with_names(sparse(1000)))),
    "list": lambda: in_lists(STREAMS["keys"]()),
    "list-words": lambda: in_lists(STREAMS["words"]()),
    "numpy": lambda: in_numpy(STREAM_ROWS, 1, None),
    "ten-masked": lambda: in_numpy(10, 10_000, None),
    "ten-default": lambda: in_numpy(10, 10_000, 0),
}


def times_as_fast(ours: Callable[[], object], theirs: Callable[[], object]) -> str:
    """Their time over ours, as the median of alternating pairs."""

    def taken(job: Callable[[], object]) -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return f"{statistics.median(taken(theirs) / taken(ours) for _ in range(PAIRS)):.1f}"


def race_stream(job: Stream, folder: Path) -> list[str]:
    """Our speed over that of polars, and our time over that of merely copying the output."""
    table, source, ours, theirs = (folder / name for name in ["table.csv", "in.csv", "ours.csv", "theirs.csv"])
    job.table.write_csv(table)
    job.rows.write_csv(source)
    if job.carrier in ("gzip", "zstd"):
        source.write_bytes(subprocess.run([job.carrier, "-c", source], capture_output=True, check=True).stdout)

    @contextmanager
    def opened() -> Iterator[IO[bytes]]:
        if job.carrier == "pipe":
            with subprocess.Popen(["cat", source], stdout=subprocess.PIPE) as sender:
                yield sender.stdout
        else:
            with source.open("rb") as file:
                yield file

    def look_up() -> None:
        command = [PROGRAMS / "dabiao", "lookup", table, *job.options]
        with opened() as rows, ours.open("wb") as output:
            subprocess.run(command, stdin=rows, stdout=output, stderr=subprocess.DEVNULL, check=True)

    def join() -> None:
        with opened() as rows:
            given = rows.read() if job.carrier == "pipe" else source
            job.join(polars.scan_csv(given), polars.read_csv(table)).sink_csv(theirs)

    look_up()
    join()
    assert ours.read_bytes() == theirs.read_bytes(), "polars gives other answers"
    copy = ["dd", f"if={ours}", f"of={theirs}", "bs=128k", "status=none"]
    return [times_as_fast(look_up, join), times_as_fast(lambda: subprocess.run(copy, check=True), look_up)]


def race_arrays(workload: Workload, folder: Path) -> list[str]:
    """The generated C's speed over its rival's, for each compiler and each set of instructions."""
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
        if is_list:
            return values.take(keys)
        return workload.join(rows, narrow, KEY).collect()["value"].fill_null(0).to_numpy()

    def figure(compiler: str, processor: str) -> str:
        library = folder / f"{compiler}-{processor}.so"
        flags = ["-O3", f"-march={processor}", "-shared", "-fPIC", "-Dt_SHARED", "-Dt_DEFINE", "-xc"]
        subprocess.run([compiler, *flags, folder / "t.h", "-o", library], check=True)
        many = ctypes.CDLL(str(library)).t_many
        arguments = [keys.ctypes, out.ctypes, ctypes.c_size_t(ARRAY_KEYS)]
        many(*arguments)
        error = abs(out.astype(int) - rival()).max()
        assert error <= (2 if "--max-error" in workload.options else 0), "the rival gives other answers"
        return times_as_fast(lambda: many(*arguments), rival)

    return [figure(compiler, processor) for processor in ["native", "haswell"] for compiler in ["gcc", "clang"]]


def race_python(contenders: Contenders, _: Path) -> list[str]:
    """Our speed over that of the fastest rival."""

    def items(answers: Any) -> list[Any]:
        return polars.Series(answers.tolist() if isinstance(answers, numpy.ndarray) else answers).to_list()

    ours, *rivals = contenders
    assert all(items(ours()) == items(rival()) for rival in rivals), "a rival gives other answers"
    return [min((times_as_fast(ours, rival) for rival in rivals), key=float)]


def main(suite: str, *chosen: str) -> None:
    workloads, race, headings = {
        "streams": (STREAMS, race_stream, "x polars | time over a copy's"),
        "arrays": (ARRAYS, race_arrays, "gcc | clang | gcc, AVX2 | clang, AVX2"),
        "python": (PYTHON, race_python, "x its fastest rival"),
    }[suite]
    print(f"| workload | {headings} |\n|---|{'--:|' * (headings.count('|') + 1)}")
    for name in chosen or workloads:
        # Files in memory keep the disk out of the figures, but a library may not run from there.
        with tempfile.TemporaryDirectory(dir="/dev/shm" if suite == "streams" else None) as folder:
            print(f"| {name} | {' | '.join(race(workloads[name](), Path(folder)))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
