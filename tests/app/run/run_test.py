"""`clscope-cli run` as a script sees it: its JSON, its exit status, and printf on every installed driver.

Usage: run_test.py FOLDER_OF_THE_PROGRAMS
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

CLI = Path(sys.argv[1]).resolve() / "clscope-cli"
FIXTURES = Path(__file__).resolve().parents[2] / "engine/workbench/fixtures"
SCALE = "scale.cl --global 4 --arg in=range:4 --arg out=zeros:4 --arg factor=2 "
DRIVERS = {
    "PoCL": "/etc/OpenCL/vendors/pocl.icd",
    "rusticl": "/etc/OpenCL/vendors/rusticl.icd",
    "Oclgrind": "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
}
TALKER = r"""
kernel void talk() {
  const int i = get_global_id(0);
  printf("%d: %.2f %s \"quoted\" <b>\n", i, i / 4.0f, "text");
}
kernel void unfinished() { printf("one\n\nno line end"); }
"""


def run(arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    command = [str(CLI), "run", *shlex.split(arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=FIXTURES, env=os.environ | environment)


class RunTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def document(self, arguments: str, status: int = 0, /, **environment: str) -> Any:
        done = run(arguments + " --json", **environment)
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout)

    def test_the_json_has_the_documented_keys_and_a_second_process_compiles_nothing(self) -> None:
        first, second = (self.document(SCALE, CLSCOPE_CACHE_DIR=str(self.folder)) for _ in range(2))
        self.assertEqual((first["kernel"], first["build_log"]), ("scale", ""))
        self.assertEqual(sorted(first["printf"].splitlines()), [f"item {i}" for i in range(4)])
        self.assertEqual(first["buffers"], {"in": [0, 1, 2, 3], "out": [0, 2, 4, 6]})
        self.assertEqual(set(first["timing_ms"]), {"build", "kernel"})
        self.assertEqual(first["programs"], {"compiled": 1, "from_binary": 0, "from_memory": 0})
        self.assertEqual(second["programs"], {"compiled": 0, "from_binary": 1, "from_memory": 0})
        self.assertEqual(second["buffers"], first["buffers"])

    def test_a_crash_of_a_kernel_that_prints_says_where_its_last_lines_went(self) -> None:
        source = self.folder / "wild.cl"
        source.write_text('kernel void wild(global int* out, ulong far) { printf("here"); out[far] = 1; }')
        launch = f"{source} --device cpu --global 1 --arg out=0 --arg far="
        self.assertIn("lines may be missing; --check", run(launch + "0x100000000000000").stderr)
        self.assertNotIn("lines may be missing", run(launch + "nonsense").stderr)

    @unittest.skipUnless(Path(DRIVERS["Oclgrind"]).exists(), "Oclgrind is not installed")
    def test_a_fault_in_an_included_file_has_its_whole_path_from_any_folder(self) -> None:
        sources = self.folder.resolve() / "sources"
        sources.mkdir()
        (sources / "put.h").write_text("\nvoid put(global int* out) { out[1] = 1; }\n")
        (sources / "k.cl").write_text('#include "put.h"\nkernel void k(global int* out) { put(out); }\n')
        command = [str(CLI), "run", "sources/k.cl", "--defaults", "--global", "1", "--check"]
        done = subprocess.run(command, capture_output=True, text=True, cwd=self.folder)
        self.assertIn(f"{sources}/put.h:2:", done.stdout + done.stderr)

    def test_an_offset_and_values_that_json_lacks(self) -> None:
        result = self.document(
            "scale.cl --global 3 --offset 1 --arg in=1,nan,inf,-inf --arg out=zeros:4 --arg factor=-1"
        )
        self.assertEqual(result["buffers"]["out"], [0, "NaN", "-Infinity", "Infinity"])

    def test_a_saved_launch_runs_from_anywhere_and_flags_go_over_it(self) -> None:
        saved = self.folder / "again.cllaunch"
        self.assertEqual(
            self.document(f"version1.cllaunch --save {saved}")["buffers"]["out"], [4.75, 6, 11.625, -19]
        )
        self.assertEqual(self.document(f"{saved} --arg factor=4")["buffers"]["out"], [7, 9, 18, -31])

    def test_a_comparison_sets_the_status(self) -> None:
        self.document(SCALE + f"--output out={self.folder}/out.npy")
        self.assertTrue(
            self.document(SCALE + f"--expect out=@{self.folder}/out.npy")["comparison"]["matches"]
        )
        out = self.document(SCALE + "--expect out=0,3,4,9", 1)["comparison"]["buffers"]["out"]
        self.assertEqual((out["differing"], out["first"]["index"], out["largest"]["difference"]), (2, 1, 3))

    @unittest.skipUnless(Path(DRIVERS["Oclgrind"]).exists(), "Oclgrind is not installed")
    def test_two_devices_are_compared(self) -> None:
        comparison = self.document(SCALE + "--compare oclgrind")["comparison"]
        self.assertEqual((comparison["reference"], comparison["matches"]), ("Oclgrind Simulator", True))

    def test_each_failure_has_its_status_and_its_words_and_prints_no_result(self) -> None:
        faults = "faults.cl --device cpu --global 4 --kernel "
        for arguments, status, words in [
            (SCALE + "--options -DBIAS=nonsense", 1, "undeclared identifier 'nonsense'"),
            (faults + "endless --arg flag=0 --timeout 0.5", 1, "timed out"),
            (faults + "wild --arg out=0 --arg far=0x100000000000000", 1, "crashed"),
            (faults + "absent", 1, "no kernel called absent"),
            (SCALE + "--local 3", 1, "does not divide"),
            ("absent.cl --global 1", 1, "absent.cl"),
            ("scale.cl", 2, "--global"),
            ("scale.cl --global 4", 2, "missing a value"),
            (SCALE + "--arg factor", 2, "NAME=VALUE"),
            (SCALE.replace("=2", "=two"), 2, "argument factor"),
        ]:
            with self.subTest(arguments):
                done = run(arguments + " --json")
                self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
                self.assertIn(words, done.stderr)

    def test_a_check_without_oclgrind_uses_canaries(self) -> None:
        arguments = "faults.cl --kernel shifted --global 4 --arg out=zeros:4 --arg shift=1 --check"
        result = self.document(arguments, 1, CLSCOPE_OCLGRIND="off")
        self.assertEqual(result["checker"], "canaries")
        self.assertIn("past the end of out", result["findings"][0]["message"])

    def test_printf_arrives_complete_on_every_driver(self) -> None:
        source = self.folder / "talker.cl"
        source.write_text(TALKER)
        expected = sorted(f'{i}: {i / 4:.2f} text "quoted" <b>\n' for i in range(3000))
        for name, driver in DRIVERS.items():
            with self.subTest(name):
                if not Path(driver).exists():
                    self.skipTest(f"{name} is not installed")
                environment = {"OCL_ICD_VENDORS": driver, "RUSTICL_ENABLE": "llvmpipe"}
                printed = self.document(f"{source} --device 1 --kernel talk --global 3000", **environment)[
                    "printf"
                ]
                self.assertEqual(sorted(printed.splitlines(keepends=True)), expected)
                printed = self.document(f"{source} --device 1 --kernel unfinished --global 1", **environment)[
                    "printf"
                ]
                self.assertEqual(printed, "one\n\nno line end")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
