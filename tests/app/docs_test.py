"""Runs the commands in the docs as they stand there: each page's in their order, in an empty folder.

A block marked `sh` must succeed, and one marked `sh fails` must exit with 1. In a tutorial, each line of a `text` block after it
must be in its output, where … stands for anything. A block marked `sh pattern` is for the reader to fill in, or
needs another machine, and is not run.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve()
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
# These build the project, install something or reach another machine.
NOT_HERE = re.compile(r"\./dev |\b(sudo|ssh|unshare|micromamba|pip|cmake)\b")
ELSEWHERE = {"tutorial-faster.md"}  # tests/app/capture/tutorial_test.py
NEED_OCLGRIND = {"checking.md", "tutorial-wrong-kernel.md"}


class Docs(unittest.TestCase):
    def run_page(self, page: Path, folder: Path) -> int:
        for name, target in (
            ("build", BUILD),
            ("resources", SOURCE / "resources"),
            ("tests", SOURCE / "tests"),
        ):
            (folder / name).symlink_to(target)
        environment = os.environ | {
            "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}",
            "XDG_CONFIG_HOME": str(folder / ".config"),
            "XDG_STATE_HOME": str(folder / ".state"),
        }
        output, ran = None, 0
        for kind, text in BLOCK.findall(page.read_text()):
            if kind == "text" and output is not None and page.name.startswith("tutorial"):
                for line in text.splitlines():
                    self.assertRegex(output, ".*".join(re.escape(part) for part in line.split("…")))
            output = None
            has_no_window = text.startswith("clscope ") and not (BUILD / "bin/clscope").exists()
            if kind not in ("sh", "sh fails") or NOT_HERE.search(text) or has_no_window:
                continue
            result = subprocess.run(
                ["bash", "-ec", text],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=300,
            )
            output, ran = result.stdout, ran + 1
            self.assertEqual(result.returncode, 0 if kind == "sh" else 1, f"{text}\n{output}")
        return ran

    def test_the_commands_work(self) -> None:
        chosen = os.environ.get("CLSCOPE_TEST_PAGES", "*.md")
        pages = [*SOURCE.glob(chosen), *sorted((SOURCE / "docs").glob(chosen))]
        ran = 0
        for page in (page for page in pages if page.name not in ELSEWHERE):
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                if page.name in NEED_OCLGRIND and not shutil.which("oclgrind"):
                    self.skipTest("Oclgrind is not installed")
                ran += self.run_page(page, Path(folder))
        self.assertGreater(ran, 0)

    def test_each_link_leads_to_a_file_and_a_heading(self) -> None:
        for page in [*SOURCE.glob("*.md"), *(SOURCE / "docs").glob("*.md")]:
            for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", BLOCK.sub("", page.read_text())):
                target = page.parent / file if file else page
                with self.subTest(f"{page.name}: {file}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles])


if __name__ == "__main__":
    unittest.main()
