"""clscope-cli query as a script would use it. $CLSCOPE_CLI is the program."""

import csv
import decimal
import json
import os
import pathlib
import struct
import subprocess
import tempfile
import unittest
from typing import Any

DEVICE = ["--device", name] if (name := os.environ.get("CLSCOPE_TEST_DEVICE")) else []
PROGRAM = os.path.abspath(os.environ["CLSCOPE_CLI"])
NUMBERS = "n,half\n" + "".join(f"{n},{n / 2}\n" for n in range(40_000))


class QueryCommand(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("numbers.csv", NUMBERS)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def run_query(
        self, *arguments: str, status: int = 0, given: str = ""
    ) -> subprocess.CompletedProcess[str]:
        command = [PROGRAM, "query", *arguments, *DEVICE]
        result = subprocess.run(
            command, cwd=self.folder, input=given, capture_output=True, text=True, check=False
        )
        self.assertEqual(result.returncode, status, result.stderr)
        if status != 0:
            self.assertEqual(result.stdout, "")
        return result

    def document(self, *arguments: str, given: str = "") -> Any:
        return json.loads(
            self.run_query(*arguments, "--json", given=given).stdout, parse_float=decimal.Decimal
        )

    def test_json_has_the_answer_its_bounds_and_the_times(self) -> None:
        sql = "SELECT count(*) AS n, sum(half) FROM numbers WHERE n < 1001"
        result = self.document(sql, "numbers.csv", "--bits", "6", "--repeat", "2")
        self.assertEqual(result["columns"], ["n", "sum(half)"])
        self.assertEqual(result["rows"], [[1001, 250250]])
        bounds = result["approximation"]
        self.assertEqual((bounds["bits"], bounds["sure_rows"], bounds["candidate_rows"]), (6, 0, 1024))
        self.assertEqual((bounds["low"][0][0], bounds["high"][0][0]), (0, 1024))
        self.assertTrue(
            all(result["timing_ms"][key] > 0 for key in ("load", "build", "approximate", "exact"))
        )
        self.assertTrue(all(time == round(time, 3) for time in result["timing_ms"].values()))
        self.assertEqual(set(result["programs"]), {"compiled", "from_binary", "from_memory"})
        self.assertEqual(self.document(sql, "numbers.csv")["programs"]["compiled"], 0)
        self.assertNotIn("rows", self.document(sql, "numbers.csv", "--approximate"))

    def test_json_keeps_every_digit_and_type(self) -> None:
        given = "big,day,x\n9223372036854775807,2020-02-29,NaN\n9223372036854775806,,1e300\n"
        result = self.document("SELECT sum(big), max(day), max(x), max(NULL) FROM t", "-", given=given)
        self.assertEqual(result["rows"], [[2**64 - 3, "2020-02-29", "NaN", None]])

    def test_every_row_comes_out_in_each_form(self) -> None:
        sql = "SELECT * FROM t"
        self.assertEqual([row[0] for row in self.document(sql, "numbers.csv")["rows"]], list(range(40_000)))
        self.assertEqual(len(self.run_query(sql, "numbers.csv").stdout.splitlines()), 40_002)
        self.assertEqual(self.run_query(sql, "numbers.csv", "--output", "-").stdout, NUMBERS)
        self.run_query(sql, "numbers.csv", "--output", "copy.csv")
        self.assertEqual((self.folder / "copy.csv").read_text(), NUMBERS)

    def rows(self, *arguments: str) -> Any:
        return self.document(*arguments)["rows"]

    def test_a_literal_beside_a_32_bit_float_is_rounded_as_it_was(self) -> None:
        (self.folder / "x.bin").write_bytes(struct.pack("4f", 0.1, 0.2, 0.3, 0.7))
        for condition, count in [
            ("= 0.1", 1),
            ("<= 0.3", 3),
            ("BETWEEN 0.7 AND 1", 1),
            ("IN (0.2, 0.3)", 2),
            ("<> 0.1", 3),
        ]:
            sql = f"SELECT count(*) FROM t WHERE value {condition}"
            self.assertEqual(self.rows(sql, "x.bin", "--element-type", "float32"), [[count]], condition)

    def test_nanoseconds_and_long_decimals_stay_apart(self) -> None:
        long = "12345678901234567890123456789.12345678"
        self.write(
            "fine.csv",
            f"at,n\n2024-05-01 00:00:00.000000001,{long}1\n2024-05-01 00:00:00.000000002,{long}2\n"
            "2024-05-01 00:00:00,-0.000000001\n",
        )
        sql = "SELECT count(DISTINCT at), count(DISTINCT n), max(at), max(n) FROM t"
        self.assertEqual(
            self.rows(sql, "fine.csv"), [[3, 3, "2024-05-01T00:00:00.000000002", decimal.Decimal(long + "2")]]
        )
        sql = f"SELECT count(*) FROM t WHERE at > '2024-05-01 00:00:00.000000001' AND n > {long}1"
        self.assertEqual(self.rows(sql, "fine.csv"), [[1]])
        sql = "SELECT date_diff('nanosecond', min(at), max(at)) FROM t"
        self.assertEqual(self.rows(sql, "fine.csv"), [[2]])
        sql = "SELECT count(*) FROM a JOIN b ON a.n = b.n WHERE a.at = b.at"
        self.assertEqual(self.rows(sql, "a=fine.csv", "b=fine.csv"), [[3]])

    def test_a_partitioned_folder_keeps_its_columns(self) -> None:
        self.write("sales/year=2023/city=S%C3%A3o Paulo/part-0.csv", "n\n1\n2\n")
        self.write("sales/year=2024/city=__HIVE_DEFAULT_PARTITION__/part-0.csv", "n\n4\n")
        self.write("sales/_SUCCESS", "")
        sql = "SELECT year + 1, city, sum(n) FROM t GROUP BY 1, 2"
        for argument in "sales", "sales/", "sales/*/*/*.csv":
            self.assertEqual(self.rows(sql, argument), [[2024, "São Paulo", 3], [2025, None, 4]])

    def test_the_ending_of_an_output_decides_its_format(self) -> None:
        self.write(
            "all.csv",
            "i,u,d,wide,x,flag,day,at,fine,word\n"
            "-5,18446744073709551615,-1.25,12345678901234567890.123456789,1e300,true,1969-12-31,"
            '2024-02-29 12:00:00.5,2024-02-29 12:00:00.000000001,"=a,""é""\tb"\n'
            "7,,,,,,,,,\n",
        )
        sql = "SELECT * FROM t"
        expected = self.document(sql, "all.csv")
        starts = {"tsv": b"i\tu", "jsonl": b'{"i":-5,', "json": b'[\n{"i":-5,'}
        if pathlib.Path(PROGRAM).with_name("clscope-arrow").exists():
            starts |= {"parquet": b"PAR1", "arrow": b"ARROW1", "arrows": b"\xff" * 4}
        for ending, start in starts.items():
            with self.subTest(ending):
                name = f"copy.{ending}"
                self.run_query(sql, "all.csv", "--output", name)
                self.assertEqual((self.folder / name).read_bytes()[: len(start)], start)
                copy = self.document(sql, name)
                self.assertEqual((copy["types"], copy["rows"]), (expected["types"], expected["rows"]))
                self.run_query(sql, "numbers.csv", "--output", name)
                self.assertEqual(self.run_query(sql, name, "--output", "-").stdout, NUMBERS)
        self.assertIn(".parquet", self.run_query(sql, "all.csv", "--output", "a.xlsx", status=1).stderr)
        self.assertFalse((self.folder / "a.xlsx").exists())

    def test_of_a_large_file_only_the_named_columns_are_loaded(self) -> None:
        rows = "".join(f"{n},{n % 7},{n:060x}\n" for n in range(150_000))
        self.write("large.csv", "n,small,long\n" + rows)
        names = ["large.csv"]
        if pathlib.Path(PROGRAM).with_name("clscope-arrow").exists():
            self.run_query("SELECT * FROM t", "large.csv", "--output", "large.arrow")
            names.append("large.arrow")
        for name in names:
            result = self.document("SELECT max(N), count(*) FROM t WHERE small = 3", name)
            self.assertEqual(result["rows"], [[149_999, 21_429]])
            self.assertEqual(result["memory_bytes"]["dictionaries"], 0)
            self.assertEqual(self.rows("SELECT count(*) FROM t", name), [[150_000]])
            self.assertIn("small", self.run_query("SELECT smal FROM t", name, status=1).stderr)

    def test_the_other_columns_of_a_large_file_still_settle_dates_and_totals(self) -> None:
        rows = f"01/02/2020,13/02/2020,2,{'x' * 60}\n" * 150_000
        self.write("dates.csv", "a,b,n,label\n" + rows)
        self.assertEqual(self.rows("SELECT max(a) FROM t", "dates.csv"), [["2020-02-01"]])
        self.write("total.csv", "a,b,n,label\n" + rows + ",,300000,Total\n")
        self.assertEqual(self.rows("SELECT count(*) FROM t", "total.csv"), [[150_000]])

    def test_tables_are_named_and_gathered(self) -> None:
        self.write("year=1/part.csv", "n\n1\n")
        self.write("year=2/part.csv", "n\n6\n")
        sql = "SELECT sum(half) FROM part JOIN numbers USING (n)"
        self.assertEqual(self.document(sql, "year=2/part.csv", "numbers.csv")["rows"], [[3]])
        self.assertEqual(self.document(sql, "part=year=*/part.csv", "numbers.csv")["rows"], [[3.5]])
        self.assertEqual(
            self.document(sql, "part=year=1/part.csv", "PART=year=2/part.csv", "numbers.csv")["rows"], [[3.5]]
        )
        self.assertIn("NAME=FILE", self.run_query(sql, "year=1/part.csv", "year=2/part.csv", status=2).stderr)

    def test_an_export_keeps_formulas_as_text_unless_raw(self) -> None:
        texts = ["=1+1", "+a", "-a", "@a", 'a,"b"\nc', "a;=1"]
        with open(self.folder / "texts.csv", "w", newline="") as file:
            csv.writer(file).writerows([["=name", "n"], *([text, -1] for text in texts)])
        for flags, mark in (([], "'"), (["--raw-output"], "")):
            self.run_query("SELECT * FROM t", "texts.csv", "--output", "out.csv", *flags)
            with open(self.folder / "out.csv", newline="") as file:
                expected = [[text if text[0] == "a" else mark + text, "-1"] for text in texts]
                self.assertEqual(list(csv.reader(file)), [[mark + "=name", "n"], *expected])

    def test_an_export_reads_back_as_it_was(self) -> None:
        texts = [
            "-DTILE=16",
            "'-x",
            "''=x",
            "'",
            "'tis",
            " =1",
            "",
            " ",
            "NA",
            "#1",
            "a b",
            "a|b",
            '"',
            "x\r\ny",
            None,
        ]
        rows = [
            {"-a": text, "b": other, "n": None if other is None else 1}
            for text in texts
            for other in (None, "", "y")
        ]
        self.write("texts.json", json.dumps(rows))
        for outputs in ("*", '"-a"', '"-a", b', 'n, "-a"', "n"):
            with self.subTest(outputs):
                sql = f"SELECT {outputs} FROM t"
                before = self.document(sql, "texts.json")
                self.run_query(sql, "texts.json", "--output", "out.csv")
                after = self.document("SELECT * FROM t", "out.csv")
                self.assertEqual((after["columns"], after["rows"]), (before["columns"], before["rows"]))

    def test_a_separate_accent_equals_the_same_bytes_in_a_query(self) -> None:
        apart, joined = "cafe\u0301", "caf\u00e9"
        self.write("accents.csv", f"{apart},n\n{apart},1\n{joined},2\ntea,4\n")
        for condition in (
            f"= '{apart}'",
            f"IN ('x', '{apart}')",
            f"LIKE '%{apart[2:]}'",
            f"BETWEEN '{apart}' AND '{apart}'",
        ):
            sql = f'SELECT sum(n) FROM t WHERE lower("{apart}") {condition}'
            self.assertEqual(self.document(sql, "accents.csv")["rows"], [[3]], condition)
            self.assertEqual(
                self.document(sql, "accents.csv", "--text", "as-written")["rows"], [[1]], condition
            )

    def test_an_export_destroys_neither_an_input_nor_an_older_export(self) -> None:
        (self.folder / "link.csv").symlink_to("numbers.csv")
        self.assertIn(
            "input", self.run_query("SELECT 1", "numbers.csv", "--output", "link.csv", status=1).stderr
        )
        self.assertEqual((self.folder / "numbers.csv").read_text(), NUMBERS)
        self.write("old.csv", "kept")
        self.run_query("SELECT CAST(n AS SMALLINT) FROM t", "numbers.csv", "--output", "old.csv", status=1)
        self.assertEqual((self.folder / "old.csv").read_text(), "kept")
        self.assertEqual(len(list(self.folder.iterdir())), 3)

    def test_control_characters_reach_a_terminal_as_text(self) -> None:
        self.write("colours.csv", "a,n\n\x1b[31mred\x9b0m,1\n")
        for flags in ([], ["--json"], ["--output", "-"]):
            screen, terminal = os.openpty()
            command = [PROGRAM, "query", "SELECT a FROM t", "colours.csv", *flags, *DEVICE]
            subprocess.run(command, cwd=self.folder, stdout=terminal, stderr=subprocess.DEVNULL, check=True)
            shown = os.read(screen, 65536).decode()
            os.close(screen)
            os.close(terminal)
            self.assertRegex(shown, r"\[31mred")
            self.assertNotRegex(shown, "[\x1b\x9b]")

    def test_a_saved_report_does_not_replace_the_one_that_was_read(self) -> None:
        self.write("clinfo.txt", "kept")
        command = [PROGRAM, "devices", "--report", "clinfo.txt", "--save", "clinfo.txt"]
        self.assertIn(
            "is an input", subprocess.run(command, cwd=self.folder, capture_output=True, text=True).stderr
        )

    def test_faults_are_named(self) -> None:
        errors = self.run_query("SELECT hlaf FROM t", "numbers.csv", status=1).stderr
        self.assertIn("half", errors)
        self.assertIn("  SELECT hlaf FROM t\n         ^", errors)
        self.assertIn("missing.csv", self.run_query("SELECT 1", "missing.csv", status=1).stderr)
        for flag, value in (("--bits", "0"), ("--repeat", "0"), ("--memory-budget", "5 apples")):
            self.assertIn(flag, self.run_query("SELECT 1", "numbers.csv", flag, value, status=2).stderr)

    def test_switches_change_the_way_but_not_the_answer(self) -> None:
        arguments = ("SELECT sum(n) FROM t WHERE half < 5", "numbers.csv", "--json")
        result = self.run_query(
            *arguments, "--form", "gpu", "--hide-fp64", "--memory-budget", "32KiB", "--explain"
        )
        self.assertEqual(json.loads(result.stdout)["rows"], [[45]])
        self.assertEqual(json.loads(result.stdout)["operators"][0]["rows_in"], 40_000)
        result = self.run_query(*arguments, "--trace")
        self.assertEqual(json.loads(result.stdout)["rows"], [[45]])
        self.assertIn("maybe", result.stderr)

    @unittest.skipUnless(os.environ.get("CLSCOPE_TEST_DATA"), "needs the public data in $CLSCOPE_TEST_DATA")
    def test_public_files_give_their_known_answers(self) -> None:
        data = pathlib.Path(os.environ["CLSCOPE_TEST_DATA"]).resolve()
        for case in json.loads((data / "answers.json").read_text(), parse_float=decimal.Decimal):
            with self.subTest(case["sql"]):
                result = self.document(case["sql"], *(str(data / file) for file in case["files"]))
                # The known answers give a float to seven decimals.
                rounded = [
                    [
                        round(cell, 7) if kind == "float" else cell
                        for cell, kind in zip(row, result["types"], strict=True)
                    ]
                    for row in result["rows"]
                ]
                self.assertEqual(rounded, case["rows"])


if __name__ == "__main__":
    unittest.main()
