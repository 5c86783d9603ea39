"""Runs TPC-H's 22 queries on Parquet files, from start to exit, beside DuckDB's program, and compares the answers."""

import argparse
import csv
import importlib.util
import io
import json
import math
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from import_benchmark import CLI
from waiting_benchmark import duckdb, run

TABLES = ("lineitem", "orders", "customer", "part", "partsupp", "supplier", "nation", "region")
MOST_RATIO = 2


def queries() -> list[str]:
    """DuckDB's TPC-H extension holds their texts, the last first. It is read, not loaded."""
    # Its requirement of an older DuckDB would change the other benchmarks' peer.
    install = [
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--no-deps",
        "duckdb-extension-tpch==1.5.5",
    ]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    package = importlib.util.find_spec("duckdb_extension_tpch")
    assert package is not None and package.origin is not None, "install duckdb-extension-tpch from PyPI"
    library = next(Path(package.origin).parent.rglob("*.duckdb_extension")).read_bytes()
    texts = [text.decode() for text in re.findall(rb"(?<=\0)(?:SELECT|WITH)\s[^\0]*;\s*(?=\0)", library)]
    found = [text for text in reversed(texts) if re.search(r"\b(lineitem|partsupp|orders)\b", text)]
    assert len(found) == 22 and "sum_qty" in found[0], "this version of the extension keeps them elsewhere"
    return found


def same_cell(ours: object, theirs: str) -> bool:
    if isinstance(ours, float):
        return math.isclose(ours, float(theirs), rel_tol=1e-12)
    return str(ours) == theirs


def same_answer(document: bytes, expected: bytes) -> bool:
    """Exact numbers must have the same digits."""
    answer = json.loads(document, parse_float=str)
    ours = [
        [
            "NULL" if cell is None else float(cell) if kind == "float" else cell
            for cell, kind in zip(row, answer["types"], strict=True)
        ]
        for row in answer["rows"]
    ]
    theirs = list(csv.reader(io.StringIO(expected.decode())))[1:]
    return len(ours) == len(theirs) and all(
        len(a) == len(b) and all(map(same_cell, a, b)) for a, b in zip(ours, theirs, strict=True)
    )


def race(number: int, sql: str, folder: Path, runs: int) -> tuple[bool, float]:
    files = [folder / f"{table}.parquet" for table in TABLES]
    views = "".join(
        f"CREATE VIEW {file.stem} AS FROM '{file}';" for file in files if re.search(rf"\b{file.stem}\b", sql)
    )
    document = run(CLI, "query", sql, *files, "--json").output
    same = same_answer(document, duckdb(views + sql).output)
    pairs = [(run(CLI, "query", sql, *files).seconds, duckdb(views + sql).seconds) for _ in range(runs)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    engine = json.loads(document)["engine"]
    note = "" if same else "THE ANSWERS DIFFER"
    print(f"Q{number:<4} {engine:7} {ours:6.2f} s {theirs:6.2f} s {ours / theirs:6.2f}x  {note}", flush=True)
    return same, ours / theirs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="of the queries; by default all")
    parser.add_argument("--scale", default="1")
    parser.add_argument("--data", type=Path, help="a folder in which the files are kept from run to run")
    parser.add_argument("--runs", type=int, default=3, help="after a warm-up; their median counts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.data or Path(scratch)
        if not (folder / "lineitem.parquet").exists():
            subprocess.run(
                ["tpchgen-cli", "parquet", "-s", arguments.scale, "--output-dir", folder], check=True
            )
        print("query engine   clscope   DuckDB    time")
        texts = queries()
        results = [race(n, texts[n - 1], folder, arguments.runs) for n in arguments.numbers or range(1, 23)]
    right, quick = sum(same for same, _ in results), sum(ratio <= MOST_RATIO for _, ratio in results)
    print(f"of {len(results)} queries, {right} give DuckDB's answer and {quick} take at most twice its time")
    return 0 if right == len(results) else 1


if __name__ == "__main__":
    sys.exit(main())
