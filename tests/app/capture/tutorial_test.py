"""Runs the commands of docs/tutorial-faster.md as they stand there."""

import os
import re
import shutil
import unittest
from pathlib import Path

from recording import BUILD, CaptureCase

TUTORIAL = (
    Path(os.environ.get("CLSCOPE_TEST_SOURCE") or Path(__file__).resolve().parents[3])
    / "docs/tutorial-faster.md"
)


class Tutorial(CaptureCase):
    def test_it_ends_with_the_same_output_from_a_replaced_kernel(self) -> None:
        self.environment["PATH"] = f"{BUILD / 'bin'}:{self.environment['PATH']}"
        blocks = re.findall(r"```sh\n(.*?)```", TUTORIAL.read_text(), re.DOTALL)
        recorded, replayed, profiled, tuned, used = (self.execute("sh", "-ec", block) for block in blocks)
        print(tuned.stdout, used.stderr)
        self.assertIn("blur runs in work-groups of 1x1", recorded.stdout)
        self.assertRegex(replayed.stdout, r"(?s)Compared with the capture.*out: 262,144 values, all equal")
        counts = "6.25 MiB read and 256 KiB written"  # 25 bytes for each of 512 x 512
        self.assertIn(
            counts if shutil.which("oclgrind") else "Oclgrind is not installed",
            profiled.stdout + profiled.stderr,
        )
        self.assertIn("Tried 6 of 6", tuned.stdout)
        self.assertRegex(used.stdout, "checksum [0-9a-f]{8}")
        self.assertTrue(recorded.stdout.startswith(used.stdout))
        self.assertRegex(used.stderr, r"(?s)Replaced 60 of 60 launches of blur.*\nblur +60 .* 60 .*x  same\n")


if __name__ == "__main__":
    unittest.main()
