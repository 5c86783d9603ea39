"""Rewrites the expected rows of the SQL cases in this folder with DuckDB's answers.

A file is a list of blocks with an empty line between them; a line that starts with # is a comment.

    table NAME                  SELECT ...      SELECT ...             SELECT ...
    column:type | column:type   ----            ---- by rule           ---- error: TEXT
    1 | NULL                    1 | NULL        1 | NULL

The rows under "----" are DuckDB's. Those under "---- by rule" follow docs/queries.md where DuckDB differs or
fails, and are left alone. The message of an error must hold TEXT. The first table is also called t.
"""

import pathlib
import runpy
from typing import Any

import duckdb

FOLDER = pathlib.Path(__file__).resolve().parent
cell_text = runpy.run_path(str(FOLDER.parents[2] / "benchmarks/query/duckdb_peer.py"))["cell_text"]


def column_type(name: str, cells: list[str]) -> str:
    if name == "decimal":
        return f"DECIMAL(18, {max(len(cell.partition('.')[2]) for cell in cells)})"
    if name == "integer":
        return "HUGEINT" if any(len(cell) > 9 for cell in cells) else "BIGINT"
    return "DOUBLE" if name == "float" else name


def create_table(connection: Any, lines: list[str]) -> None:
    name = lines[0].split()[1]
    rows = [line.split(" | ") for line in lines[2:]]
    headings = [heading.split(":") for heading in lines[1].split(" | ")]
    columns = [
        f'"{column}" {column_type(kind, [row[i] for row in rows])}'
        for i, (column, kind) in enumerate(headings)
    ]
    connection.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
    connection.execute(f"CREATE VIEW IF NOT EXISTS t AS FROM {name}")
    for row in rows:
        marks = ", ".join("?" * len(row))
        connection.execute(
            f"INSERT INTO {name} VALUES ({marks})", [None if cell == "NULL" else cell for cell in row]
        )


def answered(connection: Any, block: str) -> str:
    lines = [line for line in block.splitlines() if not line.startswith("#")]
    if lines and lines[0].startswith("table "):
        create_table(connection, lines)
    if "----" not in lines:
        return block
    rows = connection.execute("\n".join(lines[: lines.index("----")])).fetchall()
    return "\n".join(
        [block.partition("\n----")[0], "----", *(" | ".join(map(cell_text, row)) for row in rows)]
    )


def main() -> None:
    for file in sorted(FOLDER.glob("*.txt")):
        connection = duckdb.connect(config={"threads": 1})
        blocks = file.read_text(encoding="utf-8").strip().split("\n\n")
        file.write_text("\n\n".join(answered(connection, block) for block in blocks) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
