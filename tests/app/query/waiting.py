"""Waits for what another process does, but not for ever."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def wait_for(attempt: Callable[[], T], what: str) -> T:
    deadline = time.monotonic() + 120
    while not (result := attempt()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.001)
    return result
