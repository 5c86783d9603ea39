"""How long the real window's GUI thread ever goes without serving events during large jobs.

A 2 ms timer in the GUI thread measures its longest gap by the clock, and the most processor time that the
thread itself used in one gap. Exits with 1 if a gap reaches 50 ms.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/screenshots"))

from desktop import Desktop, Program  # noqa: E402
from sample_data import HEADER, readings  # noqa: E402

LIMIT_MS = 50
BLOCK_ROWS = 100_000
PRINTING_KERNEL = """kernel void chatter(global int* out) {
  for (int i = 0; i < 1000; ++i) printf("item %d says %d\\n", (int)get_global_id(0), i);
}
"""


def play(program: Program, data: Path, kernel: Path) -> float:
    desktop, gaps = program.desktop, []

    @contextmanager
    def job(name: str, outcome: str) -> Iterator[None]:
        program.ask(b"s")
        start = time.monotonic()
        yield
        program.wait_until_idle()
        seconds, stall = time.monotonic() - start, program.ask(b"s")
        program.find(outcome)
        print(f"{name:<34}{seconds:7.1f} s{stall['wall_ms']:10.1f} ms{stall['cpu_ms']:10.1f} ms", flush=True)
        gaps.append(stall["wall_ms"])

    print(f"{'job':<34}{'took':>9}{'longest gap':>13}{'own work':>13}")
    with job("load, cold builds, first answer", "Exact answer"), desktop.dragging_file(data):
        pass
    for name, sql, outcome in [
        (
            "grouped query",
            "SELECT day, avg(celsius) FROM t WHERE humidity > 50 GROUP BY day ORDER BY day",
            "336 rows",
        ),
        ("query of millions of rows", "SELECT * FROM t WHERE celsius BETWEEN 5 AND 20", "Exact answer"),
    ]:
        program.enter_query(sql)
        with job(name, outcome):
            program.press("ctrl+Return")
    program.click("^Linked$", "tab")
    program.wait_until_idle()
    plot = program.find("", "plot")
    with job("brushing", "Exact answer"), desktop.dragging(plot.at(0.2), plot.at(0.8), steps=40):
        pass
    with job("open and build a kernel", "Built"), desktop.dragging_file(kernel):
        pass
    with job("run it, with a flood of printf", "chatter ran in"):
        program.press("F5")
    return float(max(gaps))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000_000)
    rows = parser.parse_args().rows
    with (
        tempfile.TemporaryDirectory(prefix="clscope-") as name,
        Desktop(ROOT / "build", Path(name)) as desktop,
    ):
        data, kernel = Path(name) / "readings.csv", Path(name) / "chatter.cl"
        kernel.write_text(PRINTING_KERNEL)
        with data.open("w") as file:
            file.writelines([HEADER, *[readings(BLOCK_ROWS)] * max(1, rows // BLOCK_ROWS)])
        with Program(desktop, Path(name) / "home", variables={"POCL_KERNEL_CACHE": "0"}) as program:
            program.wait_until_idle()
            longest = play(program, data, kernel)
            program.quit()
    print(f"longest gap {longest:.1f} ms; the limit is {LIMIT_MS} ms")
    return 0 if longest < LIMIT_MS else 1


if __name__ == "__main__":
    sys.exit(main())
