"""Starts the query benchmark, which finds DuckDB in the Python environment that ./dev bench has set up."""

import os
import pathlib
import sys

PROGRAM = pathlib.Path(__file__).resolve().parents[2] / "build/tests/bin/query_benchmark"

os.environ.setdefault("CLSCOPE_CLI", str(PROGRAM.parents[2] / "bin/clscope-cli"))
os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])
