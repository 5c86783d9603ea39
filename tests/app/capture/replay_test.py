"""clscope-cli run on a capture."""

import json
import shutil
import unittest
from pathlib import Path
from typing import Any

from recording import CLI, DRIVER, LACKS, ON_POCL, CaptureCase

RANGE = list(range(4096))


class Replay(CaptureCase):
    def replay(self, launch: object, *flags: object, file: Path | None = None) -> Any:
        choice = ("--device", 1, *(() if file else ("--launch", launch)))
        return json.loads(self.execute(CLI, "run", file or self.file, *choice, "--json", *flags).stdout)

    def refusal(self, launch: object, status: int = 1) -> str:
        return self.execute(CLI, "run", self.file, "--device", 1, "--launch", launch, status=status).stderr

    def test_a_launch_runs_with_its_own_buffers_and_takes_every_flag(self) -> None:
        self.record("healthy", 2)
        result = self.replay("add")
        self.assertEqual(
            (result["matches_capture"], result["buffers"]["out"]), (True, [n + 7 for n in RANGE])
        )
        result = self.replay(1, "--arg", "amount=8", "--local", 32)
        self.assertEqual((result["matches_capture"], result["buffers"]["out"][0]), (False, 8))
        self.assertTrue(self.replay(1, "--arg", "amount=8", "--tolerance", 1)["matches_capture"])

    def test_a_launch_that_is_not_there_or_has_no_snapshot_is_named(self) -> None:
        self.record("healthy", 2)
        self.assertRegex(
            self.refusal("add:2"),
            r"launch 2 \(add\) has no snapshot.*\n.*capture --snapshot add:2 -- .*healthy 2",
        )
        self.assertIn("1 to 2", self.refusal(3, status=2))
        self.assertIn("there are add", self.refusal("blur", status=2))

    def test_deleted_headers_come_along_and_a_saved_launch_needs_nothing_else(self) -> None:
        (self.folder / "include").mkdir()
        self.environment["CUDA_CACHE_DISABLE"] = "1"  # that cache overlooks a changed header
        self.record("headers", 42)
        (self.folder / "include/inner.h").write_text("#define AMOUNT 1\n")
        (self.folder / "there").mkdir()
        self.assertTrue(self.replay("fill", "--save", "fill.cllaunch")["matches_capture"])
        moved = Path(shutil.move(self.folder / "fill.cllaunch", self.folder / "there"))
        self.file.unlink()
        self.assertNotIn(str(self.folder).encode(), moved.read_bytes())
        result = self.replay(None, file=moved)
        self.assertEqual((result["matches_capture"], set(result["buffers"]["v"])), (True, {42}))

    def test_sub_buffers_and_aliases_share_their_storage(self) -> None:
        self.record("sub_buffers", flags=("--snapshot", "all"))
        for launch in (1, 2, "1..2"):
            result = self.replay(launch)
            self.assertTrue(result["matches_capture"], launch)
        self.assertIn(RANGE[:2048] + [n + 11 for n in RANGE[:2048]], result["buffers"].values())

    def test_snapshots_behind_a_user_event_hold_the_right_moments(self) -> None:
        for out_of_order in (0,) if "out_of_order" in LACKS else (0, 1):
            self.record("user_event", out_of_order)
            result = self.replay("add")
            self.assertEqual(
                (result["matches_capture"], set(result["buffers"]["in"]), set(result["buffers"]["out"])),
                (True, {3}, {10}),
            )
        result = self.replay("add..bump")
        self.assertEqual((result["matches_capture"], set(result["buffers"]["out"])), (True, {11}))

    def test_a_later_step_needs_a_snapshot_only_if_the_host_wrote_its_buffers(self) -> None:
        self.record("healthy", 3)
        self.assertEqual(self.replay("1..3")["buffers"]["out"][1], 8)
        self.record("other_uploads", 2)
        self.assertIn("launch 2 (add) has no snapshot", self.refusal("1..2"))
        self.record("other_uploads", 2, flags=("--snapshot", "all"))
        result = self.replay("1..2")
        self.assertEqual((result["matches_capture"], result["buffers"]["out"][100]), (True, 109))

    def test_images_samplers_linked_programs_binaries_and_svm_replay(self) -> None:
        for scenario in ("images", "compile_and_link", "from_binary", "svm"):
            if scenario.removeprefix("compile_and_") in LACKS:
                continue
            self.record(scenario)
            self.assertTrue(self.replay(1)["matches_capture"], scenario)

    @unittest.skipIf("svm" in LACKS, f"{DRIVER} has no SVM")
    def test_pointers_stored_inside_svm_are_refused(self) -> None:
        self.record("svm", 1)
        self.assertIn("holds a pointer into SVM", self.refusal(1))

    @unittest.skipUnless(ON_POCL, f"a bad access does not end a program on {DRIVER}")
    def test_the_launch_that_crashed_can_be_replayed(self) -> None:
        self.record("crash", status=139)
        self.assertIn("the kernel crash crashed", self.refusal("crash"))


if __name__ == "__main__":
    unittest.main()
