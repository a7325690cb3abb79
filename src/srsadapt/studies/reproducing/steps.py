"""Doing a step only if its inputs or its files have changed since it was last done."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.progress import log
from srsadapt.version import __version__


@dataclass(frozen=True)
class Step:
    name: str
    skipped: bool


class Steps:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "steps"
        self.done: list[Step] = []

    def forget(self, name: str) -> None:
        (self._folder / f"{name}.json").unlink()

    def run(self, name: str, inputs: object, outputs: Sequence[Path], work: Callable[[], Any]) -> Any:
        """`work` gives a JSON value, which is kept. Paths among the `inputs` count by their size and time."""
        record = self._folder / f"{name}.json"

        def key() -> str:
            described = json.dumps([inputs, outputs], sort_keys=True, default=lambda path: files.fingerprint(path)[1:])
            return files.digest(__version__, described, length=32)

        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            if (stored := json.loads(record.read_bytes()))["key"] == key():
                log.info("%s: unchanged.", name)
                self.done.append(Step(name, skipped=True))
                return stored["value"]
        if not record.exists():
            if taken := next(filter(Path.exists, outputs), None):
                raise InputError(
                    f"{taken} was not made by this study, and is left as it is. Choose another folder with -o."
                )
            files.write_atomically(record, "{}")  # from here on the outputs are ours, even after a kill
        log.info("%s...", name)
        value = work()
        files.write_atomically(record, files.to_json({"key": key(), "value": value}))
        self.done.append(Step(name, skipped=False))
        return value
