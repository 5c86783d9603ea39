"""What a scenario works with: its files and drivers, runs of the program, and checked pictures."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from desktop import HEIGHT, WIDTH, Desktop, Program

SOURCE = Path(__file__).resolve().parents[2]
LEAST_INK = 12


@dataclass
class Stage:
    desktop: Desktop
    home: Path
    colours: str
    pictures: Path
    faults: list[str] = field(default_factory=list)

    def write(self, name: str, text: str) -> Path:
        (self.home / name).write_text(text)
        return self.home / name

    def drivers(self, *examples: str, pocl: bool = True) -> Path:
        """A folder of .icd files: copies of the test driver as those examples describe it, and PoCL."""
        folder = self.home / "vendors"
        folder.mkdir()
        for name in examples:
            library = self.home / f"lib{name}.so"
            shutil.copy(self.desktop.build / "tests/bin/libclscope_test_driver.so", library)
            shutil.copy(SOURCE / f"tests/driver/examples/{name}.txt", f"{library}.txt")
            (folder / f"{name}.icd").write_text(f"{library}\n")
        if pocl:
            (folder / "pocl.icd").write_text("libpocl.so.2\n")
        return folder

    def start(self, *arguments: str | Path, vendors: Path | None = None) -> Program:
        variables = {"OCL_ICD_VENDORS": str(vendors)} if vendors else {}
        return Program(self.desktop, self.home, "--colours", self.colours, *arguments, variables=variables)

    @contextmanager
    def program(self, *arguments: str | Path, vendors: Path | None = None) -> Iterator[Program]:
        """A run that must end in a clean quit, with nothing on standard error."""
        with self.start(*arguments, vendors=vendors) as program:
            program.wait_until_idle()
            try:
                yield program
                program.quit()
            except Exception:
                self.desktop.save_picture(self.pictures / f"failed-{self.home.name}.png")
                raise

    def picture(self, program: Program, name: str, *seen: str, charts: int = 0, busy: bool = False) -> None:
        """Saves the screen once it shows each pattern, and notes what a designer would not let pass."""
        if not busy:
            self.desktop.xdotool(
                "mousemove", (WIDTH + 90) * self.desktop.scale, HEIGHT * self.desktop.scale - 1
            )
            program.wait_until_idle()
        for pattern in seen:
            program.find(pattern)
        time.sleep(0.1)
        self.desktop.save_picture(self.pictures / f"{name}.png")

        items = program.items()
        plots = [item for item in items if item.kind == "plot"]
        faults = [f"{item.kind} {item.text!r} is cut off" for item in items if item.cut_off]
        faults += [f"{item.kind} at {item.box} has no accessible name" for item in items if item.unnamed]
        if charts:
            faults += [f"the chart {plot.text!r} is empty" for plot in plots if plot.ink < LEAST_INK]
        if len(plots) < charts:
            faults.append(f"{len(plots)} charts are shown, not {charts}")
        size = next(item.box[2:] for item in items if item.kind == "clscope::MainWindow")
        if size != [WIDTH * self.desktop.scale, HEIGHT * self.desktop.scale]:
            faults.append(f"the window has grown to {size}")
        self.faults += [f"{name}: {fault}" for fault in faults]
