"""Queries on two real PoCL-Remote servers, one of which is killed in the middle of a query.

pocld listens on every interface, so the test moves into a network namespace of its own. It is skipped without
that right, or without pocld on PATH or in $CLSCOPE_POCLD (see docs/remote.md).
"""

import json
import os
import pathlib
import re
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest

from waiting import wait_for

SKIPPED = 77
PORTS = (11000, 11010)
ROWS = 200_000
SQL = "SELECT n % 3, count(*), sum(n) FROM t WHERE n >= 1000 GROUP BY 1 ORDER BY 1"
POCLD = shutil.which(os.environ.get("CLSCOPE_POCLD", "pocld"))


def listens(port: int) -> bool:
    """Connecting to find out would open a session."""
    return f":{port:04X} 00000000:0000 0A" in pathlib.Path("/proc/net/tcp").read_text()


def segments_received() -> int:
    lines = pathlib.Path("/proc/net/snmp").read_text().splitlines()
    names, values = (line.split() for line in lines if line.startswith("Tcp:"))
    return int(values[names.index("InSegs")])


class TwoServers(unittest.TestCase):
    def start(self, command: list[str], environment: dict[str, str], output: int) -> subprocess.Popen[str]:
        process = subprocess.Popen(
            command,
            env=os.environ | environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def setUp(self) -> None:
        assert POCLD
        programs = pathlib.Path(POCLD).parent
        vendors = programs.parent / "etc/OpenCL/vendors"
        self.drivers = {"OCL_ICD_VENDORS": str(vendors)} if vendors.is_dir() else {}
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.drivers |= {"CLSCOPE_CACHE_DIR": str(folder), "POCL_CACHE_DIR": str(folder / "pocl")}
        self.path = f"{programs}:{os.environ['PATH']}"
        local = self.drivers | {"POCL_DEVICES": "cpu", "PATH": self.path}
        # PoCL 6.0's client can crash when a server on the same cores runs ahead of it; see docs/remote.md.
        self.servers = [
            self.start(
                ["chrt", "--batch", "0", POCLD, "-a", "127.0.0.1", "-p", str(port)], local, subprocess.DEVNULL
            )
            for port in PORTS
        ]
        self.file = folder / "numbers.csv"
        self.file.write_text("n\n" + "".join(f"{row * 7919 % ROWS}\n" for row in range(ROWS)))
        wait_for(lambda: all(listens(port + 1) for port in PORTS), "the servers to listen")

    def client(self, command: list[str], devices: str = "remote remote") -> subprocess.Popen[str]:
        remote = {f"POCL_REMOTE{i}_PARAMETERS": f"127.0.0.1:{port}/0" for i, port in enumerate(PORTS)}
        linker = {"PATH": self.path}
        return self.start(
            command, self.drivers | remote | linker | {"POCL_DEVICES": devices}, subprocess.PIPE
        )

    def query(self, *flags: str) -> subprocess.Popen[str]:
        command = [
            os.environ["CLSCOPE_CLI"],
            "query",
            SQL,
            str(self.file),
            "--device",
            "1",
            "--device",
            "2",
            "--json",
        ]
        return self.client([*command, *flags])

    def test_they_share_a_query_and_losing_one_is_an_error_within_seconds(self) -> None:
        output, errors = self.query().communicate(timeout=600)
        self.assertTrue(output, errors)
        result = json.loads(output)
        groups = [[n for n in range(1000, ROWS) if n % 3 == key] for key in range(3)]
        self.assertEqual(result["rows"], [[key, len(group), sum(group)] for key, group in enumerate(groups)])
        for low, exact, high in zip(
            result["approximation"]["low"], result["rows"], result["approximation"]["high"], strict=True
        ):
            self.assertTrue(low[1] <= exact[1] <= high[1] and low[2] <= exact[2] <= high[2])

        # Twice the traffic of one whole run means that the repeated queries are under way.
        one_run = segments_received()
        client = self.query("--repeat", "1000000", "--fusion", "never")
        wait_for(lambda: segments_received() >= 3 * one_run or client.poll() is not None, "the queries")
        if client.poll() is not None:
            self.fail(client.communicate())
        self.servers[1].kill()
        output, errors = client.communicate(timeout=20)
        self.assertEqual((client.returncode, output), (1, ""), errors)
        self.assertRegex(errors, "error: .*(lost|NOT_AVAILABLE)")

    def test_losing_them_during_a_build_is_an_error_of_the_engine_which_the_window_shares(self) -> None:
        client = self.query("--verbose")
        assert client.stderr
        self.assertTrue(any("miss" in line for line in client.stderr))
        time.sleep(0.1)
        for server in self.servers:
            server.kill()
        output, errors = client.communicate(timeout=20)
        self.assertEqual((client.returncode, output), (1, ""), errors)
        self.assertRegex(errors, "NOT_AVAILABLE.*The tables are still loaded")

    def reply_when_lost_during(self, line: str) -> str:
        """The first server dies with a request of `line` unanswered. The local device must then take over."""
        client = self.client([os.environ["CLSCOPE_ENGINE_CLIENT"]], "cpu remote remote")

        def ask(request: str, seconds: int = 300, lose: bool = False) -> str:
            assert client.stdin and client.stdout
            if lose:
                self.servers[0].send_signal(signal.SIGSTOP)
                os.waitpid(self.servers[0].pid, os.WUNTRACED)
            print(request, file=client.stdin, flush=True)
            if lose:
                time.sleep(0.5)
                self.servers[0].kill()
            self.assertTrue(select.select([client.stdout], [], [], seconds)[0], f"{request} hangs")
            return client.stdout.readline().strip()

        count = "SELECT count(*) FROM t WHERE n >= 1000"
        replies = [ask(request) for request in ("device 2", "table t 9000", "table u 5000", count)]
        self.assertEqual(replies, ["done", "done", "done", "8000"])
        reply = ask(line, 20, lose=True)
        self.assertRegex(ask("device 3", 20) + ask(count, 20), "NOT_AVAILABLE", "the second server is silent")
        self.assertEqual([ask("device 1"), ask(count)], ["done", "8000"])
        return reply

    def test_one_that_dies_during_a_launch_leaves_the_tables_to_a_local_device(self) -> None:
        self.assertRegex(self.reply_when_lost_during("SELECT count(*) FROM t WHERE n > 7"), "NOT_AVAILABLE")

    def test_one_that_dies_during_an_allocation_does_so_too(self) -> None:
        self.assertRegex(self.reply_when_lost_during("SELECT count(*) FROM u WHERE n > 7"), "NOT_AVAILABLE")

    def test_one_that_dies_while_idle_is_noticed_too(self) -> None:
        self.assertEqual(self.reply_when_lost_during("table u 10"), "done")

    def test_one_that_dies_during_a_release_is_no_error(self) -> None:
        self.assertEqual(self.reply_when_lost_during("table t 9000"), "done")


class Recipe(unittest.TestCase):
    """The commands of docs/remote.md as they stand, with an SSH server that the client starts itself."""

    def start_ssh(self, home: pathlib.Path, sshd: str) -> None:
        # As root, sshd wants an account and a folder of its own. These mounts last as long as the namespace.
        accounts = pathlib.Path("/etc/passwd").read_text() + "sshd:x:74:74::/:/bin/false\n"
        (home / "passwd").write_text(accounts)
        subprocess.run(["mount", "--bind", home / "passwd", "/etc/passwd"], check=True)
        for folder in map(pathlib.Path, ("/run/sshd", "/var/empty")):
            subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755", "none", folder.parent], check=True)
            folder.mkdir()
        for key in ("host", "user"):
            subprocess.run(["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", home / key], check=True)
        options = [
            f"HostKey={home}/host",
            f"AuthorizedKeysFile={home}/user.pub",
            "StrictModes=no",
            "LogLevel=error",
        ]
        options += [f"ForceCommand=echo {home}"]
        (home / "sshd.conf").write_text("".join(f"{option}\n" for option in options))
        (home / "ssh.conf").write_text(
            f"Host *\nIdentityFile {home}/user\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\n"
            f"ProxyCommand {sshd} -ie -f {home}/sshd.conf\n"
        )
        (home / "ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {home}/ssh.conf "$@"\n')
        (home / "ssh").chmod(0o700)

    def test_it_shows_the_device_and_opens_no_port(self) -> None:
        assert POCLD
        prefix = pathlib.Path(POCLD).parents[1]
        sshd = shutil.which("sshd", path=f"{prefix}/bin:/usr/sbin")
        if not (sshd and (prefix / "bin/socat").exists()):
            self.skipTest("it needs socat beside pocld, and sshd")
        home = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        (home / "pocl-remote").symlink_to(prefix)
        self.start_ssh(home, sshd)
        path = f"{home}:{pathlib.Path(os.environ['CLSCOPE_CLI']).parent}:{os.environ['PATH']}"
        environment = os.environ | {"HOME": str(home), "PATH": path, "CLSCOPE_CACHE_DIR": str(home / "cache")}
        page = (pathlib.Path(__file__).resolve().parents[3] / "docs/remote.md").read_text()
        serve, connect = (block for block in re.findall(r"```sh\n(.*?)```", page, re.S) if "unshare" in block)

        server = self.enterContext(
            subprocess.Popen(["bash", "-c", serve], env=environment, start_new_session=True)
        )
        self.addCleanup(os.killpg, server.pid, signal.SIGKILL)
        wait_for((home / ".pocld/11001").exists, "the server's sockets")
        with tempfile.TemporaryFile("w+") as output:
            # The server takes a moment to listen, and the tunnel stays behind with any pipe that it is given.
            for _ in range(5):
                subprocess.run(
                    ["bash", "-c", connect.rstrip() + " --json"], env=environment, stdout=output, timeout=120
                )
                output.seek(0)
                if "pocl-remote" in (shown := output.read()):
                    break
        self.assertIn("pocl-remote", shown)
        self.assertEqual(
            subprocess.run(["ss", "-Hltun"], capture_output=True, text=True, check=True).stdout, ""
        )
        for folder in (".pocld", ".pocld-client"):
            self.assertEqual((home / folder).stat().st_mode & 0o077, 0)


def enter_namespace() -> None:
    if not (POCLD and shutil.which("unshare") and shutil.which("ip")):
        print("skipped: it needs pocld, unshare and ip")
        sys.exit(SKIPPED)
    # In a process namespace too, so that no server outlives the test.
    unshare = [
        "unshare",
        "--net",
        "--pid",
        "--mount-proc",
        "--kill-child",
        *([] if os.geteuid() == 0 else ["--map-root-user"]),
    ]
    if subprocess.run([*unshare, "true"], check=False).returncode != 0:
        print("skipped: no right to make a network namespace")
        sys.exit(SKIPPED)
    inside = 'ip link set lo up && exec "$@"'
    os.execvp(
        "unshare",
        [*unshare, "sh", "-c", inside, "sh", sys.executable, "-B", __file__, "--inside", *sys.argv[1:]],
    )


if __name__ == "__main__":
    if sys.argv[1:2] != ["--inside"]:
        enter_namespace()
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
