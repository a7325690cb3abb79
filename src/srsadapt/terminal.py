"""Progress and notices, on standard error."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from srsadapt.progress import Advance, log, shown_by

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def show_progress() -> Iterator[None]:
    """Show the progress and the notices of all work inside the block, as the command line does."""
    terminal, level, propagates = Terminal(), log.level, log.propagate
    log.addHandler(terminal)
    log.setLevel("INFO")
    log.propagate = False
    try:
        with shown_by(terminal.task):
            yield
    finally:
        log.removeHandler(terminal)
        log.setLevel(level)
        log.propagate = propagates


class Terminal(logging.Handler):
    """Bars on a terminal. In a log file, a line now and then, and none for work that ends soon."""

    def __init__(self) -> None:
        super().__init__()
        self._changing = threading.Lock()

    def emit(self, record: logging.LogRecord) -> None:
        sys.stderr.write(f"{'Warning: ' * (record.levelno >= logging.WARNING)}{record.getMessage()}\n")

    @contextmanager
    def task(self, label: str, total: float | None, unit: str) -> Iterator[Advance]:
        if not sys.stderr.isatty():
            yield _Lines(label, total, unit).advance
            return
        bars = self._bars
        with self._changing:
            task = bars.add_task(label, total=total or None, unit=unit)
            bars.start()
        try:
            yield lambda amount: bars.advance(task, amount)
        finally:
            with self._changing:
                bars.remove_task(task)
                if not bars.tasks:
                    bars.stop()

    @cached_property
    def _bars(self) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, Progress, ProgressColumn, Task, TextColumn, TimeRemainingColumn
        from rich.text import Text

        class Rate(ProgressColumn):
            def render(self, task: Task) -> Text:
                return Text(_rate(task.speed or 0, task.fields["unit"]))

        columns = (TextColumn("{task.description}", markup=False), BarColumn(), Rate(), TimeRemainingColumn())
        return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)


def _rate(per_second: float, unit: str) -> str:
    return f"{per_second:,.0f} {unit}/s" if unit else ""


class _Lines:
    def __init__(self, label: str, total: float | None, unit: str) -> None:
        self._label, self._total, self._unit = label, total, unit
        self._start = self._last = time.monotonic()
        self._done = 0.0

    def advance(self, amount: float) -> None:
        self._done += amount
        if (now := time.monotonic()) - self._last >= _SECONDS_BETWEEN_LINES and self._done:
            self._last, speed = now, self._done / (now - self._start)
            share = f"{self._done / self._total:.0%}" if self._total else f"{self._done:,.0f}"
            left = f"{max(0, self._total - self._done) / speed:,.0f} s left" if self._total else ""
            sys.stderr.write(f"{self._label}: {', '.join(filter(None, (share, _rate(speed, self._unit), left)))}\n")
