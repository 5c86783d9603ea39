"""What holds for both programs whatever the command: help, wrong calls, completion and the terminal.

Usage: usage_test.py FOLDER_OF_THE_PROGRAMS
"""

import os
import pty
import re
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLI, WINDOW = (Path(sys.argv[1]) / name for name in ("clscope-cli", "clscope"))
COMMANDS = [
    "devices",
    "doctor",
    "describe",
    "query",
    "run",
    "test",
    "cache list",
    "cache warm",
    "cache clear",
    "bench device",
    "bench overhead",
]


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def flags_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])--[a-z][a-z0-9-]+", text.replace("\\-", "-")))


# Each prints what the script offers for the last of its arguments. zsh's own functions need a terminal.
COMPLETERS = {
    "bash": 'source <("$0" completion bash); COMP_WORDS=(x "$@"); COMP_CWORD=$#; _clscope_cli; echo "${COMPREPLY[*]}"',
    "zsh": """compdef() { :; }; compadd() { shift; print -- ${(M)@:#$words[CURRENT]*}; }
        source <("$0" completion zsh); words=(x "$@"); CURRENT=$#words; _clscope_cli""",
    "fish": '$argv[1] completion fish | source; complete -C "clscope-cli $argv[2..]" | cut -f 1',
}


def completions(*words: str, shell: str = "bash") -> list[str]:
    return run(
        shell, "-c", COMPLETERS[shell], *(["--"] if shell == "fish" else []), CLI, *words
    ).stdout.split()


class CommandLineTest(unittest.TestCase):
    def test_the_manual_and_the_completion_have_every_flag_of_every_command(self) -> None:
        manual = flags_in(run(CLI, "manual").stdout) | {"--help"}
        for command in COMMANDS:
            with self.subTest(command):
                declared = flags_in(
                    " ".join(re.findall(r"^  (-\S+)", run(CLI, *command.split(), "--help").stdout, re.M))
                )
                self.assertIn("--json", declared)
                self.assertLessEqual(declared, manual)
                self.assertEqual(set(completions(*command.split(), "--")), declared)

    def test_completion_offers_commands_and_choices(self) -> None:
        for shell in COMPLETERS:
            with self.subTest(shell):
                if not shutil.which(shell):
                    self.skipTest(f"{shell} is not installed")
                self.assertEqual(completions("desc", shell=shell), ["describe"])
                self.assertEqual(completions("cache", "w", shell=shell), ["warm"])
                self.assertEqual(completions("devices", "--sort", "me", shell=shell), ["memory"])
                self.assertEqual(completions("query", "--device", "gp", shell=shell), ["gpu"])

    def test_a_wrong_call_exits_with_2_and_names_the_fault(self) -> None:
        for arguments, named in [
            ([], "describe"),
            (["frobnicate"], "frobnicate"),
            (["cache"], "warm"),
            (["describe"], "FILE"),
            (["doctor", "--", "extra"], ": extra"),
            (["devices", "--sort", "price"], "flops"),
            (["query", "SELECT 1", "a.csv", "--bits", "8x"], "8x"),
            (["query", "SELECT 1", "a.csv", "--repeat", "0"], "--repeat"),
        ]:
            with self.subTest(arguments):
                result = run(CLI, *arguments)
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertIn(named, result.stderr)

    def test_a_result_that_cannot_be_written_is_a_failure(self) -> None:
        result = run("sh", "-c", '"$0" cache list --json >/dev/full', CLI)
        self.assertEqual(result.returncode, 1)
        self.assertIn("standard output", result.stderr)

    def test_a_terminal_shows_a_bar_and_ctrl_c_ends_the_work(self) -> None:
        screen, terminal = pty.openpty()
        with subprocess.Popen([CLI, "bench", "device"], stdout=subprocess.PIPE, stderr=terminal) as process:
            os.close(terminal)
            shown = b""
            while not re.search(rb"\r\x1b\[K\[[ =]+\]", shown):
                self.assertTrue(select.select([screen], [], [], 120)[0], shown)
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.communicate()[0], b"")
        os.close(screen)
        self.assertEqual(process.returncode, -signal.SIGINT)


@unittest.skipUnless(WINDOW.exists(), "the window is not built")
class WindowTest(unittest.TestCase):
    def test_help_version_and_wrong_calls_need_no_display(self) -> None:
        self.assertEqual(run(WINDOW, "--version").stdout.split()[1], run(CLI, "--version").stdout.split()[1])
        self.assertEqual(run(WINDOW, "--page", "nowhere").returncode, 2)
        self.assertIn("no display", run(WINDOW).stderr)
        desktop = Path(__file__).resolve().parents[2] / "resources/desktop"
        for name in ("clscope.1.in", "clscope.bash"):
            self.assertEqual(flags_in((desktop / name).read_text()), flags_in(run(WINDOW, "--help").stdout))

    def test_a_screenshot_is_saved_and_its_status_tells_of_a_failure(self) -> None:
        data, picture = str(HOME / "a.csv"), HOME / "out.png"
        Path(data).write_text("n\n1\n2\n")
        for arguments, status in [
            ([data, "--query", "SELECT sum(n) FROM t"], 0),
            ([data, "--query", "SELECT sum(m) FROM t"], 1),
            ([data + ".missing"], 1),
            (["--device", "no such card"], 1),
        ]:
            with self.subTest(arguments):
                self.assertEqual(run(WINDOW, *arguments, "--screenshot", picture).returncode, status)
                self.assertEqual(picture.read_bytes()[1:4], b"PNG")
                picture.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        HOME = Path(home)
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "DBUS_SESSION_BUS_ADDRESS"):
            os.environ.pop(name, None)
        os.environ.update(TERM="xterm", XDG_CONFIG_HOME=home, XDG_STATE_HOME=home)
        unittest.main(argv=sys.argv[:1] + sys.argv[2:])
