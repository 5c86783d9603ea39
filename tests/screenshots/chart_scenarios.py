"""Charts of a table with outliers, a sentinel, a long tail and many texts."""

import datetime
import random

from stage import Stage


def trips(rows: int) -> str:
    numbers = random.Random(2)
    lines = ["picked_up,fare,celsius,wait_ms,stars,street\n"]
    for row in range(rows):
        time = datetime.datetime(2023, 1, 1) + datetime.timedelta(minutes=numbers.randrange(730 * 1440))
        fare = 900_000 + row if row % 9000 == 0 else numbers.lognormvariate(2.7, 0.5)
        celsius = -9999 if row % 12 == 0 else numbers.gauss(12, 7)
        wait = 0 if row % 5 == 0 else numbers.lognormvariate(6, 2.2)
        stars = max(5 - numbers.expovariate(2), 1)
        street = f"Street {int(numbers.paretovariate(0.6)) % 400}"
        lines.append(f"{time},{fare:.2f},{celsius:.1f},{wait:.0f},{stars:.1f},{street}\n")
    return "".join(lines)


def outliers(stage: Stage) -> None:
    with stage.program(stage.write("trips.csv", trips(40_000))) as program:
        program.enter_query("SELECT count(*), avg(fare) FROM t WHERE fare BETWEEN 12 AND 25")
        program.press("ctrl+Return")
        stage.picture(program, "70-outliers", "zoomed", "Exact answer", charts=1)
        for number, (column, seen) in enumerate(
            [
                ("picked_up", "by picked_up"),
                ("celsius", "out of view"),
                ("wait_ms", "by wait_ms"),
                ("stars", "by stars"),
                ("street", "Commonest values"),
            ]
        ):
            program.click(f"^{column}$", "cell")
            stage.picture(program, f"{71 + number}-bins-of-{column}", seen, charts=1)
        program.click("^Linked$", "tab")
        stage.picture(program, "76-linked-outliers", charts=4)


def duckdb(stage: Stage) -> None:
    with stage.program(stage.write("trips.csv", trips(40_000))) as program:
        program.enter_query(
            "WITH rated AS (FROM t WHERE stars > 4) SELECT stars, avg(wait_ms) FROM rated GROUP BY 1 ORDER BY 1"
        )
        program.press("ctrl+Return")
        stage.picture(program, "57-duckdb-groups", "Answered by DuckDB", "No bounds", charts=1)
        program.enter_query(
            "SELECT street, picked_up, epoch(picked_up - lag(picked_up) OVER (ORDER BY picked_up)) AS gap FROM t"
        )
        program.press("ctrl+Return")
        stage.picture(program, "58-duckdb-rows", "rows by gap", charts=1)
        program.click("^Explain$", "tab")
        stage.picture(program, "59-duckdb-explain", "hand over")


def gpu_log(stage: Stage) -> None:
    header = "minute, memory.used, power.draw\n"
    rows = [
        f"{second // 60}, {900 + second * 37 % 5000} MiB, {60 + second * 13 % 240}.50 W\n"
        for second in range(600)
    ]
    with stage.program(stage.write("smi.csv", header.join(["", "".join(rows), "10, 98"]))) as program:
        program.enter_query("SELECT minute, max(power.draw) AS peak FROM t GROUP BY 1 ORDER BY 1")
        program.press("ctrl+Return")
        stage.picture(program, "5a-units", r"peak \(W\)", charts=1)
        program.click("^Import", "tab")
        stage.picture(program, "5b-log-import", "cut off")


CHART_SCENARIOS = {"gpu_log": gpu_log, "outliers": outliers, "duckdb": duckdb}
