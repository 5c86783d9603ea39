"""Holds the device inspector against clinfo and clpeak, on the default device.

Usage: devices_benchmark.py [--bin FOLDER] [properties] [listing] [window] [peaks]
"""

import argparse
import json
import os
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

Command = list[str | pathlib.Path]


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def median_seconds(commands: list[Command], rounds: int = 5) -> list[float]:
    """The commands take turns, after one round that warms their caches."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds + 1):
        for command, taken in zip(commands, times, strict=True):
            start = time.perf_counter()
            output_of(command)
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def verdict(line: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'}  {line}", flush=True)
    return met


def is_same(ours: object, printed: str) -> bool:
    if ours is None:
        return printed.startswith("<")
    if isinstance(ours, bool):
        return printed == ("CL_TRUE" if ours else "CL_FALSE")
    if isinstance(ours, int):
        return printed in (str(ours), hex(ours))
    return printed == (" ".join(map(str, ours)) if isinstance(ours, list) else ours)


def properties(programs: pathlib.Path) -> bool:
    devices = json.loads(output_of([programs / "clscope-cli", "devices", "--json", "--identifiers"]))[
        "devices"
    ]
    ours = {}
    compared = wrong = 0
    for name, printed in re.findall(r"\] +(CL_DEVICE_\w+) +(.*)", output_of(["clinfo", "--raw"])):
        if name == "CL_DEVICE_NAME":
            device = next(device for device in devices if device["name"] == printed.strip())
            devices.remove(device)
            ours = device["properties"]
        if name == "CL_DEVICE_LUID_KHR" and not ours.get("CL_DEVICE_LUID_VALID_KHR"):
            continue  # the driver then gives uninitialised bytes
        compared += 1
        if name not in ours or not is_same(ours[name], printed.strip()):
            wrong += 1
            print(f"        {name}: clinfo {printed!r}, clscope {ours.get(name, 'missing')!r}")
    return verdict(f"properties: {wrong} of clinfo's {compared} values differ", compared > 0 and wrong == 0)


def listing(programs: pathlib.Path) -> bool:
    ours, theirs = median_seconds([[programs / "clscope-cli", "devices"], ["clinfo"]])
    line = f"listing: {ours:.3f} s, clinfo {theirs:.3f} s, ratio {ours / theirs:.2f} (at most 1.5)"
    return verdict(line, ours <= 1.5 * theirs)


def window(programs: pathlib.Path) -> bool:
    """Times the window up to a saved picture of the filled table and its exit, so it is an upper bound."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=folder)
        shown: Command = [programs / "clscope", "--page", "devices", "--screenshot", f"{folder}/window.png"]
        ours, listed = median_seconds([shown, [programs / "clscope-cli", "devices"]])
    return verdict(
        f"window: {ours:.3f} s, {ours - listed:.3f} s after the listing (at most 0.5)", ours <= listed + 0.5
    )


def clpeak_best(device_name: str, test: str) -> float:
    listed = re.findall(r"^(\d+)\.(\d+): (.*)$", output_of(["clinfo", "--raw", "--list"]), re.MULTILINE)
    platform, device, _ = next(entry for entry in listed if entry[2].strip() == device_name)
    printed = output_of(["clpeak", "-p", platform, "-d", device, test])
    return max(map(float, re.findall(r"float\d* +: ([\d.]+)", printed)))


def peaks(programs: pathlib.Path) -> bool:
    start = time.perf_counter()
    device = json.loads(output_of([programs / "clscope-cli", "bench", "device", "--json"]))["devices"][0]
    seconds = time.perf_counter() - start
    met = verdict(f"default set on {device['name']}: {seconds:.1f} s (under 20)", seconds < 20)
    for name, test in (("bandwidth", "--global-bandwidth"), ("fp32", "--compute-sp")):
        # The last bandwidth is that of the largest buffer, which no cache holds.
        figure = [figure for figure in device["measurements"] if figure["name"] == name][-1]
        ours, theirs = figure["median"], clpeak_best(device["name"], test)
        line = f"{name}: {ours:.1f} {figure['unit']}, clpeak {theirs:.1f}, ratio {ours / theirs:.2f} (at least 0.95)"
        met &= verdict(line, ours >= 0.95 * theirs)
    return met


def main() -> int:
    cases: dict[str, Callable[[pathlib.Path], bool]] = {
        case.__name__: case for case in (properties, listing, window, peaks)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=pathlib.Path, default=pathlib.Path(__file__).parents[2] / "build/bin")
    parser.add_argument("cases", nargs="*", default=list(cases))
    arguments = parser.parse_args()
    results = [cases[name](arguments.bin) for name in arguments.cases]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
