"""Plays the scenarios on the real program, and saves their pictures and a contact sheet.

Fails on a crash, a Qt warning, an empty chart, cut-off text, or a control without an accessible name.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import scenarios
from chart_scenarios import CHART_SCENARIOS
from desktop import Desktop, Fault
from stage import Stage

SCENARIOS = scenarios.SCENARIOS | CHART_SCENARIOS
LOOKS = {"light": ("light", 1), "dark": ("dark", 1), "light-200": ("light", 2), "dark-200": ("dark", 2)}


def play(build: Path, look: str, names: list[str]) -> list[str]:
    colours, scale = LOOKS[look]
    pictures = build / "screenshots" / look
    if len(names) == len(SCENARIOS):
        shutil.rmtree(pictures, ignore_errors=True)
    pictures.mkdir(parents=True, exist_ok=True)
    faults = []
    with (
        tempfile.TemporaryDirectory(prefix="clscope-") as folder,
        Desktop(build, Path(folder), scale) as desktop,
    ):
        for name in names:
            stage = Stage(desktop, Path(folder) / name, colours, pictures)
            stage.home.mkdir()
            (pictures / f"failed-{name}.png").unlink(missing_ok=True)
            start = time.monotonic()
            try:
                SCENARIOS[name](stage)
            except Fault as fault:
                stage.faults.append(f"{name}: {fault}")
            print(
                f"{look} {name}: {'FAILED' if stage.faults else 'passed'} in {time.monotonic() - start:.0f} s",
                flush=True,
            )
            faults += [f"{look} {fault}" for fault in stage.faults]
    return faults


def make_contact_sheet(folder: Path, looks: list[str]) -> None:
    """With several looks, a row for each picture and a column for each look."""
    pictures = sorted(
        (path for look in looks for path in (folder / look).glob("*.png")), key=lambda path: path.name
    )
    labelled = [
        word
        for path in pictures
        for word in ("-label", f"{path.stem} ({path.parent.name})", f"{path}[480x270]")
    ]
    layout = [
        "-font",
        "DejaVu-Sans",
        "-tile",
        "4x",
        "-geometry",
        "+6+6",
        "-depth",
        "8",
        "-background",
        "#c8c8c8",
    ]
    subprocess.run(["montage", *labelled, *layout, folder / "contact-sheet.png"], check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"scenarios, by default all: {' '.join(SCENARIOS)}"
    )
    parser.add_argument("--look", action="append", choices=LOOKS, help="by default all four")
    options = parser.parse_intermixed_args()
    if unknown := set(options.names) - set(SCENARIOS):
        parser.error(f"there is no scenario called {' or '.join(unknown)}")
    build, looks = options.build.resolve(), options.look or list(LOOKS)
    faults = [fault for look in looks for fault in play(build, look, options.names or list(SCENARIOS))]
    make_contact_sheet(build / "screenshots", looks)
    print(*faults, f"Pictures and contact-sheet.png are in {build / 'screenshots'}", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
