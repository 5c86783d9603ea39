"""clscope-cli query on what only DuckDB answers. $CLSCOPE_CLI is the program, with duckdb beside it."""

import decimal
import json
import os
import pathlib
import re
import signal
import subprocess
import sys
import tempfile
import unittest
from functools import partial
from typing import Any

from waiting import wait_for

PROGRAM = pathlib.Path(os.environ["CLSCOPE_CLI"]).resolve()
SOURCE = pathlib.Path(__file__).resolve().parents[3]
DUCKDB = PROGRAM.with_name("duckdb")
HAS_ARROW = PROGRAM.with_name("clscope-arrow").exists()
RUNS = "kernel,start,ms\nblur,0,1.5\nedge,10,2.0\nblur,25,3.0\nedge,45,2.5\n"
GAPS = "SELECT kernel, start - lag(start) OVER (ORDER BY start) AS gap FROM t ORDER BY start"
ENDLESS = "SELECT max(hash(a.range, b.range)) FROM range(9999999) a, range(9999999) b"


def is_duckdb_alive(process: str) -> bool:
    try:
        state = pathlib.Path(f"/proc/{process}/stat").read_text()
    except OSError:
        return False
    return "(duckdb)" in state and "(duckdb) Z" not in state


def duckdbs_among(children: pathlib.Path) -> list[str]:
    return list(filter(is_duckdb_alive, children.read_text().split()))


def have_ended(processes: list[str]) -> bool:
    return not any(map(is_duckdb_alive, processes))


class ThroughDuckdb(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()
        self.environment = os.environ | {"TMPDIR": str(self.scratch)}
        (self.folder / "runs.csv").write_text(RUNS)

    def run_query(self, *arguments: str, status: int = 0, **variables: Any) -> Any:
        command, environment = [str(PROGRAM), "query", *arguments], self.environment | variables
        result = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, f"{arguments}: {result.stderr}")
        return result

    def document(self, *arguments: str, **variables: Any) -> Any:
        return json.loads(
            self.run_query(*arguments, "--json", **variables).stdout, parse_float=decimal.Decimal
        )

    def rows(self, sql: str, file: str = "runs.csv", **variables: str) -> Any:
        document = self.document(sql, file, **variables)
        self.assertEqual(document["engine"], "duckdb")
        return document["rows"]

    def refusal(self, sql: str, *flags: str, **variables: str) -> Any:
        return self.run_query(sql, "runs.csv", *flags, status=1, **variables).stderr

    def test_the_json_says_who_answered_and_why(self) -> None:
        document = self.document(GAPS, "runs.csv")
        self.assertEqual(document["rows"], [["blur", None], ["edge", 10], ["blur", 15], ["edge", 20]])
        self.assertEqual((document["engine"], document["approximation"]), ("duckdb", None))
        self.assertIn("window function", document["why_no_bounds"])
        self.assertIn("window function", self.run_query(GAPS, "runs.csv").stderr)
        self.assertIn("window function", self.refusal(GAPS, "--engine", "device"))
        self.assertEqual(
            self.document(GAPS, "runs.csv", "--approximate", "--repeat", "2")["rows"], document["rows"]
        )
        own = self.document("SELECT count(*) FROM 'runs.csv' WHERE ms > (SELECT avg(ms) FROM 'runs.csv')")
        self.assertEqual((own["engine"], own["rows"]), ("device", [[2]]))
        self.assertEqual(self.document("DESCRIBE 'runs.csv'")["rows"][2][:2], ["ms", "DECIMAL(18,1)"])

    def test_outputs_are_named_as_on_the_device(self) -> None:
        sql = "SELECT count(*), kernel, kernel, sum(sum(ms)) OVER () FROM t GROUP BY kernel"
        names = ["count(*)", "kernel", "kernel", "sum(sum(ms)) OVER ()"]
        self.assertEqual(self.document(sql, "runs.csv")["columns"], names)

    def test_every_value_comes_back_as_it_went(self) -> None:
        texts = ["", 'a"b,c', "x\r\n.quit\n", "\0\3", "'; DROP TABLE t; --", "日本", "NULL", None]
        rows = [{'a"\n.quit': text, "n": n, "N": -n, "args": {"bytes": 2}} for n, text in enumerate(texts)]
        (self.folder / "texts.json").write_text(json.dumps(rows))
        (self.folder / "all.csv").write_text(
            "u,wide,x,flag,day,fine\n"
            "18446744073709551615,-12345678901234567890.123456789,1e300,true,0001-01-01,"
            "2024-02-29 12:00:00.000000001\n"
            "1,0.5,NaN,,,\n2,,-Infinity,false,9999-12-31,1969-12-31 23:59:59.5\n"
        )
        for file in "texts.json", "all.csv":
            theirs, ours = (self.document("FROM t", file, "--engine", name) for name in ("duckdb", "device"))
            for key in "columns", "types", "rows":
                self.assertEqual(theirs[key], ours[key])
        sql = "SELECT sum(N), sum(n), sum(args.bytes), sum(t.args.bytes) FROM t"
        for name in "duckdb", "device":
            self.assertEqual(self.document(sql, "texts.json", "--engine", name)["rows"], [[-28, 28, 16, 16]])

    def test_numbers_keep_the_digits_that_the_device_gives_them(self) -> None:
        (self.folder / "big.csv").write_text("n,d\n4000000000,123456789.25\n4000000001,0.50\n")
        sql = "SELECT sum(n * n), sum(d * d), median(d), max(n % 0) FROM"
        rows = self.rows(f"{sql} (FROM t)", "big.csv")
        self.assertEqual(rows[0][::2], [4000000000**2 + 4000000001**2, decimal.Decimal("61728394.875")])
        self.assertEqual(rows, self.document(f"{sql} t", "big.csv")["rows"])

    def test_types_that_clscope_lacks_are_text(self) -> None:
        document = self.document(
            "SELECT [1, 2], INTERVAL 3 DAY, 'infinity'::DATE, TIMESTAMPTZ '2024-01-01 01:00:00+01'"
        )
        self.assertEqual(document["rows"], [["[1, 2]", "3 days", "infinity", "2024-01-01T00:00:00"]])
        self.assertEqual(document["types"], ["text", "text", "text", "timestamp"])

    def test_a_long_result_is_exported_and_leaves_nothing_behind(self) -> None:
        self.run_query("SELECT range AS n, '=' || range AS s FROM range(100000)", "--output", "out.csv")
        lines = (self.folder / "out.csv").read_text().splitlines()
        self.assertEqual((len(lines), lines[-1]), (100_001, '99999,"\'=99999"'))
        self.assertEqual(list(self.scratch.iterdir()), [])

    @unittest.skipUnless(HAS_ARROW, "needs the Arrow importer")
    def test_a_parquet_file_is_read_by_duckdb_only_where_that_is_the_same(self) -> None:
        select = "SELECT 1 AS n, 'cafe' || chr(769) AS word, TIMESTAMPTZ '2024-01-01 00:00:00+02' AS zoned"
        subprocess.run([DUCKDB, "-c", f"COPY ({select}) TO 'a.parquet'"], cwd=self.folder, check=True)
        for column, flags, step in [
            ("word", [], "parquet"),
            ("zoned", [], "hand over"),
            ("n", ["--type", "n=text"], "hand over"),
        ]:
            document = self.document(f"FROM (SELECT {column} FROM t)", "a.parquet", "--explain", *flags)
            self.assertEqual(document["operators"][0]["name"], step)
            self.assertEqual(
                document["rows"], self.document(f"SELECT {column} FROM t", "a.parquet", *flags)["rows"]
            )

    @unittest.skipUnless(HAS_ARROW, "needs the Arrow importer")
    def test_a_subquery_over_a_parquet_file_stays_on_the_device_unless_it_needs_the_outer_row(self) -> None:
        self.run_query("SELECT start AS Begun FROM t", "runs.csv", "--output", "a.parquet")
        for condition, engine, count in ("begun < 20", "device", 1), ("begun <= start", "duckdb", 4):
            sql = f"SELECT count(*) FROM runs WHERE start = (SELECT max(begun) FROM a WHERE {condition})"
            document = self.document(sql, "runs.csv", "a.parquet")
            self.assertEqual((document["engine"], document["rows"]), (engine, [[count]]))

    def test_a_query_only_reads_its_tables(self) -> None:
        other, hit = self.folder / "other.csv", self.folder / "hit"
        other.write_text("secret\n42\n")
        (self.folder / ".duckdbrc").write_text(f"COPY (SELECT 1) TO '{hit}';\n")
        for sql in [
            f"COPY t TO '{hit}'",
            f"FROM t QUALIFY true; COPY t TO '{hit}'",
            f"FROM read_csv('{other}')",
            f'FROM "{other}" QUALIFY true',
            f"FROM query('FROM read_text(''{other}'')')",
            f'WITH a AS (WITH "{other}" AS (SELECT 1) SELECT 1) FROM "{other}"',
            f"ATTACH '{hit}'",
            "LOAD json",
            "SET enable_external_access = true",
            "SELECT getenv('HOME')",
            "WITH a AS (DELETE FROM t RETURNING *) FROM a",
            f".output {hit}",
            f"SELECT 1 QUALIFY true;\n.output {hit}\n",
        ]:
            self.assertIn("^", self.refusal(sql))
        rows = self.rows(f"SELECT [1] IS NULL, '\n.output {hit}\n'", HOME=str(self.folder))
        self.assertEqual(rows, [[False, f"\n.output {hit}\n"]])
        self.assertFalse(hit.exists())

    def test_a_mistake_gets_one_message_and_a_caret(self) -> None:
        for marked, message in [
            ("SELECT |kernle FROM t QUALIFY true", "there is no column kernle; did you mean kernel?"),
            ("SELECT 'é', rank() OVER (), |zzz FROM t", "there is no column zzz"),
            ("SELECT |frobnicate(ms) FROM t", "there is no function frobnicate"),
            ("SELECT |cuont(ms) FROM t", "there is no function cuont; did you mean count?"),
            ("SELECT |args.bytes FROM t", 'there is no column "args.bytes"'),
            ("SELECT |args.bytes FROM t QUALIFY true", 'there is no column "args.bytes"'),
            ("SELECT median(ms) OVER (), |t.mss FROM t", "there is no column mss; did you mean ms?"),
            ("WITH a AS (FROM |rnus) FROM a", "there is no table rnus; did you mean runs?"),
            ("SELECT ms FROM t QUALIFY true ORDER BY ms |ms LIMIT 1", "syntax error at ms"),
            (
                "SELECT ms FROM t WHERE |AND",
                "syntax error at AND; if it names a column, put it in double quotes",
            ),
            ("SELECT |ms, count(*) FROM t", "ms must be in GROUP BY or inside an aggregate"),
            ("|DELETE FROM t", "DELETE is not supported; a query starts with SELECT"),
        ]:
            sql = marked.replace("|", "")
            caret = " " * marked.index("|") + "^"
            with self.subTest(sql):
                self.assertEqual(self.refusal(sql), f"error: {message}\n  {sql}\n  {caret}\n")

    def test_without_duckdb_the_refusal_says_how_to_get_it(self) -> None:
        missing = {"CLSCOPE_DUCKDB": str(self.folder / "missing")}
        for sql in GAPS, "SELECT ms FROM t QUALIFY true":
            self.assertIn("pip install duckdb-cli", self.refusal(sql, **missing))
        self.assertNotIn("did you mean", self.refusal("SELECT sin(ms) FROM t", **missing))
        self.assertEqual(self.document("SELECT count(*) FROM t", "runs.csv", **missing)["rows"], [[4]])

    def test_without_a_device_duckdb_answers_everything(self) -> None:
        (self.folder / "vendors").mkdir()
        nothing = {"OCL_ICD_VENDORS": f"{self.folder}/vendors/", "OCL_ICD_FILENAMES": ""}
        document = self.document("SELECT count(*) FROM t WHERE ms > 2", "runs.csv", **nothing)
        self.assertEqual((document["engine"], document["device"], document["rows"]), ("duckdb", None, [[2]]))
        self.assertIn("No OpenCL device", document["why_no_bounds"])
        self.assertIn("No OpenCL device", self.refusal("FROM t", "--engine", "device", **nothing))

    def test_the_manuals_questions_about_a_capture_have_answers(self) -> None:
        questions = re.findall(r"```sql\n(.*?)```", (SOURCE / "docs/queries.md").read_text(), re.DOTALL)
        self.assertGreater(len(questions), 5)
        capture = SOURCE / "tests/app/capture/fixtures/version1.clcapture"
        answers = [self.document(sql, str(capture)) for sql in questions]
        self.assertAlmostEqual(sum(row[-1] for row in answers[0]["rows"]), 100, delta=1)
        self.assertEqual({answer["engine"] for answer in answers}, {"device", "duckdb"})

    def test_memory_has_a_limit(self) -> None:
        sql = "SELECT len(list(repeat('x', 1000) || range)) FROM range(2000000)"
        self.assertRegex(self.refusal(sql, "--duckdb-memory", "64M"), "limit of .* of memory")

    def test_duckdb_ends_with_the_command(self) -> None:
        for ending in signal.SIGINT, signal.SIGKILL:
            words = [str(PROGRAM), "query", ENDLESS]
            with subprocess.Popen(words, env=self.environment, stderr=subprocess.DEVNULL) as command:
                children = pathlib.Path(f"/proc/{command.pid}/task/{command.pid}/children")
                running = wait_for(partial(duckdbs_among, children), "DuckDB to start")
                command.send_signal(ending)
            wait_for(partial(have_ended, running), "DuckDB to end")
            self.assertNotEqual(command.returncode, 0)


if __name__ == "__main__":
    if not DUCKDB.exists():
        sys.exit(77)
    unittest.main()
