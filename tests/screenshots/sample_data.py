"""Made-up sensor readings as CSV text, the same on every run."""

import random

HEADER = "day,station,celsius,humidity,pulses\n"


def readings(rows: int) -> str:
    numbers = random.Random(1)
    stations = ("harbour", "ridge", "valley", "airfield")
    return "".join(
        f"2024-{numbers.randint(1, 12):02}-{numbers.randint(1, 28):02},{numbers.choice(stations)},"
        f"{numbers.gauss(12, 7):.2f},{numbers.betavariate(5, 2) * 100:.1f},{numbers.randrange(1 << 20)}\n"
        for _ in range(rows)
    )
