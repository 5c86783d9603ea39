"""Oclgrind checks every kernel that ships for races, divergent barriers and accesses out of bounds.

Usage: oclgrind_test.py BUILD_FOLDER OCLGRIND_LIBRARY
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
SOURCE = Path(__file__).resolve().parents[2]
CLI = BUILD / "bin/clscope-cli"
SAMPLES = SOURCE / "resources/samples"
SIMULATED = {
    "OCL_ICD_VENDORS": sys.argv[2],
    "CLSCOPE_TEST_DEVICE": "oclgrind",
    "OCLGRIND_DATA_RACES": "1",
    "OCLGRIND_CHECK_API": "1",
    "OCLGRIND_MAX_ERRORS": "10",
    "OCLGRIND_INST_COUNTS": "1",  # which names each kernel that ran
}
FAULT = re.compile(r"Invalid |data race|divergence|Oclgrind - |FATAL ERROR")


def kernels_in(*files: Path) -> set[str]:
    pattern = re.compile(r"^(?:KERNEL|(?:__)?kernel\b.*?\bvoid)\s+(\w+)\(", re.MULTILINE)
    return {name for file in files for name in pattern.findall(file.read_text())}


class EveryKernel(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def simulate(self, *command: object) -> set[str]:
        """The kernels that ran."""
        done = subprocess.run(
            list(map(str, command)),
            env=os.environ | SIMULATED,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        said = "\n".join(line for line in done.stdout.splitlines() if not re.match(r"\s*[\d,]+ - |$", line))
        self.assertEqual(done.returncode, 0, said[-3000:])
        self.assertNotRegex(said, FAULT)
        return set(re.findall(r"Instructions executed for kernel '(\w+)'", said))

    def check(self, source: Path, kernel: str, flags: str = "", options: str = "") -> None:
        """By `run --check`, which fails on any finding."""
        command = [
            CLI,
            "run",
            source,
            "--kernel",
            kernel,
            "--options",
            options,
            *flags.split(),
            "--defaults",
            "--check",
        ]
        done = subprocess.run(
            [*map(str, command), "--device", "oclgrind", "--timeout", "600"],
            env=os.environ | {"OCL_ICD_VENDORS": sys.argv[2]},
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, f"{kernel}: {done.stdout[-2000:]}{done.stderr}")

    def test_the_engines(self) -> None:
        ran = self.simulate(
            BUILD / "tests/bin/engine_query_test", "--gtest_filter=*/EveryKernel.*:*/RareKernels.*"
        )
        for name, kernel, flags, options in (
            (
                "measure_arithmetic",
                "multiply_add",
                "--global 4 --arg starts=zeros:13 --arg rounds=1",
                "-DSCALAR=float -DVECTOR=float4",
            ),
            (
                "measure_bandwidth",
                "read_tiles",
                "--global 16 --local 4 --arg words=zeros:128 --arg tile_mask=1 --arg steps=2 --arg gap=4 --arg advance=32",
                "-DWORD=uint4",
            ),
            ("overhead", "six_arguments", "--global 4 --arg count=1", ""),
        ):
            self.check(SOURCE / f"kernels/{name}.cl", kernel, flags, options)
            ran.add(kernel)
        self.assertEqual(ran, kernels_in(*(SOURCE / "kernels").iterdir()))

    def test_the_samples(self) -> None:
        for source in SAMPLES.iterdir():
            self.assertTrue(kernels_in(source), source)
            for kernel in kernels_in(source):
                self.check(source, kernel)

    def test_the_sample_program(self) -> None:
        source = self.folder / "sample.cl"
        source.write_text((SOURCE / "app/sample/main.cpp").read_text().split('R"(')[1].split(')";')[0])
        self.assertEqual(kernels_in(source), {"blur", "report"})
        self.check(source, "blur", "--global 8,8 --arg weights=1,4,6,4,1")
        self.check(source, "report", "--global 1 --arg picture=zeros:64 --arg width=8")

    def test_a_race_would_be_noticed(self) -> None:
        source = self.folder / "race.cl"
        source.write_text("kernel void race(global int* out) { *out = get_global_id(0); }")
        with self.assertRaisesRegex(AssertionError, "race"):
            self.check(source, "race")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
