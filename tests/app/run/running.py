"""What the tests of `clscope-cli run` share: a folder of their own, and the command in it.

Each takes the folder of the programs as its first argument, and then the names of tests.
"""

import json
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

CLI = Path(sys.argv[1]).resolve() / "clscope-cli"
SOURCE = Path(__file__).resolve().parents[3]
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
needs_oclgrind = unittest.skipUnless(Path(OCLGRIND).exists(), "Oclgrind is not installed")
COPY = "kernel void k(global const T* in, global T* out) { out[get_global_id(0)] = in[get_global_id(0)]; }"


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(
            self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        ).resolve()

    def write(self, name: str, content: str | bytes) -> Path:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def cli(self, arguments: str, status: int = 0, /, **environment: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [str(CLI), *shlex.split(arguments)],
            capture_output=True,
            text=True,
            cwd=self.folder,
            env=os.environ | environment,
            preexec_fn=cap_memory,
            timeout=300,
        )
        self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr)
        return done

    def document(self, arguments: str, status: int = 0, /, **environment: str) -> Any:
        return json.loads(self.cli(f"run {arguments} --json", status, **environment).stdout)

    def refusal(self, arguments: str, status: int = 1) -> str:
        return self.cli(f"run {arguments}", status).stderr

    def findings(self, arguments: str) -> str:
        result = self.document(arguments + " --check", 1)
        return "".join(f"{finding['line']}: {finding['message']}\n" for finding in result["findings"])


def main() -> None:
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
