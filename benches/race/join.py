"""Does the job of `dabiao game --append` as a join in polars, and prints how many seconds it took.

The arguments are the dabiao program, which supplies the table, then the input and the output. The
time runs from reading the input until the output is written.
"""

import itertools
import subprocess
import sys
import time

import polars


def main(dabiao: str, source: str, target: str) -> None:
    states = "".join(f"{h},{d},{a}\n" for h, d, a in itertools.product(range(50), repeat=3))
    listing = subprocess.check_output([dabiao, "game", "--append"], input=f"h,d,a\n{states}".encode())
    numbers = dict.fromkeys("hda", polars.UInt8)
    table = polars.read_csv(listing, schema_overrides={**numbers, "chance": polars.String})

    start = time.perf_counter()
    rows = polars.scan_csv(source, schema_overrides=numbers)
    rows.join(table.lazy(), on=list("hda"), how="left", maintain_order="left").sink_csv(target)
    print(time.perf_counter() - start)


main(*sys.argv[1:])
