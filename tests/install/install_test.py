"""Installs and packages the build, and runs the main job from each result with the sources out of sight.

Usage: install_test.py SOURCE_FOLDER BUILD_FOLDER
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE, BUILD = (Path(argument).resolve() for argument in sys.argv[1:3])
SQL = "SELECT count(*), sum(n) FROM t WHERE n BETWEEN 100 AND 299"
RUN_TIMES = {"libc", "libm", "libdl", "libpthread", "librt", "libgcc_s", "libstdc++"}
ANSWER = [[200, sum(range(100, 300))]]


def run(*command: str | Path, **environment: str) -> str:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CLSCOPE_")}
    result = subprocess.run(command, env=inherited | environment, cwd="/", capture_output=True, text=True)
    if result.returncode != 0:
        raise AssertionError(f"{shlex.join(map(str, command))}\n{result.stdout}{result.stderr}")
    return result.stdout


def is_elf(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def hiding_prefix() -> list[str]:
    """Runs a command with empty folders mounted over the checkout and the build, where that is allowed."""
    mounts = "".join(f"mount -t tmpfs none {shlex.quote(str(folder))} && " for folder in (BUILD, SOURCE))
    prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c", mounts + 'exec "$@"', "sh"]
    if shutil.which("unshare") and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
        return prefix
    print("No mount namespace is allowed here: only checking that no installed file names the checkout.")
    return []


HIDDEN = hiding_prefix()


class InstallTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.data = self.folder / "numbers.csv"
        self.data.write_text("n\n" + "".join(f"{n}\n" for n in range(1000)))

    def run_installed(self, *command: str | Path) -> str:
        homes = {f"XDG_{kind}_HOME": str(self.folder / kind) for kind in ("CONFIG", "STATE")}
        cache = str(self.folder.parent / f"clscope-install-test-{os.getpid()}")
        self.addClassCleanup(shutil.rmtree, cache, ignore_errors=True)
        return run(*HIDDEN, *command, CLSCOPE_CACHE_DIR=cache, QT_QPA_PLATFORM="offscreen", **homes)

    def check_search_paths(self, *folders: Path) -> None:
        """An empty or relative entry would load libraries from wherever a program is started."""
        files = [file for folder in folders for file in folder.rglob("*") if is_elf(file)]
        self.assertTrue(files)
        for file in files:
            for path in re.findall(r"\(R(?:UN)?PATH\).*\[(.*)\]", run("readelf", "--dynamic", file)):
                for entry in path.split(":"):
                    self.assertRegex(entry, r"^(/|\$ORIGIN)", f"{file} searches {path!r}")

    def test_nothing_in_the_build_tree_searches_the_current_folder(self) -> None:
        self.check_search_paths(BUILD / "bin", BUILD / "tests/bin", BUILD / "resources/packaging")

    def check_main_job(self, prefix: Path) -> None:
        self.check_search_paths(prefix)
        for program in (prefix / "bin").iterdir():
            self.assertFalse(bytes(BUILD) + b"/" in program.read_bytes(), f"{program} names the build folder")
        output = self.run_installed(prefix / "bin/clscope-cli", "query", SQL, self.data, "--json")
        self.assertEqual(json.loads(output)["rows"], ANSWER)
        capture = self.folder / "sample.clcapture"
        self.run_installed(
            prefix / "bin/clscope-cli", "capture", "--output", capture, "--", prefix / "bin/clscope-sample"
        )
        self.assertEqual(
            json.loads(self.run_installed(prefix / "bin/clscope-cli", "inspect", capture, "--json"))[
                "counts"
            ]["launches"],
            61,
        )
        self.assertEqual((prefix / "bin/clscope-arrow").exists(), (BUILD / "bin/clscope-arrow").exists())
        if (prefix / "bin/clscope-arrow").exists():
            self.assertNotIn("not found", self.run_installed("ldd", prefix / "bin/clscope-arrow"))
        if (prefix / "bin/clscope").exists():
            picture = self.folder / "window.png"
            self.run_installed(prefix / "bin/clscope", self.data, "--query", SQL, "--screenshot", picture)
            self.assertEqual(picture.read_bytes()[1:4], b"PNG")

    def package(self, generator: str, pattern: str) -> Path:
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.folder)
        [made] = self.folder.glob(pattern)
        return made

    def test_a_short_program_builds_against_the_installed_engine(self) -> None:
        prefix, build = self.folder / "prefix", self.folder / "consumer"
        run("cmake", "--install", BUILD, "--prefix", prefix)
        self.check_search_paths(prefix)
        run(
            "cmake",
            "-S",
            SOURCE / "tests/install/consumer",
            "-B",
            build,
            "-GNinja",
            f"-DCMAKE_PREFIX_PATH={prefix}",
        )
        run("cmake", "--build", build)
        low, exact, high = map(
            int, self.run_installed(build / "count_rows", self.data, "n < 123").split("<=")
        )
        self.assertEqual(exact, 123)
        self.assertTrue(low <= exact <= high and low < high)

    def test_the_library_has_what_the_docs_offer_and_no_more(self) -> None:
        prefix = self.folder / "prefix"
        run("cmake", "--install", BUILD, "--prefix", prefix, "--component", "library")
        include = prefix / "include/clscope"
        installed = {str(file.relative_to(include)) for file in include.rglob("*.h")}
        self.assertEqual(
            installed, set(re.findall(r"`(engine/\S+\.h)`", (SOURCE / "docs/install.md").read_text()))
        )
        symbols = run("nm", "-DC", "--defined-only", next(prefix.rglob("libclscope.so")))
        self.assertNotRegex(
            symbols, r"(?m)^\w+ \w (clscope::(query::|Table::|Launcher|ProgramCache::)|pg_query)"
        )

        # The version that a program asks for is older than the one that is installed.
        self.write_project(
            "0.0",
            "".join(f"#include <{name}>\n" for name in installed)
            + (SOURCE / "tests/install/every_header.cpp.in").read_text(),
        )
        run(
            "cmake", "-S", self.folder, "-B", self.folder / "made", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}"
        )
        run("cmake", "--build", self.folder / "made")
        output = run(
            self.folder / "made/program",
            self.data,
            CLSCOPE_CLI=str(BUILD / "bin/clscope-cli"),
            CLSCOPE_CACHE_DIR=str(self.folder / "cache"),
        )
        self.assertEqual(output, "1000 n integer, caught, 1 line, worked\n")

    def write_project(self, version: str, source: str) -> None:
        project = (SOURCE / "tests/install/consumer/CMakeLists.txt").read_text()
        (self.folder / "CMakeLists.txt").write_text(
            project.replace("0.1", version).replace("count_rows", "program")
        )
        (self.folder / "program.cpp").write_text(source)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs dpkg-dev")
    def test_the_deb_names_its_dependencies_and_does_the_main_job(self) -> None:
        deb = self.package("DEB", "*.deb")
        depends = run("dpkg-deb", "--field", deb, "Depends")
        for needed in ("libc6", "libopencl", "libzstd", "opencl-icd"):
            self.assertIn(needed, depends)
        run("dpkg-deb", "--extract", deb, self.folder / "root")
        prefix = self.folder / "root/usr"
        self.assertIn("describe", (prefix / "share/man/man1/clscope-cli.1").read_text())
        self.check_main_job(prefix)

    def test_the_archive_runs_from_any_folder_on_its_own_libraries(self) -> None:
        prefix = self.folder / "some where"
        prefix.mkdir()
        run("tar", "-xf", self.package("TGZ", "*.tar.gz"), "-C", prefix, "--strip-components=1")
        self.assertFalse((prefix / "bin/clscope").exists())
        for program in (prefix / "bin").iterdir():
            lines = [
                line for line in run("ldd", program).splitlines() if "=>" in line and str(prefix) not in line
            ]
            self.assertLessEqual({line.split()[0].split(".so")[0] for line in lines}, RUN_TIMES)
        self.check_main_job(prefix)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
