"""clscope-cli cache and bench overhead, each test on an empty cache. $CLSCOPE_CLI is the program."""

import json
import os
import pathlib
import subprocess
import tempfile
import unittest
from typing import Any


class CacheCommands(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.cache = self.folder / "cache"
        self.errors = ""

    def call(self, *arguments: str, status: int = 0) -> str:
        environment = os.environ | {"CLSCOPE_CACHE_DIR": str(self.cache)}
        command = [os.environ["CLSCOPE_CLI"], *arguments]
        result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        self.errors = result.stderr
        self.assertEqual(result.returncode, status, self.errors)
        return result.stdout

    def json(self, *arguments: str) -> Any:
        return json.loads(self.call(*arguments, "--json"))

    def test_after_warming_no_query_compiles_and_clearing_spares_other_files(self) -> None:
        self.assertEqual(self.json("cache", "list")["entries"], [])
        compiled = self.json("cache", "warm", "--verbose")["programs"]["compiled"]
        self.assertGreater(compiled, 0)
        self.assertEqual(self.errors.count("miss "), compiled)
        self.assertEqual(self.errors.count("store "), compiled)
        entries = self.json("cache", "list")["entries"]
        self.assertEqual(len(entries), compiled)
        for entry in entries:
            self.assertLessEqual({"routine", "device", "precision", "options"}, set(entry))
            self.assertTrue(entry["bytes"] > 0 and entry["build_ms"] > 0)
            self.assertIn(entry["routine"], self.call("cache", "list"))

        numbers = self.folder / "numbers.csv"
        numbers.write_text("n\n" + "".join(f"{n}\n" for n in range(1000)))
        for limit in (10, 777):
            sql = f"SELECT count(*), sum(n) FROM t WHERE n < {limit}"
            result = self.json("query", sql, str(numbers), "--verbose")
            self.assertEqual(result["rows"], [[limit, sum(range(limit))]])
            self.assertEqual(result["programs"]["compiled"], 0)
            self.assertIn("binary on disk", self.errors)

        (self.cache / "mine.txt").write_text("mine")
        self.assertEqual(self.json("cache", "clear")["removed"], compiled)
        self.assertEqual(self.json("cache", "list")["entries"], [])
        self.assertEqual((self.cache / "mine.txt").read_text(), "mine")

    def test_overhead_is_measured_and_a_damaged_entry_is_noted_beside_the_json(self) -> None:
        calls = self.json("bench", "overhead")["calls"]
        self.assertEqual([call["name"] for call in calls], ["set_arguments", "enqueue"])
        for call in calls:
            ratio = call["handles"]["median_ns"] / call["raw_c"]["median_ns"]
            self.assertAlmostEqual(call["handles_over_raw_c"], ratio)
        self.assertEqual(self.errors, "")

        (entry,) = (self.cache / "programs").iterdir()
        entry.write_bytes(entry.read_bytes()[:-1])
        self.assertEqual(len(self.json("bench", "overhead")["calls"]), 2)
        self.assertIn("is truncated", self.errors)


if __name__ == "__main__":
    unittest.main()
