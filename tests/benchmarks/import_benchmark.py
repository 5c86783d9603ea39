"""Times loading a CSV file beside DuckDB's CREATE TABLE AS, each in a process of its own, and compares the tables."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CLI = Path(__file__).resolve().parents[2] / "build/bin/clscope-cli"
MEGABYTE = 1_000_000

WORDS = "['quick', 'final', 'ironic', 'pending', 'regular', 'bold', 'silent', 'even', 'deposits', 'requests']"


def pick(salt: int, count: int) -> str:
    return f"(hash(i * 31 + {salt}) % {count})::BIGINT"


def money(salt: int, cents: int) -> str:
    return f"({pick(salt, cents)} / 100)::DECIMAL(12, 2)"


def word(salt: int) -> str:
    return f"{WORDS}[1 + {pick(salt, 10)}]"


# The columns of each file, from the row number i.
SHAPES = {
    "numbers": f"i AS id, {pick(1, 2**32)} AS a, {pick(2, 100)} AS b, {money(3, 10**7)} AS c, {money(4, 1000)} AS d",
    "trips": f"""TIMESTAMP '2024-01-01' + to_seconds({pick(1, 3 * 10**7)}) AS pickup, {pick(2, 7)} AS passengers,
        {money(3, 4000)} AS distance, {money(4, 15000)} AS fare, {word(5)} AS payment,
        {word(6)} || ' zone ' || {pick(7, 30)} AS zone, DATE '2024-01-01' + {pick(8, 365)}::INT AS billed""",
    "doubles": ", ".join(f"{pick(salt, 2**53)} / 9e12 - 500 AS x{salt}" for salt in range(4)),
    "comments": f"""i // 4 AS orders, {pick(1, 200000)} AS part, {pick(2, 50)} AS quantity, {money(3, 10**7)} AS price,
        {money(4, 11)} AS discount, {word(5)} AS mode, DATE '1992-01-01' + {pick(6, 2500)}::INT AS shipped,
        DATE '1992-01-01' + {pick(7, 2500)}::INT AS received, {word(8)} || ' ' || {word(9)} AS instruction,
        {word(10)} || ', ' || {word(11)} || ' ' || {pick(12, 10**9)} AS comment""",
    "keys": f"md5(i::VARCHAR) AS key, {pick(1, 1000)} AS n",
}

WRITE = """
import duckdb, os, sys
columns, path, size = sys.argv[1], sys.argv[2], int(sys.argv[3])
duckdb.sql("SET enable_progress_bar = false")
rows = 50_000
for _ in range(2):
    duckdb.sql(f"COPY (SELECT {columns} FROM range({rows}) AS r(i)) TO '{path}'")
    rows = rows * size // os.path.getsize(path)
"""

LOAD = """
import duckdb, json, sys, time
duckdb.sql("SET enable_progress_bar = false")
duckdb.sql(f"SET threads = {sys.argv[2]}")
start = time.perf_counter()
duckdb.sql(f"CREATE TABLE t AS FROM '{sys.argv[1]}'")
seconds = time.perf_counter() - start
ranges = duckdb.sql("SELECT count(*), min(COLUMNS(*))::VARCHAR, max(COLUMNS(*))::VARCHAR FROM t").fetchall()[0]
print(json.dumps({"seconds": seconds, "ranges": ranges}))
"""


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    output: Any


def run(*command: object) -> Run:
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024, json.loads(output or "null"))


def agree(ours: Any, theirs: list[Any]) -> bool:
    ranges = [ours["rows"], *(column[end] for end in ("min", "max") for column in ours["columns"])]
    return all(
        a.replace("T", " ") == b.replace("T", " ") if isinstance(a, str) else a == float(b)
        for a, b in zip(ranges, theirs, strict=True)
    )


def measure(shape: str, folder: Path, megabytes: int, runs: int) -> bool:
    large, small = folder / f"{shape}-{megabytes}.csv", folder / f"{shape}-{megabytes}-tenth.csv"
    for path, size in (large, megabytes * MEGABYTE), (small, megabytes * MEGABYTE // 10):
        if not path.exists():
            run(sys.executable, "-c", WRITE, SHAPES[shape], path, size)
    ours, tenths, peers = [], [], []
    for _ in range(runs):
        ours.append(run(CLI, "describe", "--json", large))
        tenths.append(run(CLI, "describe", "--json", small))
        peers.append(run(sys.executable, "-c", LOAD, large, len(os.sched_getaffinity(0))))
    seconds = min(one.seconds for one in ours)
    peer_seconds = min(peer.output["seconds"] for peer in peers)
    size = large.stat().st_size
    growth = (
        seconds / min(one.seconds for one in tenths) * 10 * tenths[0].output["rows"] / ours[0].output["rows"]
    )
    same = agree(ours[0].output, peers[0].output["ranges"])
    print(
        f"{shape:9} {size / MEGABYTE:5.0f} MB {seconds:6.2f} s {peer_seconds:6.2f} s {peer_seconds / seconds:6.2f}x"
        f" {max(one.peak_bytes for one in ours) / size:11.2f} {growth:10.1f}x {'' if same else ' THE TABLES DIFFER'}",
        flush=True,
    )
    return same


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help=f"of {', '.join(SHAPES)}; by default all")
    parser.add_argument("--megabytes", type=int, default=400)
    parser.add_argument("--runs", type=int, default=3, help="the best of them counts")
    parser.add_argument(
        "--keep", type=Path, help="a folder in which the generated files stay for the next run"
    )
    arguments = parser.parse_args()
    print("file          size  clscope   DuckDB   ratio  peak / file   10x rows")
    results = []
    for shape in arguments.shapes or SHAPES:
        with tempfile.TemporaryDirectory() as scratch:
            results.append(
                measure(shape, arguments.keep or Path(scratch), arguments.megabytes, arguments.runs)
            )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
