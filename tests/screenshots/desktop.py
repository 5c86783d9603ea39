"""A private X desktop with a window manager, and the real clscope on it, driven by real input."""

import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

WIDTH, HEIGHT = 1280, 720
PATIENCE_SECONDS = float(os.environ.get("CLSCOPE_QA_PATIENCE", "180"))
T = TypeVar("T")

# No title bars, and no key bindings that could take a shortcut away.
OPENBOX_SETTINGS = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<theme><keepBorder>no</keepBorder></theme><keyboard/>
<applications><application type="normal"><decor>no</decor><position force="yes"><x>0</x><y>0</y></position>
</application></applications></openbox_config>"""


class Fault(Exception):
    """The program did not do what a user would expect."""


def wait_for(what: str, attempt: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := attempt()):
        if time.monotonic() > deadline:
            raise Fault(f"waited in vain for {what}")
        time.sleep(0.05)
    return result


@contextmanager
def running(*command: str | Path, **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@dataclass
class Item:
    """A widget, or a part of one, as the probe plug-in describes it."""

    kind: str
    text: str
    enabled: bool
    box: list[int]
    name: str = ""
    cut_off: bool = False
    unnamed: bool = False
    ink: int = 0

    def at(self, across: float = 0.5, down: float = 0.5) -> tuple[int, int]:
        x, y, width, height = self.box
        return int(x + across * width), int(y + down * height)


class Desktop(ExitStack):
    """The screen is a little wider than the window, which leaves room for another program."""

    def __init__(self, build: Path, folder: Path, scale: int = 1) -> None:
        super().__init__()
        self.build, self.folder, self.scale = build, folder, scale
        size = f"{(WIDTH + 100) * scale}x{HEIGHT * scale}x24"
        server = [
            "Xvfb",
            "-displayfd",
            "1",
            "-screen",
            "0",
            size,
            "-dpi",
            "96",
            "-nolisten",
            "tcp",
            "-noreset",
        ]
        output = self.enter_context(
            running(*server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        ).stdout
        assert output
        foreign = ("QT_", "XDG_", "DBUS_", "WAYLAND_", "SESSION_", "CLSCOPE_")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        self.environment |= {
            "DISPLAY": f":{int(output.readline())}",
            "QT_SCALE_FACTOR": str(scale),
            "LC_ALL": "C.UTF-8",
            "XDG_RUNTIME_DIR": str(folder),
        }

        settings, ready = folder / "openbox.xml", folder / "openbox-ready"
        settings.write_text(OPENBOX_SETTINGS)
        manager = ["openbox", "--sm-disable", "--config-file", str(settings), "--startup", f"touch {ready}"]
        self.enter_context(
            running(*manager, env=self.environment, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        )
        wait_for("the window manager", ready.exists)

    def xdotool(self, *arguments: object) -> str:
        return subprocess.run(
            ["xdotool", *map(str, arguments)], env=self.environment, capture_output=True, text=True
        ).stdout

    def glide(self, start: tuple[int, int], end: tuple[int, int], steps: int = 8) -> None:
        for step in range(1, steps + 1):
            self.xdotool(
                "mousemove",
                *(a + (b - a) * step // steps for a, b in zip(start, end, strict=True)),
                "sleep",
                0.03,
            )

    @contextmanager
    def dragging(self, start: tuple[int, int], end: tuple[int, int], steps: int = 8) -> Iterator[None]:
        self.xdotool("mousemove", *start, "sleep", 0.1, "mousedown", 1)
        try:
            self.glide(start, end, steps)
            yield
        finally:
            self.xdotool("mouseup", 1, "sleep", 0.2)

    @contextmanager
    def dragging_file(self, path: Path) -> Iterator[None]:
        """Drags it from another program's window to the middle of ours, and drops it at the end."""
        with running(self.build / "tests/bin/drag_source", path, env=self.environment):
            source = wait_for(
                "the drag source", lambda: self.xdotool("search", "--onlyvisible", "--name", "drag source")
            )
            self.xdotool("windowmove", "--sync", source.split()[0], WIDTH * self.scale, 0)
            with self.dragging(
                ((WIDTH + 40) * self.scale, 40), (WIDTH * self.scale // 2, HEIGHT * self.scale // 3)
            ):
                yield
            time.sleep(0.5)

    def save_picture(self, path: Path) -> None:
        crop = f"{WIDTH * self.scale}x{HEIGHT * self.scale}+0+0"
        subprocess.run(
            ["import", "-window", "root", "-crop", crop, "+repage", "-quality", "10", path],
            env=self.environment,
            check=True,
        )


class Program(ExitStack):
    """One run of clscope, with its settings and cache in `home`."""

    def __init__(
        self, desktop: Desktop, home: Path, *arguments: str | Path, variables: Mapping[str, str]
    ) -> None:
        super().__init__()
        self.desktop = desktop
        home.mkdir(exist_ok=True)
        self.log = home / "stderr.txt"
        ours, theirs = socket.socketpair()
        ours.settimeout(PATIENCE_SECONDS)
        self.probe = self.enter_context(self.enter_context(ours).makefile("rwb"))
        environment = desktop.environment | {
            "XDG_CONFIG_HOME": str(home),
            "XDG_STATE_HOME": str(home),
            "XDG_DATA_HOME": str(home),
            "CLSCOPE_CACHE_DIR": str(home / "cache"),
            "QT_PLUGIN_PATH": str(desktop.build / "tests/plugins"),
            "QT_QPA_GENERIC_PLUGINS": "clscope_probe",
            "QT_MESSAGE_PATTERN": "Qt %{type}: %{message}",
            "CLSCOPE_PROBE_SOCKET": str(theirs.fileno()),
            **variables,
        }
        with theirs, self.log.open("w") as log:
            command = (desktop.build / "bin/clscope", *arguments)
            self.process = self.enter_context(
                running(*command, env=environment, pass_fds=[theirs.fileno()], stderr=log)
            )
        self.find("", kind="clscope::MainWindow")
        wait_for(
            "the keyboard focus", lambda: "clscope" in desktop.xdotool("getactivewindow", "getwindowname")
        )

    def ask(self, question: bytes) -> Any:
        try:
            self.probe.write(question)
            self.probe.flush()
            return json.loads(self.probe.readline())
        except (OSError, ValueError) as error:
            raise Fault(f"the program crashed or hung ({error}): {self.log.read_text()}") from error

    def items(self) -> list[Item]:
        return [Item(**fields) for fields in self.ask(b"w")["items"]]

    def matches(self, pattern: str, kind: str = "") -> list[Item]:
        """The enabled items whose text or accessible name holds the pattern."""
        found = (item for item in self.items() if item.enabled and re.search(kind, item.kind))
        return [item for item in found if re.search(pattern, item.text) or re.search(pattern, item.name)]

    def find(self, pattern: str, kind: str = "") -> Item:
        return wait_for(f"{kind or 'anything'} that says {pattern!r}", lambda: self.matches(pattern, kind))[0]

    def wait_until_idle(self) -> None:
        def idle_for_a_while() -> bool:
            for _ in range(5):
                time.sleep(0.05)
                if self.ask(b"b")["busy"]:
                    return False
            return True

        wait_for("the work to end", idle_for_a_while)

    def click(self, pattern: str, kind: str = "Button|tab|cell|action|Box", holding: str = "") -> None:
        press = ["keydown", holding, "click", 1, "keyup", holding] if holding else ["click", 1]
        self.desktop.xdotool("mousemove", *self.find(pattern, kind).at(), *press, "sleep", 0.15)

    def choose(self, box: str, entry: str) -> None:
        self.click(box, "ComboBox")
        self.click(entry, "cell")

    def press(self, *keys: str) -> None:
        self.desktop.xdotool("key", *keys, "sleep", 0.1)

    def enter_query(self, sql: str) -> None:
        self.press("ctrl+l", "ctrl+a")
        self.desktop.xdotool("type", "--delay", 4, "--", sql + " ")

    def quit(self) -> None:
        self.press("ctrl+q")
        wait_for("the program to quit", lambda: self.process.poll() is not None)
        if self.process.returncode != 0 or self.log.read_text():
            raise Fault(
                f"exit status {self.process.returncode}, and on standard error: {self.log.read_text()}"
            )
