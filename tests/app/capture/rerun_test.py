"""capture --cache and capture --use."""

import json
import unittest

from recording import ADDED_SUM, CLI, GUEST, ON_POCL, RANGE_SUM, CaptureCase

CACHE = ("--cache",)
FOUR_AT_ONCE = """kernel void add(global const int* in, global int* out, int amount) {
  for (int k = 0; k < WPT; ++k) out[WPT * get_global_id(0) + k] = in[WPT * get_global_id(0) + k] + amount + EXTRA;
}"""


class Cache(CaptureCase):
    def setUp(self) -> None:
        super().setUp()
        self.shared_cache = self.environment["CLSCOPE_CACHE_DIR"]
        self.environment["CLSCOPE_CACHE_DIR"] = str(self.folder / "cache")
        self.addCleanup(self.execute, CLI, "cache", "list")  # which waits for what is being stored

    def cached(self) -> list[bool]:
        return [hit for [hit] in self.rows("SELECT from_cache FROM builds ORDER BY id")]

    def test_the_second_run_builds_nothing_and_gets_the_same_answers(self) -> None:
        plain = self.execute(GUEST, "questions").stdout
        self.assertEqual(self.record("questions", flags=CACHE), plain)
        first = self.file.rename(self.folder / "first.clcapture")
        # NVIDIA's driver tells a cached program's argument names even to one that did not ask for them.
        told = "argument name: 0, 69 6e 00"
        self.assertEqual(
            self.record("questions", flags=CACHE).replace(told, told if ON_POCL else "argument name: -19,"),
            plain,
        )
        entries = json.loads(self.execute(CLI, "cache", "list", "--json").stdout)["entries"]
        self.assertEqual(
            sorted((entry["routine"], entry["options"]) for entry in entries),
            [("add", ""), ("add", "-cl-kernel-arg-info")],
        )
        self.environment["CLSCOPE_CACHE_DIR"] = self.shared_cache
        self.assertEqual(self.cached(), [True, True])
        self.file = first
        self.assertEqual(self.cached(), [False, False])

    def test_a_changed_header_is_never_served_stale(self) -> None:
        (self.folder / "include").mkdir()
        self.environment["KEEP_HEADERS"] = "1"
        for amount, hits in ((1, 0), (1, 2), (2, 1), (2, 2)):
            result = self.execute(*self.capture_command(GUEST, "headers", amount, flags=CACHE))
            self.assertEqual(result.stdout, f"sum {4096 * amount}\n")
            self.assertIn(f"the cache served {hits} of 2 builds", result.stderr)

    def test_a_program_can_take_its_binary_and_a_failed_build_still_fails(self) -> None:
        for _ in range(2):
            self.assertEqual(self.record("from_binary", flags=CACHE), f"sum {RANGE_SUM + 5 * 4096}\n")
            self.assertEqual(self.record("failed_build", flags=CACHE), "-11\n")


class Use(CaptureCase):
    def launch_file(self, source: str = FOUR_AT_ONCE, **keys: object) -> tuple[str, str]:
        launch = {
            "format": "clscope-launch",
            "version": 1,
            "name": "add.cl",
            "source": source,
            "kernel": "add",
            "options": "-DWPT=4 -DEXTRA=0",
            "global": "global_x/WPT",
            "local": "32",
        }
        (self.folder / "add.cllaunch").write_text(json.dumps(launch | keys))
        return ("--use", "add.cllaunch")

    def test_a_replacement_runs_with_the_programs_arguments_and_its_own_sizes(self) -> None:
        self.record("healthy", 3)
        other = self.file.rename(self.folder / "other.clcapture")
        for extra, same in ((0, True), (1, False)):
            printed = self.record("healthy", 3, flags=self.launch_file(options=f"-DWPT=4 -DEXTRA={extra}"))
            self.assertEqual(printed, f"sum {ADDED_SUM + 4096 * extra}\n")
            report = self.inspect("--compare", other)
            self.assertEqual(
                (report["replacements"]["replaced"], report["comparison"][0]["same_outputs"]), (3, same)
            )
        self.assertEqual(self.rows("SELECT global_x, local_x, build FROM t"), 3 * [[1024, 32, 2]])
        self.assertTrue(
            json.loads(self.execute(CLI, "run", self.file, "--launch", 1, "--json").stdout)["matches_capture"]
        )

    def test_what_does_not_fit_keeps_the_original_and_says_why(self) -> None:
        cases: list[tuple[dict[str, str], str]] = [
            ({"source": FOUR_AT_ONCE.replace("int*", "float*")}, "takes in as global float"),
            ({"source": FOUR_AT_ONCE.replace("int amount", "int amount, int more")}, "has 4 parameters"),
            ({"source": "kernel void add("}, "kept the original"),
            ({"options": "-DWPT=3 -DEXTRA=1", "local": "1"}, "does not come out even"),
            ({"options": "-DWPT=4 -DEXTRA=1", "local": "48"}, "48"),
            ({"kernel": "other"}, "no kernel of that name"),
        ]
        for keys, reason in cases:
            result = self.execute(*self.capture_command(GUEST, "healthy", 2, flags=self.launch_file(**keys)))
            self.assertEqual(result.stdout, f"sum {ADDED_SUM}\n")
            self.assertRegex(result.stderr, f"Replaced (0 of 2|no launch).*{reason}")

    def test_a_captured_launch_replaces_only_its_own_program_at_every_size(self) -> None:
        self.execute(CLI, "capture", "--", GUEST, "variants")
        self.execute(
            CLI, "run", "capture_guest.clcapture", "--launch", 1, "--local", 16, "--save", "tuned.cllaunch"
        )
        result = self.execute(CLI, "capture", "--use", "tuned.cllaunch", "--", GUEST, "variants")
        self.assertEqual(result.stdout, self.execute(GUEST, "variants").stdout)
        self.assertRegex(
            result.stderr,
            r"(?s)Replaced 2 of 3 launches of add. 1 kept the original: their program has another source.*Beside capture_guest.clcapture.*same",
        )
        self.file = self.folder / "capture_guest-replaced.clcapture"
        self.assertEqual(
            self.rows("SELECT global_x, local_x FROM t ORDER BY id"), [[4096, 16], [1024, 16], [4096, 64]]
        )


if __name__ == "__main__":
    unittest.main()
