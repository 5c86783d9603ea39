"""Times whole processes, from their start to their exit, beside DuckDB's program doing the same."""

import argparse
import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from import_benchmark import CLI, SHAPES, money, pick

COLUMNS = f"""{SHAPES["trips"]}, {pick(9, 2**40)} AS id, {money(10, 3000)} AS tip, {pick(11, 100)} AS kind,
    {pick(12, 10**6)} AS rider, {pick(13, 2**53)} / 9e15 AS ratio"""
TWO_COLUMNS = "SELECT count(*), sum(tip) FROM t WHERE fare BETWEEN 12 AND 25"
ROWS = "SELECT id, fare FROM t WHERE kind < 80"

# The file that is read, the query, and whether its rows go to a file.
CASES = {
    "parquet": ("parquet", TWO_COLUMNS, False),
    "csv": ("csv", TWO_COLUMNS, False),
    "medians": ("parquet", "SELECT kind, median(id) FROM t GROUP BY 1 ORDER BY 1", False),
    "distinct": ("parquet", "SELECT kind, count(DISTINCT rider) FROM t GROUP BY 1 ORDER BY 1", False),
    "float-sums": ("parquet", "SELECT kind, round(sum(ratio), 3) FROM t GROUP BY 1 ORDER BY 1", False),
    "rows": ("parquet", ROWS, True),
    "sorted-rows": ("parquet", f"{ROWS} ORDER BY id, fare", True),
    "top-5": ("parquet", "SELECT id, sum(fare) FROM t GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5", False),
}


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    output: bytes


def run(*command: object, **variables: str) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | variables,
    ) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"this failed: {command}")
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024, output)


def duckdb(sql: str) -> Run:
    """The package's own command would add the start of Python."""
    package = importlib.util.find_spec("duckdb_cli")
    assert package is not None and package.origin is not None, "install duckdb-cli from PyPI"
    threads = len(os.sched_getaffinity(0))
    return run(Path(package.origin).with_name("duckdb"), "-csv", "-c", f"SET threads = {threads}; {sql}")


def report(name: str, ours: list[Run], theirs: list[Run], note: str = "") -> None:
    seconds = [statistics.median(one.seconds for one in runs) for runs in (ours, theirs)]
    peaks = [max(one.peak_bytes for one in runs) / 1e6 for runs in (ours, theirs)]
    print(
        f"{name:12} {seconds[0]:6.2f} s {seconds[1]:6.2f} s {seconds[0] / seconds[1]:6.2f}x"
        f" {peaks[0]:6.0f} MB {peaks[1]:5.0f} MB {peaks[0] / peaks[1]:6.2f}x  {note}",
        flush=True,
    )


def race(name: str, folder: Path, runs: int) -> bool:
    ending, sql, to_file = CASES[name]
    data, our_file, their_file = folder / f"trips.{ending}", folder / "ours.csv", folder / "theirs.csv"
    their_sql = sql.replace("FROM t", f"FROM '{data}'")
    ours, theirs = [], []
    for _ in range(runs + 1):
        ours.append(run(CLI, "query", sql, data, "--output", our_file if to_file else "-"))
        theirs.append(duckdb(f"COPY ({their_sql}) TO '{their_file}'" if to_file else their_sql))
    texts = (
        [our_file.read_bytes(), their_file.read_bytes()] if to_file else [ours[0].output, theirs[0].output]
    )
    our_rows, their_rows = (text.split(b"\n", 1)[1] for text in texts)
    # DuckDB takes a CSV file's decimals for floats.
    same = our_rows == their_rows or all(
        abs(float(a) - float(b)) <= 1e-9 * abs(float(a))
        for a, b in zip(
            our_rows.replace(b",", b" ").split(), their_rows.replace(b",", b" ").split(), strict=True
        )
    )
    report(name, ours[1:], theirs[1:], "" if same else "THE ANSWERS DIFFER")
    return same


def cold_start(folder: Path, runs: int) -> None:
    data, kernel = folder / "small.csv", folder / "one.cl"
    duckdb(f"COPY (SELECT {COLUMNS} FROM range(20000) AS r(i)) TO '{data}'")
    kernel.write_text("kernel void one(global float* out) { out[get_global_id(0)] = 1; }\n")

    def cold(*arguments: object) -> Run:
        empty = tempfile.mkdtemp(dir=folder)
        return run(CLI, *arguments, CLSCOPE_CACHE_DIR=empty, POCL_CACHE_DIR=empty, CUDA_CACHE_PATH=empty)

    pairs = [(cold("query", TWO_COLUMNS, data), cold("run", kernel, "--defaults")) for _ in range(runs)]
    report("cold", [one for one, _ in pairs], [one for _, one in pairs], "the peer is a cold run of one line")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}, cold; by default all")
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--runs", type=int, default=3, help="after a warm-up; their median counts")
    arguments = parser.parse_args()
    names = arguments.cases or [*CASES, "cold"]
    print("case          clscope     peer    time   clscope     peer  memory")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        for ending in {CASES[name][0] for name in names if name != "cold"}:
            duckdb(
                f"COPY (SELECT {COLUMNS} FROM range({arguments.rows}) AS r(i)) TO '{folder}/trips.{ending}'"
            )
        results = [race(name, folder, arguments.runs) for name in names if name != "cold"]
        if "cold" in names:
            cold_start(folder, arguments.runs)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
