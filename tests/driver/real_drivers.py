"""Runs the query, workbench and capture tests on real drivers, and prints the table of docs/drivers.md."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
SECONDS_FOR_A_PART = 1800

# FORM is the form of the kernels that the driver gets by default.
QUICK_QUERIES = ["Fixed/SqlCases.*/FORM", "*/EveryKernel.*/FORM"]
QUERIES = [
    *QUICK_QUERIES,
    "*/FusedSqlCases.*/FORM",
    "*/Histograms.*/FORM",
    "Fixed/RandomQueries.*/FORM",
    "*/LargeTable.RangesCount*/FORM",
    "*/LargeTable.AProgramSees*/FORM",
    "*/LargeTable.TopRows*/FORM",
]
WORKBENCH = [
    "KernelRun.TheSamplesRun*",
    "KernelRun.TheCompilerResolves*",
    "KernelRun.TheTimelineHas*",
    "KernelRun.ACapturedPipeline*",
    "KernelRun.ASavedReplay*",
    "KernelRun.ACheckedInLaunch*",
    "KernelRun.ABinaryAndAnImage*",
]


@dataclass
class Driver:
    name: str
    library: str
    variables: dict[str, str] = field(default_factory=dict)
    form: str = "CpuForm"
    queries: list[str] = field(default_factory=lambda: QUERIES)
    workbench: list[str] = field(default_factory=lambda: [*WORKBENCH, "KernelRun.CanariesReport*"])
    # An ICD loader that comes with it, and knows cl_khr_icd 2.0.
    loader: Path | None = None


class Unavailable(Exception):
    pass


def install(marker: Path, *command: str | Path) -> None:
    if marker.exists():
        return
    if not shutil.which(command[0]):
        raise Unavailable(f"{command[0]} is not installed")
    print(f"Installing: {' '.join(map(str, command))}", file=sys.stderr)
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0 or not marker.exists():
        raise Unavailable("it could not be installed: " + " ".join(done.stderr.split())[-300:])


def pocl_7(folder: Path) -> Driver:
    library = folder / "pocl7/lib/libpocl.so.2"
    install(library, "micromamba", "create", "-qy", "-p", folder / "pocl7", "-c", "conda-forge", "pocl-cpu=7")
    return Driver("PoCL 7", str(library), loader=library.with_name("libOpenCL.so.1"))


def intel(folder: Path) -> Driver:
    library = folder / "intel/lib/libintelocl.so"
    install(folder / "intel/bin/pip", sys.executable, "-m", "venv", folder / "intel")
    install(library, folder / "intel/bin/pip", "install", "-q", "intel-opencl-rt", "intel-cmplr-lib-rt")
    return Driver("Intel's CPU runtime", str(library))


DRIVERS: dict[str, Callable[[Path], Driver]] = {
    "pocl": lambda _: Driver("Debian's PoCL", "libpocl.so.2"),
    "pocl7": pocl_7,
    "intel": intel,
    "rusticl": lambda _: Driver(
        "rusticl",
        "libRusticlOpenCL.so.1",
        {"RUSTICL_ENABLE": "llvmpipe", "CLSCOPE_TEST_LACKS": "link out_of_order svm"},
        "GpuForm",
    ),
    "oclgrind": lambda _: Driver(
        "Oclgrind",
        "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
        {"CLSCOPE_TEST_LACKS": "svm"},
        queries=QUICK_QUERIES,
        workbench=WORKBENCH,
    ),
    "nvidia": lambda _: Driver("NVIDIA", "libnvidia-opencl.so.1", form="GpuForm"),
}
WITHOUT_A_GPU = [name for name in DRIVERS if name != "nvidia"]


class Trial:
    """One driver's row of the table."""

    def __init__(self, build: Path, driver: Driver) -> None:
        self.build, self.driver, self.failed = build, driver, False
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("OCL_ICD")}
        self.environment = (
            inherited
            | driver.variables
            | {
                "OCL_ICD_VENDORS": driver.library,
                "CLSCOPE_TEST_DRIVER": driver.library,
                "CLSCOPE_TEST_DEVICE": "1",
                "CLSCOPE_TEST_EFFORT": "0.2",
                "CLSCOPE_BUILD": str(build),
                "CLSCOPE_CACHE_DIR": str(build / "tests/program-cache"),
            }
        )

    def run(self, *command: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["timeout", str(SECONDS_FOR_A_PART), *command],
            env=self.environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )

    def version(self) -> str:
        listing = subprocess.run(
            [self.build / "bin/clscope-cli", "devices", "--json"], env=self.environment, capture_output=True
        )
        found = json.loads(listing.stdout)
        if not found["devices"]:
            raise Unavailable(" ".join(problem["message"] for problem in found["problems"]))
        return str(found["devices"][0]["properties"]["CL_DRIVER_VERSION"]).removeprefix("Oclgrind ")

    def cell(self, done: subprocess.CompletedProcess[str], passed: int, skipped: int) -> str:
        if done.returncode == 0 and passed > 0:
            return f"{passed} pass" + (f", {skipped} skipped" if skipped else "")
        self.failed = True
        print(
            f"== {self.driver.name}: {' '.join(map(str, done.args))}\n{done.stdout[-6000:]}", file=sys.stderr
        )
        return "FAILED"

    def google_tests(self, program: str, patterns: list[str], **variables: str) -> str:
        chosen = ":".join(patterns).replace("FORM", self.driver.form)
        done = self.run(self.build / "tests/bin" / program, f"--gtest_filter={chosen}", **variables)
        return self.cell(
            done, done.stdout.count("[       OK ]"), len(re.findall(r"SKIPPED \] .* ms\)", done.stdout))
        )

    def capture_tests(self, **variables: str) -> str:
        done = self.run(sys.executable, "-B", SOURCE / "tests/app/capture/replay_test.py", "-v", **variables)
        return self.cell(
            done, len(re.findall(r"\bok$", done.stdout, re.MULTILINE)), done.stdout.count("... skipped")
        )

    def row(self, quick: bool) -> list[str]:
        started = time.monotonic()
        cells = [self.driver.name, self.version()]
        cells.append(self.google_tests("engine_query_test", QUICK_QUERIES if quick else self.driver.queries))
        cells.append(
            self.google_tests("engine_workbench_test", WORKBENCH[:1] if quick else self.driver.workbench)
        )
        cells.append("not run" if quick else self.capture_tests())
        if self.driver.loader:
            self.google_tests("engine_devices_test", ["*Icd2*"], LD_PRELOAD=str(self.driver.loader))
        return [*cells, f"{time.monotonic() - started:.0f} s"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(DRIVERS)}; by default all but nvidia")
    parser.add_argument(
        "--quick", action="store_true", help="fewer tests, and a driver that is missing is skipped"
    )
    options = parser.parse_intermixed_args()
    if unknown := set(options.names) - DRIVERS.keys():
        parser.error(f"there is no driver called {unknown.pop()}")
    build, failed = options.build.resolve(), False
    print(
        "| driver | version | queries | workbench | capture | took |\n|---|---|---|---|---|---|", flush=True
    )
    for name in options.names or WITHOUT_A_GPU:
        try:
            trial = Trial(build, DRIVERS[name](build / "drivers"))
            print(f"| {' | '.join(trial.row(options.quick))} |", flush=True)
            failed |= trial.failed
        except Unavailable as cause:
            print(f"| {name} | skipped: {cause} | | | | |", flush=True)
            failed |= not options.quick
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
