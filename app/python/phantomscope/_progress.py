"""What a long job shows while it runs."""

import sys
import time
from collections.abc import Callable

Progress = Callable[[int, int, float | None], object]

_PATIENCE_S = 1.0
_BAR_WIDTH = 28


class Bar:
    """One line on standard error, which appears once the job has run for `after_s` seconds."""

    def __init__(self, after_s: float) -> None:
        self._due = time.monotonic() + after_s
        self._width = 0

    def __call__(self, done: int, total: int, residual: float | None) -> None:
        if time.monotonic() < self._due:
            return
        count = f"{done}/{total} images" if residual is None else f"iteration {done}/{total}, residual {residual:.3%}"
        line = f"[{'=' * (_BAR_WIDTH * done // max(total, 1)):{_BAR_WIDTH}}] {count}".ljust(self._width)
        self._width = len(line) if done < total else 0
        print(f"\r{line}", end="" if done < total else "\n", file=sys.stderr, flush=True)


def listener(given: Progress | bool | None) -> Progress | None:
    """By default only a terminal or a notebook gets the bar, and only for long work."""
    if given is None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        return Bar(_PATIENCE_S) if is_watched else None
    return given if callable(given) else Bar(0) if given else None
