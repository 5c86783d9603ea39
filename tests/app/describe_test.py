"""clscope-cli describe, as a script would call it.

Usage: describe_test.py CLSCOPE_CLI
"""

import gzip
import json
import subprocess
import sys
import unittest
from decimal import Decimal

CLI = sys.argv[1]


def describe(data: bytes, *flags: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([CLI, "describe", "-", *flags], input=data, capture_output=True)


class DescribeTest(unittest.TestCase):
    def test_compressed_standard_input_gives_json_with_every_digit(self) -> None:
        result = describe(gzip.compress(b"id;fare\n18446744073709551615;1,5\n;0,25\n"), "--json")
        table = json.loads(result.stdout, parse_float=Decimal)
        self.assertEqual(table["rows"], 2)
        self.assertEqual(table["detected"]["separator"], "semicolon")
        keys = ("name", "type", "nulls", "min", "max", "bits")
        self.assertEqual(
            [[column[key] for key in keys] for column in table["columns"]],
            [["id", "integer", 1, 2**64 - 1, 2**64 - 1, 0], ["fare", "decimal", 0, 0.25, 1.5, 7]],
        )

    def test_a_warning_names_the_flag_that_ends_it(self) -> None:
        data = b"day,n\n01/02/2024,-999\n"
        self.assertIn(b"--date-order day-first", describe(data).stderr)
        settled = describe(data, "--date-order", "day-first", "--null", "-999")
        self.assertEqual(settled.stderr, b"")
        self.assertIn(b"2024-02-01", settled.stdout)
        self.assertNotIn(b"-999", settled.stdout)

    def test_bad_input_exits_with_1_and_a_bad_flag_with_2(self) -> None:
        for data, flags, status, cause in (
            (b"", [], 1, b"standard input is empty"),
            (b"a,b\n1,2,3\n", [], 1, b"Line 2 of standard input"),
            (b"a,b\n1,2\n", ["--decimal", "dash"], 2, b"point, comma"),
        ):
            result = describe(data, *flags)
            self.assertEqual((result.returncode, result.stdout), (status, b""))
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
