"""Writes the files that importer_test.cpp reads. It needs pyarrow."""

import gzip
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq


def column(first: Any, last: Any, kind: Any = None) -> Any:
    return pa.array([first, None, last], kind)


def write_awkward_files(folder: Path) -> None:
    def write(name: str, values: Any, **options: Any) -> None:
        pq.write_table(pa.table({"v": values}), folder / f"{name}.parquet", write_statistics=False, **options)

    write("seconds", pa.array([2], pa.duration("s")))
    write("milliseconds", pa.array([500], pa.duration("ms")))
    write("zeros", pa.array([-0.0, None, 0.0], pa.float32()))
    write("accents", pa.array(["cafe\u0301"]))
    repeated = pa.DictionaryArray.from_arrays(pa.array([0] * 100_000, pa.int32()), pa.array(["x" * 100_000]))
    write("repeated_text", repeated, compression="zstd", store_schema=False)
    write("repeated_code", repeated, compression="zstd")
    with pa.ipc.new_stream(folder / "endless_nulls.arrows", pa.schema([("v", pa.null())])) as sink:
        sink.write_batch(pa.record_batch([pa.Array.from_buffers(pa.null(), 2**31 - 1, [None])], ["v"]))


def main() -> None:
    moments = datetime(1969, 12, 31, 23, 59, 59, 999000, UTC), datetime(2024, 2, 29, 12, tzinfo=UTC)
    table = pa.table(
        {
            "i8": column(-128, 127, pa.int8()),
            "point": column({"x": 1, "y": 2}, {"x": 3, "y": 4}),
            "u64": column(0, 2**64 - 1, pa.uint64()),
            "f16": column(1.5, -2.0).cast(pa.float16()),
            "f64": column(0.1, float("nan")),
            "flag": column(True, False),
            "price": column(Decimal("-1.25"), Decimal(3), pa.decimal128(9, 2)),
            "wide": column(Decimal("123.45"), Decimal("-0.5"), pa.decimal128(38, 18)),
            "id": column(Decimal(98765432109876543211), Decimal(7), pa.decimal128(38, 0)),
            "list": column([1], [2, 3]),
            "day": column(date(1969, 12, 31), date(2024, 2, 29)),
            "time": column(*moments, pa.timestamp("ms", "Europe/Paris")),
            "clock": column(time(9, 30, 0, 250000), time(0)),
            "name": column("café", ""),
            "kind": column("b", "a").dictionary_encode(),
            "bytes": column(b"\xff\x00", b"ok"),
            "nothing": pa.nulls(3),
        }
    )
    folder = Path(__file__).parent / "files"
    folder.mkdir(exist_ok=True)
    write_awkward_files(folder)
    pq.write_table(table, folder / "types.parquet", row_group_size=2, write_statistics=False)
    (folder / "types.parquet.gz").write_bytes(gzip.compress((folder / "types.parquet").read_bytes(), mtime=0))
    for name, writer in ("types.arrow", pa.ipc.new_file), ("types.arrows", pa.ipc.new_stream):
        with writer(folder / name, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as sink:
            sink.write_table(table, max_chunksize=2)


if __name__ == "__main__":
    main()
