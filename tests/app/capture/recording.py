"""Records the programs of capture_guest. $CLSCOPE_BUILD is the build folder, and $CLSCOPE_TEST_DRIVER their driver."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["CLSCOPE_BUILD"]).resolve()
CLI = str(BUILD / "bin/clscope-cli")
SAMPLE = str(BUILD / "bin/clscope-sample")
GUEST = str(BUILD / "tests/bin/capture_guest")
DRIVER = os.environ.get("CLSCOPE_TEST_DRIVER", "libpocl.so.2")
# What these programs cannot do on that driver even unrecorded: some of "link", "out_of_order" and "svm".
LACKS = os.environ.get("CLSCOPE_TEST_LACKS", "").split()
ON_POCL = "pocl" in DRIVER
# The sum of 0 to 4095, and that with 7 added to each.
RANGE_SUM = 4095 * 4096 // 2
ADDED_SUM = RANGE_SUM + 7 * 4096


class CaptureCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "run.clcapture"
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("OCL_ICD")
        }
        self.use_driver(DRIVER)

    def use_driver(self, library: str) -> None:
        (self.folder / "vendors").mkdir(exist_ok=True)
        (self.folder / "vendors/driver.icd").write_text(library + "\n")
        self.environment["OCL_ICD_VENDORS"] = f"{self.folder}/vendors/"

    def use_test_driver(self, description: str) -> None:
        library = self.folder / "libtest.so"
        shutil.copy(BUILD / "tests/bin/libclscope_test_driver.so", library)
        Path(f"{library}.txt").write_text(description)
        self.use_driver(str(library))

    def execute(
        self, *command: object, status: int | None = 0, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        words = [str(word) for word in command]
        result = subprocess.run(
            words,
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=120,
            **options,
        )
        if status is not None:
            self.assertEqual(result.returncode, status, result.stderr)
        return result

    def capture_command(self, *command: object, flags: tuple[str, ...] = ()) -> list[str]:
        return [CLI, "capture", "--output", str(self.file), *flags, "--", *map(str, command)]

    def start(self, *command: object, flags: tuple[str, ...] = (), **options: Any) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            self.capture_command(*command, flags=flags),
            cwd=self.folder,
            env=self.environment,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            text=True,
            bufsize=1,
            **options,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def record(self, *scenario: object, flags: tuple[str, ...] = (), status: int = 0) -> str:
        """What the scenario printed."""
        return self.execute(*self.capture_command(GUEST, *scenario, flags=flags), status=status).stdout

    def record_unnoticed(self, *scenario: object, flags: tuple[str, ...] = ()) -> str:
        plain = self.execute(GUEST, *scenario).stdout
        self.assertEqual(self.record(*scenario, flags=flags), plain)
        return plain

    def inspect(self, *flags: object) -> Any:
        return json.loads(self.execute(CLI, "inspect", self.file, "--json", *flags).stdout)

    def rows(self, sql: str) -> Any:
        return json.loads(self.execute(CLI, "query", sql, self.file, "--json").stdout)["rows"]

    def kinds(self) -> list[str]:
        return sorted(finding["kind"] for finding in self.inspect()["findings"])


def ask(process: subprocess.Popen[str], line: object = None) -> str:
    """Sends a line, if there is one, and reads one."""
    assert process.stdin and process.stdout
    if line is not None:
        print(line, file=process.stdin, flush=True)
    return str(process.stdout.readline().strip())
