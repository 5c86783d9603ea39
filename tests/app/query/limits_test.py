"""Input without an end, or that grows out of measure, under a cap on memory and time. $CLSCOPE_CLI is the program."""

import os
import resource
import signal
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from waiting import wait_for

CLI = Path(os.environ["CLSCOPE_CLI"]).resolve()
ARROW_FILES = Path(__file__).resolve().parents[2] / "engine/import/arrow/files"
MOST_BYTES = 1500 << 20
MOST_CPU_SECONDS = 60


def cap() -> None:
    # A sanitizer reserves terabytes.
    if "ASAN_OPTIONS" not in os.environ:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES + (os.cpu_count() or 1) * (64 << 20),) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS,) * 2)


class Limits(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def shell(self, line: str) -> subprocess.CompletedProcess[str]:
        path = {"PATH": f"{CLI.parent}:{os.environ['PATH']}"}
        return subprocess.run(
            line,
            shell=True,
            cwd=self.folder,
            env=os.environ | path,
            preexec_fn=cap,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def check_refused(self, line: str, cause: str) -> None:
        with self.subTest(line):
            result = self.shell(line)
            self.assertEqual(result.returncode, 1, result.stderr)
            self.assertIn(cause, result.stderr)

    def test_endless_files(self) -> None:
        self.check_refused("clscope-cli devices --report /dev/zero", "is a device")
        self.check_refused("yes | clscope-cli devices --report /dev/stdin", "limit of 16 MiB")
        self.check_refused("clscope-cli describe /dev/zero", "is a device")
        self.check_refused("clscope-cli describe - --element-type int32 < /dev/zero", "is a device")
        self.check_refused("cat /dev/zero | clscope-cli describe -", "binary data")
        self.check_refused("yes | clscope-cli describe - --max-piped 8", "limit of 8 MiB")

    def test_deeply_nested_json(self) -> None:
        nested = "[" * 100_000 + "]" * 100_000
        (self.folder / "deep.json").write_text(f'{{"format": "clscope-devices", "devices": {nested}}}')
        self.check_refused("clscope-cli devices --report deep.json", "nested")
        self.check_refused("clscope-cli describe deep.json", "256")

    @unittest.skipUnless((CLI.parent / "clscope-arrow").exists(), "needs the Arrow importer")
    def test_small_arrow_and_parquet_files_of_vast_contents(self) -> None:
        for name in ("repeated_text.parquet", "repeated_code.parquet", "endless_nulls.arrows"):
            self.check_refused(f"clscope-cli describe '{ARROW_FILES / name}'", "limit on decompressed size")

    @unittest.skipUnless((CLI.parent / "clscope-arrow").exists(), "needs the Arrow importer")
    def test_few_texts_in_many_rows_of_parquet_come_back_in_their_order(self) -> None:
        text = "n,word\n" + "".join(
            f"{n},{('pear', '', 'fig', 'été')[n * 5 % 7 % 4]}\n" for n in range(200_000)
        )
        (self.folder / "words.csv").write_text(text)
        select = "clscope-cli query 'SELECT * FROM t'"
        result = self.shell(f"{select} words.csv --output a.parquet && {select} a.parquet --output -")
        self.assertTrue(result.stdout == text, result.stderr)

    def test_a_cell_of_combining_marks(self) -> None:
        (self.folder / "marks.csv").write_text("a,b\n1,x" + "\u0301\u0316" * 500_000 + "\n")
        self.assertEqual(self.shell("clscope-cli describe marks.csv --json").returncode, 0)

    def test_large_cells_stream_out(self) -> None:
        (self.folder / "notes.csv").write_text("k,note\n1," + "x" * 100_000 + "\n")
        (self.folder / "keys.csv").write_text("k\n" + "1\n" * 20_000)
        query = "clscope-cli query 'SELECT note FROM keys JOIN notes USING (k)' keys.csv notes.csv"
        result = self.shell(f"{query} --output /dev/fd/3 3>&1 | wc -c")
        self.assertEqual(int(result.stdout), len("note\n") + 20_000 * 100_001, result.stderr)
        result = self.shell(f"{query} --output - | wc -l")
        self.assertEqual(int(result.stdout), 20_001, result.stderr)

    def test_an_array_that_shrinks_while_it_loads(self) -> None:
        rows, file = 400_000_000, self.folder / "array.npy"
        header = (
            f"{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows},), }}".ljust(117).encode() + b"\n"
        )
        file.write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header)
        os.truncate(file, 128 + 4 * rows)
        with subprocess.Popen(
            [CLI, "describe", file], stderr=subprocess.PIPE, text=True, preexec_fn=cap
        ) as reader:
            wait_for(lambda: str(file) in Path(f"/proc/{reader.pid}/maps").read_text(), "the file's mapping")
            reader.send_signal(signal.SIGSTOP)
            os.truncate(file, 4096)
            reader.send_signal(signal.SIGCONT)
            self.assertIn("changed while it was being read", reader.communicate()[1])
        self.assertEqual(reader.returncode, 1)

    @unittest.skipUnless((CLI.parent / "clscope").exists(), "needs the window")
    def test_the_window_with_a_display_that_is_gone_and_with_endless_workspaces(self) -> None:
        window = "env -u QT_QPA_PLATFORM -u WAYLAND_DISPLAY XDG_CONFIG_HOME=$PWD DISPLAY=unix:59999 clscope"
        self.assertEqual(self.shell(f"{window} --screenshot shot.png").returncode, 0)
        self.assertEqual((self.folder / "shot.png").read_bytes()[1:4], b"PNG")
        self.check_refused(window, "cannot open a window")
        (self.folder / "data.csv").write_text("kept")
        self.check_refused(f"{window} --screenshot data.csv", "cannot write data.csv")
        self.assertEqual((self.folder / "data.csv").read_text(), "kept")
        (self.folder / "zero.clscope").symlink_to("/dev/zero")
        self.check_refused(f"{window} zero.clscope --screenshot shot.png", "is a device")
        (self.folder / "deep.clscope").write_text("[" * 100_000)
        self.check_refused(f"{window} deep.clscope --screenshot shot.png", "nested")


if __name__ == "__main__":
    unittest.main()
