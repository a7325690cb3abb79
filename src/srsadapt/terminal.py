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
    """Show the progress and the notices of all work inside the block, as the command line does.

    Returns:
        A context manager. Bars and notices go to standard error until its block ends.

    Example:
        >>> with srsadapt.show_progress():
        ...     corpus = srsadapt.build_corpus("text", "starter/text-es.txt", "corpus.txt")
    """
    terminal = Terminal()
    level, propagates = log.level, log.propagate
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
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        sys.stderr.write(f"{prefix}{record.getMessage()}\n")

    @contextmanager
    def task(self, label: str, total: float | None, unit: str) -> Iterator[Advance]:
        if not sys.stderr.isatty():
            yield _ProgressLines(label, total, unit).advance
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


class _ProgressLines:
    """One task's progress where there is no terminal to draw on."""

    def __init__(self, label: str, total: float | None, unit: str) -> None:
        self._label = label
        self._total = total
        self._unit = unit
        self._started = time.monotonic()
        self._last_line = self._started
        self._done = 0.0

    def advance(self, amount: float) -> None:
        self._done += amount
        now = time.monotonic()
        if self._done and now - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = now
            sys.stderr.write(f"{self._label}: {self._state(now - self._started)}\n")

    def _state(self, seconds: float) -> str:
        speed = self._done / seconds
        parts = [f"{self._done / self._total:.0%}" if self._total else f"{self._done:,.0f}"]
        if self._unit:
            parts.append(_rate(speed, self._unit))
        if self._total:
            parts.append(f"{max(0, self._total - self._done) / speed:,.0f} s left")
        return ", ".join(parts)
