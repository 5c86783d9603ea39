"""Serves DuckDB to the query benchmark over standard input and output; peer.h has the protocol."""

import datetime
import decimal
import os
import statistics
import sys
import time
from collections.abc import Sequence
from typing import Any


def cell_text(value: object) -> str:
    """Spells a value as clscope's to_text does."""
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, decimal.Decimal):
        return format(value, "f")
    if isinstance(value, datetime.datetime):
        return value.isoformat().rstrip("0") if value.microsecond else value.isoformat()
    if isinstance(value, float):
        return {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}.get(repr(value), repr(value))
    return str(value)


def reply(rows: Sequence[Sequence[object]] = (), milliseconds: float = 0) -> None:
    lines = [f"ok\t{milliseconds}\t{len(rows)}", *("\t".join(map(cell_text, row)) for row in rows)]
    print("\n".join(lines), flush=True)


def median_time(connection: Any, sql: str, runs: int, large: bool) -> float:
    """A large result goes into arrays, since making Python objects is no work of DuckDB's."""
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        result = connection.execute(sql)
        if large:
            result.fetchnumpy()
        else:
            result.fetchall()
        times.append((time.perf_counter() - start) * 1e3)
    return statistics.median(times[1:])


def serve() -> None:
    import duckdb
    import numpy

    settings: dict[str, Any] = {"threads": len(os.sched_getaffinity(0))}
    connection = duckdb.connect(config=settings)
    reply([[f"DuckDB {duckdb.__version__}"]])
    while line := sys.stdin.buffer.readline():
        verb, *words = line.decode().rstrip("\n").split("\t")
        try:
            if verb == "reset":
                connection.close()
                connection = duckdb.connect(config=settings)
                reply()
            elif verb == "append":
                size = int(words[0]) * 8
                columns = (numpy.frombuffer(sys.stdin.buffer.read(size), kind) for kind in words[1])
                connection.register("batch", {f"c{i}": column for i, column in enumerate(columns)})
                connection.execute(words[2])
                connection.unregister("batch")
                reply()
            elif verb == "time":
                reply(milliseconds=median_time(connection, words[2], int(words[0]), int(words[1]) > 100))
            else:
                reply(connection.execute(words[0]).fetchall())
        except duckdb.Error as error:
            print("error\t" + " ".join(str(error).split()), flush=True)


if __name__ == "__main__":
    try:
        serve()
    except ImportError as missing:
        print(f"error\t{missing}; install duckdb and numpy from PyPI", flush=True)
