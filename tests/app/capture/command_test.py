"""clscope-cli capture as a shell sees it, and the files that it leaves when things go wrong."""

import json
import os
import random
import resource
import signal
import sys
import time
import unittest
from pathlib import Path

from recording import ADDED_SUM, CLI, GUEST, CaptureCase, ask

COUNT_SIGNALS = """
import signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGRTMIN])
print("ready", flush=True)
for line in sys.stdin:
    count = int(signal.sigtimedwait([signal.SIGRTMIN], 60) is not None)
    while signal.sigtimedwait([signal.SIGRTMIN], 0.2):
        count += 1
    print(count, flush=True)
"""


class Shell(CaptureCase):
    def test_streams_arguments_and_status_are_the_programs(self) -> None:
        result = self.execute(
            *self.capture_command(
                "sh", "-c", 'cat; echo "$@" >&2; exit 3', "sh", "--json", "", "[a,b]", "--", "-h"
            ),
            status=3,
            input="in\n",
        )
        self.assertEqual((result.stdout, result.stderr.splitlines()[0]), ("in\n", "--json  [a,b] -- -h"))
        self.assertIn("never used OpenCL", result.stderr)
        self.assertEqual(self.inspect()["exit"], {"status": 3, "signal": None})

    def test_signals_and_descriptors_are_inherited_unchanged(self) -> None:
        command = ("sh", "-c", "grep -E '^Sig(Blk|Ign)' /proc/self/status; ls /proc/self/fd")
        ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)}
        self.assertEqual(
            self.execute(*self.capture_command(*command), status=0, **ignoring).stdout,
            self.execute(*command, status=0, **ignoring).stdout,
        )

    def test_a_signal_arrives_once_whether_it_is_sent_to_the_process_or_its_group(self) -> None:
        process = self.start(sys.executable, "-c", COUNT_SIGNALS, start_new_session=True)
        self.assertEqual(ask(process), "ready")
        for send in (os.kill, os.killpg, os.kill):
            send(process.pid, signal.SIGRTMIN)
            self.assertEqual(ask(process, ""), "1")
        process.terminate()
        self.assertEqual(process.wait(60), 143)

    def test_a_program_that_cannot_start_leaves_the_earlier_capture(self) -> None:
        self.record("healthy", 1)
        before = self.file.read_bytes()
        self.assertIn("No such file", self.execute(*self.capture_command("./missing"), status=127).stderr)
        self.assertEqual(self.file.read_bytes(), before)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["run.clcapture", "vendors"])

    def test_another_file_is_never_replaced(self) -> None:
        self.file.write_text("notes")
        self.assertIn("is not a capture", self.execute(*self.capture_command("true"), status=1).stderr)
        self.assertEqual(self.file.read_text(), "notes")

    def test_wrong_options_are_refused(self) -> None:
        for flags in (("--snapshot", "add:0"), ("--max-size", "1K"), ("--start", "-1")):
            self.execute(*self.capture_command("true", flags=flags), status=2)

    def test_a_driver_that_was_used_without_the_recorder_is_named(self) -> None:
        vendors = f"OCL_ICD_VENDORS={self.environment['OCL_ICD_VENDORS']}"
        result = self.execute(
            *self.capture_command("env", "-i", vendors, f"PATH={os.defpath}", GUEST, "sleep_around", 400)
        )
        self.assertRegex(result.stderr, "could not get into capture_guest.*started without")

    def test_a_process_that_is_left_behind_is_still_recorded(self) -> None:
        os.mkfifo(self.folder / "go")
        process = self.start("sh", "-c", f"(cat go; {GUEST} healthy 2) &")
        self.assertEqual(process.wait(60), 0)
        (self.folder / "go").write_text("")
        self.assertEqual(ask(process), f"sum {ADDED_SUM}")
        self.assertEqual(self.inspect()["counts"]["launches"], 2)


class LongRuns(CaptureCase):
    def test_a_recording_pauses_resumes_and_stops_while_the_program_runs_on(self) -> None:
        process = self.start(GUEST, "on_demand")
        self.assertEqual(ask(process), "ready")
        for launches, action in ((1, "pause"), (10, "resume"), (2, "stop"), (20, None)):
            self.assertEqual(ask(process, launches), f"sum {ADDED_SUM}")
            if action:
                self.execute(CLI, "recording", action, self.file)
        self.assertEqual(self.inspect()["counts"]["launches"], 3)
        self.assertIn("has ended", self.execute(CLI, "recording", "resume", self.file, status=1).stderr)

    def test_a_late_start_keeps_what_replay_needs(self) -> None:
        process = self.start("sh", "-c", f"echo started; read go; exec {GUEST} on_demand")
        self.assertEqual(ask(process), "started")
        self.execute(CLI, "recording", "pause", self.file)
        self.assertEqual(ask(process, "go"), "ready")
        ask(process, 5)
        self.execute(CLI, "recording", "resume", self.file)
        process.communicate("2\n")
        self.assertEqual(
            self.rows("SELECT kernel, build, snapshot FROM t ORDER BY id"),
            [["add", 1, True], ["add", 1, False]],
        )
        self.assertEqual(self.rows("SELECT count(*) FROM buffers"), [[2]])

    def test_only_the_chosen_stretch_is_recorded(self) -> None:
        self.record("healthy", 3, flags=("--start", "1000"))
        self.assertEqual((self.inspect()["counts"]["calls"], self.inspect()["counts"]["builds"]), (0, 1))
        process = self.start(GUEST, "on_demand", flags=("--duration", "0.2"))
        self.assertEqual(ask(process), "ready")
        time.sleep(0.2)
        process.communicate("2\n")
        self.assertEqual(self.inspect()["counts"]["launches"], 0)

    def test_a_full_file_ends_the_recording_and_not_the_program(self) -> None:
        self.record("cheap_calls", 800_000)
        calls = self.inspect()["counts"]["calls"]
        self.assertLess(self.file.stat().st_size, 64 * calls)
        limit = 4 << 20  # PoCL 6 itself writes a file of over 1 MiB
        for flags, own_limit in ((("--max-size", "4M"), resource.RLIM_INFINITY), ((), limit)):
            command = self.capture_command(GUEST, "cheap_calls", 800_000, flags=flags)
            result = self.execute(
                *command,
                preexec_fn=lambda most=own_limit: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)),
            )
            self.assertIn("sum ", result.stdout)
            report = self.inspect()
            self.assertEqual(report["counts"]["calls"] + report["dropped"], calls)
            self.assertGreater(report["counts"]["calls"], 20_000)
            self.assertLessEqual(self.file.stat().st_size, limit)
            self.assertIn("size limit", report["notes"][0])

    def test_a_full_disk_ends_the_recording_and_not_the_program(self) -> None:
        (self.folder / "small").mkdir()
        mount = "mount -t tmpfs -o size=600k none small"
        if (
            self.execute("unshare", "--map-root-user", "--mount", "sh", "-c", mount, status=None).returncode
            != 0
        ):
            self.skipTest("cannot mount a small file system here")
        script = f"{mount} && {CLI} capture --output small/full.clcapture -- {GUEST} cheap_calls 200000 && cp small/full.clcapture {self.file}"
        self.assertIn(
            "sum ", self.execute("unshare", "--map-root-user", "--mount", "sh", "-c", script).stdout
        )
        self.assertGreater(self.inspect()["counts"]["calls"], 5000)
        self.assertIn("disk is full", " ".join(self.inspect()["notes"]))

    def test_every_call_survives_a_kill(self) -> None:
        self.record("kill", 3000, status=137)
        self.assertEqual(self.inspect()["counts"]["launches"], 3000)
        self.assertIn("crash", self.kinds())


class Reading(CaptureCase):
    def test_version_1_opens_without_a_driver(self) -> None:
        self.use_driver("missing.so")
        self.file = Path(__file__).resolve().parent / "fixtures/version1.clcapture"
        report = self.inspect()
        self.assertEqual((report["command"], report["printf"]), (["./capture_guest", "printf"], "item 40\n"))
        self.assertEqual(
            [(kernel["name"], kernel["launches"]) for kernel in report["kernels"]], [("speak", 1)]
        )
        described = json.loads(self.execute(CLI, "describe", self.file, "--json").stdout)
        self.assertEqual(
            [(table["name"], table["rows"]) for table in described["tables"] if table["name"] != "calls"],
            [("launches", 1), ("builds", 2), ("transfers", 0), ("buffers", 2)],
        )

    def test_a_newer_version_is_named(self) -> None:
        self.file.write_bytes(b"CLSCOPEC\x02\0\0\0" + bytes(5000))
        self.assertIn(
            "version 2, from a newer clscope", self.execute(CLI, "inspect", self.file, status=1).stderr
        )

    def test_a_cut_or_damaged_file_gives_its_readable_part_or_an_error(self) -> None:
        self.record("healthy", 5000)
        whole, calls = self.file.read_bytes(), self.inspect()["counts"]["calls"]
        self.file.write_bytes(whole[: len(whole) // 2])
        self.assertTrue(0 < self.inspect()["counts"]["calls"] < calls)
        self.assertIn("cut off", self.inspect()["notes"][0])
        dice = random.Random(1)
        for _ in range(30):
            damaged = bytearray(whole[: dice.choice([len(whole), dice.randrange(len(whole))])])
            if len(damaged) > 4096:
                damaged[dice.randrange(4096, len(damaged))] ^= 0xFF
            self.file.write_bytes(damaged)
            result = self.execute(CLI, "inspect", self.file, "--json", status=None)
            if result.returncode == 0:
                report = json.loads(result.stdout)
                self.assertTrue(report["notes"] or report["counts"]["calls"] == calls)
            else:
                self.assertRegex(
                    f"{result.returncode} {result.stderr}",
                    "^1 error: .*(cut off|damaged|not a clscope capture)",
                )


if __name__ == "__main__":
    unittest.main()
