"""What recording costs, beside the same program without it. The programs use the first platform's first device.

Usage: ./dev bench capture [calls] [launches] [ffmpeg] [cache] [large]
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

BUILD = Path(os.environ.get("CLSCOPE_BUILD") or Path(__file__).resolve().parents[2] / "build")
CLI = BUILD / "bin/clscope-cli"
LOOPS = BUILD / "tests/bin/capture_benchmark"
TURNS = 7
FILTERS = "format=yuv420p,hwupload,unsharp_opencl,avgblur_opencl,hwdownload,format=yuv420p"
FFMPEG = f"ffmpeg -v error -init_hw_device opencl=o:0.0 -filter_hw_device o -f lavfi -i testsrc=s=1280x720:d=12 -vf {FILTERS} -f md5 -"

Command = list[object]


def output_of(command: Command) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout


def seconds_of(command: Command) -> float:
    started = time.perf_counter()
    output_of(command)
    return time.perf_counter() - started


def loop_ns(command: Command) -> float:
    return float(output_of(command).splitlines()[1])


def recorded(file: Path, command: Command, *flags: str) -> Command:
    return [CLI, "capture", "--output", file, *flags, "--", *command]


def medians(measure: Callable[[Command], float], commands: list[Command], turns: int = TURNS) -> list[float]:
    """The commands take turns, so that a change of the machine's speed meets them all."""
    rounds = [[measure(command) for command in commands] for _ in range(turns)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def bytes_for_each_call(file: Path) -> float:
    return float(
        file.stat().st_size / json.loads(output_of([CLI, "inspect", file, "--json"]))["counts"]["calls"]
    )


def calls(file: Path) -> None:
    for kind in ("queries", "arguments"):
        loop: Command = [LOOPS, kind, 1_000_000]
        plain, captured = medians(loop_ns, [loop, recorded(file, loop)])
        print(
            f"a cheap call ({kind}): {plain:.0f} ns, recorded {captured:.0f} ns: {captured - plain:.0f} ns more"
        )
        print(f"  the file: {bytes_for_each_call(file):.1f} bytes a call")


def launches(file: Path) -> None:
    loop: Command = [LOOPS, "launches", 50_000]
    plain, untimed, timed = medians(
        loop_ns, [loop, recorded(file, loop, "--no-device-times"), recorded(file, loop)]
    )
    print(
        f"an empty launch: {plain / 1000:.2f} µs; recorded and timed {timed / plain:.2f}x; with --no-device-times {untimed / plain:.2f}x"
    )
    print(f"  the file: {bytes_for_each_call(file):.1f} bytes a call")


def ffmpeg(file: Path) -> None:
    if not shutil.which("ffmpeg"):
        print("ffmpeg is not installed")
        return
    command: Command = [*FFMPEG.split()]
    outputs = set()

    def run(each: Command) -> float:
        started = time.perf_counter()
        outputs.add(output_of(each))
        return time.perf_counter() - started

    plain, captured = medians(run, [command, recorded(file, command)], 3)
    print(
        f"ffmpeg, 300 frames of 720p, start to exit: {plain:.2f} s; recorded {captured / plain:.3f}x; same output: {len(outputs) == 1}"
    )


def cache(file: Path) -> None:
    """A build as the program times it, with the drivers' own caches off."""
    os.environ.update(
        POCL_KERNEL_CACHE="0",
        CUDA_CACHE_DISABLE="1",
        NEO_CACHE_PERSISTENT="0",
        CLSCOPE_CACHE_DIR=str(file.parent / "cache"),
    )
    build: Command = [LOOPS, "builds", 1]

    def build_ns(command: Command) -> float:
        time_ns = loop_ns(command)
        output_of(
            [CLI, "cache", "clear" if command is hit else "list"]
        )  # the list waits for what is being stored
        return time_ns

    miss, hit = recorded(file, build, "--cache"), recorded(file, build, "--cache")
    plain, missed, served = medians(build_ns, [build, miss, hit], 5)
    print(
        f"a build: {plain / 1e6:.0f} ms; with --cache a miss takes {missed / plain:.2f}x that, and a hit is {plain / served:.0f}x as fast"
    )


def large(file: Path) -> None:
    for kind, count in (("arguments", 10_000_000), ("launches", 3_000_000)):
        small, big = (
            int(output_of(recorded(file, [LOOPS, kind, size])).splitlines()[2])
            for size in (count // 10, count)
        )
        [opening] = medians(seconds_of, [[CLI, "inspect", file]], 3)
        print(
            f"{count:,} calls ({kind}): inspect takes {opening:.2f} s; the program's memory is {big // 1024} MiB, and {small // 1024} MiB for a tenth"
        )
        timeline = BUILD / "tests/bin/timeline_frames"
        if timeline.exists():
            print("  " + output_of([timeline, file]).strip())


def main(names: list[str]) -> None:
    print("On", output_of([LOOPS, "queries", 1]).splitlines()[0])
    with tempfile.TemporaryDirectory() as folder:
        for case in (calls, launches, ffmpeg, cache, large):
            if not names or case.__name__ in names:
                case(Path(folder) / "bench.clcapture")


if __name__ == "__main__":
    main(sys.argv[1:])
