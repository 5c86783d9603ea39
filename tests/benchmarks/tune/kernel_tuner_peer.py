"""Tunes product.cl with Kernel Tuner, at its default settings, checking each configuration's output.

Usage: kernel_tuner_peer.py DEVICE_NAME SIDE SPACE_AS_JSON. Prints the winner and the seconds, without imports.
"""

import json
import sys
import time
from pathlib import Path

import kernel_tuner
import numpy
import pyopencl


def main() -> None:
    name, n, space = sys.argv[1], int(sys.argv[2]), json.loads(sys.argv[3])
    platform, device = next(
        (platform, device)
        for platform, each in enumerate(pyopencl.get_platforms())
        for device, found in enumerate(each.get_devices())
        if found.name.strip() == name
    )
    a, b = numpy.random.default_rng(1).random((2, n, n), dtype=numpy.float32)
    product = a @ b
    start = time.perf_counter()
    results, _ = kernel_tuner.tune_kernel(
        "product",
        Path(__file__).with_name("product.cl").read_text(),
        (n, n),
        [a, b, numpy.zeros_like(a), numpy.int32(n)],
        space,
        block_size_names=["LX", "LY"],
        grid_div_x=["LX", "WX"],
        grid_div_y=["LY", "WY"],
        answer=[None, None, product, None],
        atol=1e-2,
        lang="OpenCL",
        platform=platform,
        device=device,
        quiet=True,
    )
    seconds = time.perf_counter() - start
    timed = [result for result in results if isinstance(result.get("time"), float)]
    best = min(timed, key=lambda result: result["time"])
    print(
        json.dumps({"seconds": seconds, "timed": len(timed), "best": {key: int(best[key]) for key in space}})
    )


if __name__ == "__main__":
    main()
