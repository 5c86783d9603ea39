"""Files as tools write them, through the command line.

cases/cases.json has a command for each file, and what its JSON must hold: `gives`, or `or_gives`. Where the
file is ambiguous, a warning that matches `or_says` is right too, and with `may_refuse` so is such an error.
"""

import bz2
import gzip
import io
import json
import lzma
import os
import re
import subprocess
import tarfile
import tempfile
import unittest
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

CLI = os.environ["CLSCOPE_CLI"]
CASES = Path(__file__).parent / "cases"
TABLE = b"kernel,ms\na,1.5\nb,2.5\n"


def cli(
    *arguments: object, folder: Path | None = None, data: bytes | None = None
) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        [CLI, *map(str, arguments)], cwd=folder, input=data, capture_output=True, timeout=600
    )


def holds(found: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        return isinstance(found, dict) and all(
            key in found and holds(found[key], wanted[key]) for key in wanted
        )
    if isinstance(wanted, list):
        return isinstance(found, list) and len(found) == len(wanted) and all(map(holds, found, wanted))
    return bool(found == wanted)


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def npy(descriptor: str, shape: str, data: list[int]) -> bytes:
    header = f"{{'descr': '{descriptor}', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header + bytes(data)


def workbook(sheets: dict[str, str], properties: str = "") -> bytes:
    """Style 1 is a date, 2 a date with its time, 3 a time of day and 4 a number with a word after it."""
    links = [("styles", "styles.xml"), ("sharedStrings", "/xl/strings.xml")]
    links += [("worksheet", f"{name}.xml") for name in sheets]
    return zipped(
        {
            "xl/workbook.xml": f'<workbook xmlns:r="r"><workbookPr {properties}/><sheets>'
            + "".join(f'<sheet name="{name}" r:id="{name}.xml"/>' for name in sheets)
            + "</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": "<Relationships>"
            + "".join(f'<Relationship Id="{to}" Type="x/{kind}" Target="{to}"/>' for kind, to in links)
            + "</Relationships>",
            "xl/styles.xml": '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd hh:mm"/>'
            '<numFmt numFmtId="165" formatCode="[Red]0.0&quot; days&quot;"/></numFmts><cellXfs>'
            + "".join(f'<xf numFmtId="{number}"/>' for number in (0, 14, 164, 21, 165))
            + "</cellXfs></styleSheet>",
            "xl/strings.xml": "<sst><si><t>name</t></si><si><r><t>a;</t></r><r><t>_x0042_</t></r></si></sst>",
            **{
                f"xl/{name}.xml": f"<x:w><x:sheetData>{rows}</x:sheetData></x:w>"
                for name, rows in sheets.items()
            },
        }
    )


def text_cell(text: str) -> str:
    return f'<c t="inlineStr"><is><t>{text}</t></is></c>'


class FilesTest(unittest.TestCase):
    def described(self, data: bytes, *flags: str) -> tuple[list[tuple[str, str, Any, Any]], str]:
        """The columns as (name, type, least, greatest), and the warnings."""
        result = cli("describe", "-", "--json", *flags, data=data)
        self.assertEqual(result.returncode, 0, result.stderr)
        table = json.loads(result.stdout)
        columns = [
            (column["name"], column["type"], column["min"], column["max"]) for column in table["columns"]
        ]
        return columns, "\n".join(table["warnings"])

    def refusal(self, data: bytes, *flags: str) -> str:
        result = cli("describe", "-", *flags, data=data)
        self.assertEqual(result.returncode, 1)
        return result.stderr.decode()

    def test_every_case_gives_its_answer(self) -> None:
        for case in json.loads((CASES / "cases.json").read_text()):
            with self.subTest(case["file"]):
                result = cli(*case["command"], "--json", folder=CASES / case.get("in", ""))
                messages = result.stderr.decode().replace(case["file"], "")
                if "Arrow importer (clscope-arrow) is not installed" in messages:
                    self.assertNotIn("CLSCOPE_REQUIRE_ARROW", os.environ)
                    self.skipTest("the Arrow importer was not built")
                answer = json.loads(result.stdout) if result.returncode == 0 else None
                may_say = "or_says" in case and (answer is not None or case.get("may_refuse"))
                self.assertTrue(
                    any(holds(answer, case[key]) for key in ("gives", "or_gives") if key in case)
                    or (may_say and re.search(case["or_says"], messages)),
                    (answer, messages),
                )

    def test_a_packed_file_reads_as_it_does_alone(self) -> None:
        tar = io.BytesIO()
        with tarfile.open(fileobj=tar, mode="w:gz") as archive:
            member = tarfile.TarInfo("runs/größe.csv")
            member.size = len(TABLE)
            archive.addfile(member, io.BytesIO(TABLE))
        from_mac = zipped({"t.csv.gz": gzip.compress(TABLE), "__MACOSX/._t.csv.gz": b"\0"})
        for data in (bz2.compress(TABLE), lzma.compress(TABLE), tar.getvalue(), from_mac):
            self.assertEqual(
                self.described(data), ([("kernel", "text", "a", "b"), ("ms", "decimal", 1.5, 2.5)], "")
            )
            self.assertIn("damaged", self.refusal(data[:40]))

    def test_one_of_an_archives_files_is_chosen_by_name(self) -> None:
        data = zipped({"a.csv": TABLE, "Größe.json": b'[{"n": 1}]'})
        self.assertIn("--table a.csv", self.refusal(data))
        self.assertEqual(self.described(data, "--table", "Größe.json")[0], [("n", "integer", 1, 1)])
        self.assertIn("limit on decompressed size", self.refusal(zipped({"a.csv": b"1\n" * (140 << 20)})))

    def test_the_arrays_of_an_npz_that_have_as_many_rows_stand_side_by_side(self) -> None:
        data = zipped(
            {
                "seed.npy": npy("|u1", "()", [9]),
                "n.npy": npy("|u1", "(2,)", [1, 2]),
                "xy.npy": npy("|u1", "(2, 2)", [3, 4, 5, 6]),
                "config.npy": npy("|O", "()", [0]),
            }
        )
        columns, warnings = self.described(data)
        self.assertEqual(
            columns, [("n", "integer", 1, 2), ("xy_1", "integer", 3, 5), ("xy_2", "integer", 4, 6)]
        )
        self.assertRegex(warnings, '(?s)"config".*Python objects.*--table seed')
        self.assertEqual(self.described(data, "--table", "seed"), ([("seed", "integer", 9, 9)], ""))

    def test_a_sheet_has_its_texts_numbers_and_times(self) -> None:
        names = "".join(map(text_cell, ("day", "when", "clock", "span", "ok")))
        rows = (
            f'<row r="1">{text_cell("Runs")}</row><row r="3"><c t="s"><v>0</v></c>{names}</row>'
            '<row><c t="s"><v>1</v></c><c s="1"><v>45322</v></c><c s="2"><v>45322.395833333336</v></c>'
            '<c s="3"><v>0.375</v></c><c s="4"><f>1/10</f><v>0.10000000000000001</v></c><c t="b"><v>1</v></c></row>'
            '<row><c r="E5"><v>2</v></c><c><f>A1</f></c></row>'
        )
        columns, warnings = self.described(workbook({"Empty": "", "Runs": rows}))
        self.assertEqual(
            [(name, kind, least) for name, kind, least, _ in columns],
            [
                ("name", "text", "a;B"),
                ("day", "date", "2024-01-31"),
                ("when", "timestamp", "2024-01-31T09:30:00"),
                ("clock", "text", "09:00:00"),
                ("span", "decimal", 0.1),
                ("ok", "boolean", True),
            ],
        )
        self.assertRegex(warnings, "(?s)--table Empty.*values were not saved.*starts at line 3")
        self.assertEqual(self.described(workbook({"Runs": rows}, 'date1904="1"'))[0][1][2], "2028-02-01")
        self.assertIn("--table Runs", self.refusal(workbook({"Runs": rows}), "--table", "Other"))
        self.assertIn("damaged workbook", self.refusal(workbook({"Runs": "<row>"})))

    def test_describe_gives_a_columns_unit(self) -> None:
        data = b"used,power [W],n\n980 MiB,1,1\n2 GiB,2,2\n"
        columns = json.loads(cli("describe", "-", "--json", data=data).stdout)["columns"]
        self.assertEqual([(c.get("unit"), c["max"]) for c in columns], [("MiB", 2048), ("W", 2), (None, 2)])
        self.assertIn(b"integer in MiB", cli("describe", "-", data=data).stdout)

    def test_an_exported_text_of_digits_reads_back_as_text(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            export = Path(folder) / "out.csv"
            for data in (b"id,n\n12,1\n3.50,2\n", b"id\n12\n3.50\n"):
                cli("query", "SELECT * FROM t", "-", "--type", "id=text", "--output", export, data=data)
                self.assertEqual(self.described(export.read_bytes())[0][0], ("id", "text", "12", "3.50"))


if __name__ == "__main__":
    unittest.main()
