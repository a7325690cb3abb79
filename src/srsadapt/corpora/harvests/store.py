"""Replies kept on disk, so that a harvest which is killed fetches nothing twice."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from srsadapt import files, net
from srsadapt.errors import SourceError


def decode_json(data: bytes) -> Any:
    return json.loads(data, strict=False)  # NCBI leaves raw line ends inside strings


def address_of(service: str, default: str) -> str:
    return net.service_url(os.environ.get(f"SRSADAPT_{service}_URL") or default)


class Harvest:
    def __init__(self, service: str, folder: Path, per_second: float, contact: str = "") -> None:
        self._service, self._folder = service, folder
        self._client = net.Client(per_second=per_second, seconds=120, contact=contact)

    def fetch(
        self,
        url: str,
        parameters: dict[str, Any],
        check: Callable[[bytes], object],
        suffix: str = "json",
        post: dict[str, str] | None = None,
    ) -> Path:
        """The file that holds the reply. `check` raises on a bad one, which is tried again and never stored.

        With `post`, the call is a POST with these further fields, such as a key, which do not name the file.
        """
        path = self._folder / f"{files.digest(url, sorted(parameters.items()), length=24)}.{suffix}.gz"

        def ask(_: None) -> bytes:
            options = {"params": parameters} if post is None else {"data": parameters | post}
            with self._client.open("GET" if post is None else "POST", url, **options) as reply:
                data, pause = reply.content, reply.headers.get("Retry-After", "")
            try:
                with net.expecting_shape(self._service):
                    check(data)
            except SourceError as error:
                net.heed_retry_after(pause)
                raise net.BadReply(str(error)) from None
            return data

        if not path.exists():
            try:
                data = net.with_retries(ask, net.BadReply)(None)
            except SourceError as error:
                kept = f" What was fetched is in {self._folder}; run the same command to go on." * self._folder.exists()
                raise SourceError(f"The harvest from {self._service} stopped: {error}.{kept}") from None
            with files.create_bytes(path, sweep=False) as file:
                file.write(data)
        return path

    def json(
        self, url: str, parameters: dict[str, Any], pick: Callable[[Any], Any], post: dict[str, str] | None = None
    ) -> tuple[Any, Path]:
        """What `pick` takes from the reply, and the reply's file."""
        path = self.fetch(url, parameters, lambda data: pick(decode_json(data)), post=post)
        with files.open_bytes(path) as file:
            return pick(decode_json(file.read())), path
