"""Holds Tune against Kernel Tuner and against trying everything, and Profile's counts against paper.

Usage: tune_benchmark.py [--bin FOLDER] [--device TEXT] [race] [search] [counts]
"""

import argparse
import ctypes
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parents[1] / "resources/samples"
SET_CHILD_SUBREAPER = 36

Space = dict[str, list[int]]
RACE: Space = {"LX": [8, 16, 32], "LY": [8], "WX": [1, 2, 4], "WY": [1, 2, 4], "DEPTH": [8, 16]}
LARGE: Space = {
    "LX": [4, 8, 16, 32, 64],
    "LY": [2, 4, 8, 16, 32],
    "WX": [1, 2, 4, 8],
    "WY": [1, 2, 4, 8],
    "DEPTH": [4, 8, 16, 32],
}
LARGE_REQUIREMENTS = ["LX*LY >= 32 && LX*LY <= 512", "(LX*WX + LY*WY) * DEPTH * 4 <= 40000"]


@dataclass
class Bench:
    cli: Path
    device: dict[str, Any]
    seeds: int
    keep: Path | None

    def side(self, space: Space) -> int:
        return (512 if self.device["type"] == "gpu" else 256) * (2 if space is LARGE else 1)

    def document(self, *arguments: object) -> Any:
        command = [str(word) for word in (self.cli, *arguments, "--device", self.device["name"], "--json")]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def tune(self, space: Space, requirements: list[str], *more: object) -> Any:
        flags = [
            "--global",
            "n/WX,n/WY",
            "--arg",
            "a=random:n*n",
            "--arg",
            "b=random:n*n",
            "--arg",
            "c=zeros:n*n",
            "--budget",
            "0",
        ]
        flags += [f"--vary={name}={','.join(map(str, values))}" for name, values in space.items()]
        flags += [f"--require={requirement}" for requirement in requirements]
        return self.document(
            "tune", HERE / "tune/product.cl", "--arg", f"n={self.side(space)}", *flags, *more
        )


@contextmanager
def empty_caches() -> Iterator[None]:
    """Of clscope, PoCL, NVIDIA's driver and pyopencl."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("CLSCOPE_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"):
            os.environ[name] = f"{folder}/{name}"
        try:
            yield
        finally:
            await_stores()
            os.environ.clear()
            os.environ.update(before)


def await_stores() -> float:
    """Waits for the processes that a tuning leaves behind to store its binaries."""
    start = time.perf_counter()
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return time.perf_counter() - start


def verdict(holds: bool) -> str:
    return "met" if holds else "MISSED"


def time_of(result: Any, parameters: dict[str, int]) -> float:
    trial = next(trial for trial in result["trials"] if trial["parameters"] == parameters)
    return float(trial["kernel_ms"] or math.inf)


def race(bench: Bench) -> None:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    peer_command = [
        sys.executable,
        str(HERE / "tune/kernel_tuner_peer.py"),
        bench.device["name"],
        str(bench.side(RACE)),
    ]
    with empty_caches():
        os.environ["POCL_MAX_PTHREAD_COUNT"] = "2"
        peers = [json.loads(subprocess.check_output([*peer_command, json.dumps(RACE)])) for _ in range(2)]
    with empty_caches():
        os.environ["POCL_MAX_PTHREAD_COUNT"] = "2"
        for state, target, peer in zip(("cold", "warm"), (1.5, 5), peers, strict=True):
            start = time.perf_counter()
            ours = bench.tune(RACE, [])
            seconds = time.perf_counter() - start
            storing = await_stores()
            ratio = peer["seconds"] / seconds
            print(
                f"{state}: clscope {seconds:.1f} s for {len(ours['trials'])} configurations, then {storing:.1f} s "
                f"of storing; Kernel Tuner {peer['seconds']:.1f} s for {peer['timed']}; {ratio:.2f}x, "
                f"{verdict(ratio >= target)} ({target}x); checked: {ours['checked']}"
            )
            winners = [ours["best"]["parameters"], peer["best"]]
            either = "||".join(
                "&&".join(f"{key}=={value}" for key, value in each.items()) for each in winners
            )
            duel = bench.tune(RACE, [either])
            own, theirs = (time_of(duel, winner) for winner in winners)
            print(
                f"  winners, timed again: {winners[0]} {own:.3f} ms, theirs {winners[1]} {theirs:.3f} ms; "
                f"{own / theirs:.3f} of their time, {verdict(own <= 1.05 * theirs)} (1.05)"
            )
    os.sched_setaffinity(0, cores)


def search(bench: Bench) -> None:
    reference = ["--options", "-DLX=16 -DLY=16"]
    with empty_caches():
        os.environ["CLSCOPE_OCLGRIND"] = "off"  # Check comes after the search, and takes longer
        whole = bench.tune(LARGE, LARGE_REQUIREMENTS, *reference)
        await_stores()
        if bench.keep:
            bench.keep.write_text(json.dumps(whole))
        best, count = whole["best"]["kernel_ms"], len(whole["trials"])
        near = sum(trial["status"] == "ok" and trial["kernel_ms"] <= 1.05 * best for trial in whole["trials"])
        by_luck = 1 - math.comb(count - near, count // 10) / math.comb(count, count // 10)
        print(
            f"all {count} in {whole['seconds']:.0f} s: the best takes {best:.4f} ms, and {near} are within 5%; "
            f"a random tenth holds one of those {by_luck:.0%} of the time"
        )
        ratios = []
        for seed in range(1, bench.seeds + 1):
            part = bench.tune(LARGE, LARGE_REQUIREMENTS, *reference, "--trials", count // 10, "--seed", seed)
            ratios.append(time_of(whole, part["best"]["parameters"]) / best)
            print(f"  seed {seed}: {ratios[-1]:.3f} of the best time, in {part['seconds']:.1f} s")
    hits = sum(ratio <= 1.05 for ratio in ratios)
    print(
        f"{count // 10} trials come within 5% for {hits} of {len(ratios)} seeds, {verdict(2 * hits > len(ratios))}"
    )


def counts(bench: Bench) -> None:
    n, side, inner = 1_000_000, 256, 1022**2
    product = f"--options -DTILE=16 --global n,n --arg n={side} --arg a=random:n*n --arg b=random:n*n --arg c=zeros:n*n"
    cases = [
        (
            SAMPLES / "saxpy.cl",
            f"--global 1048576 --local 256 --arg a=2 --arg n={n} --arg x=random:n --arg y=random:n",
            (8 * n, 4 * n, 2 * n),
        ),
        (SAMPLES / "matrix_product.cl", product, (8 * side**3 // 16, 4 * side**2, 2 * side**3)),
        (
            HERE / "tune/stencil.cl",
            "--global n,n --local 16,16 --arg n=1024 --arg in=random:n*n --arg out=zeros:n*n",
            (20 * inner, 4 * inner, 5 * inner),
        ),
    ]
    for source, flags, paper in cases:
        start = time.perf_counter()
        profile = bench.document("run", source, *flags.split(), "--profile")["profile"]
        counted = [profile[key] for key in ("bytes_read", "bytes_written", "flops")]
        if None in counted:
            print(f"{source.name}: MISSED; {' '.join(profile['notes'])}")
            continue
        error = max(abs(figure / true - 1) for figure, true in zip(counted, paper, strict=True))
        print(
            f"{source.name}: read, written and flops {counted}, on paper {list(paper)}; off by {error:.2%}, "
            f"{verdict(error <= 0.02)} (2%), in {time.perf_counter() - start:.1f} s\n  {profile['verdict']}"
        )


def main() -> None:
    cases = {"race": race, "search": search, "counts": counts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="by default all; search only on a GPU")
    parser.add_argument("--bin", type=Path, default=HERE.parents[1] / "build/bin")
    parser.add_argument("--device", default="", help="part of a name; by default the first device")
    parser.add_argument("--seeds", type=int, default=9)
    parser.add_argument("--keep", type=Path, help="write the whole space's trials here")
    options = parser.parse_args()
    if unknown := set(options.names) - set(cases):
        parser.error(f"there is no case called {' or '.join(unknown)}")
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    cli = options.bin / "clscope-cli"
    listed = json.loads(subprocess.check_output([cli, "devices", "--json"]))["devices"]
    device = next(each for each in listed if options.device.lower() in each["name"].lower())
    print(device["name"])
    bench = Bench(cli, device, options.seeds, options.keep)
    for name in options.names or [name for name in cases if name != "search" or device["type"] == "gpu"]:
        print(f"\n{name}")
        cases[name](bench)


if __name__ == "__main__":
    main()
