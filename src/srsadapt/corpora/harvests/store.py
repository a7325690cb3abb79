"""Replies kept on disk, so that a harvest which is killed fetches nothing twice."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from srsadapt import files, net
from srsadapt.errors import SourceError

T = TypeVar("T")
Parameters = dict[str, Any]
_ANSWER_SECONDS = 120


def address_of(service: str, default: str) -> str:
    """A service's address, which the environment may change."""
    return net.service_url(os.environ.get(f"SRSADAPT_{service}_URL") or default)


def contact_of(given: str) -> str:
    """Who runs a harvest. Empty if the user has not said."""
    return given or os.environ.get("SRSADAPT_CONTACT", "")


class ReplyStore:
    """Calls to one service, each of which is made only if its reply is not in the folder yet."""

    def __init__(self, service: str, folder: Path, per_second: float, contact: str) -> None:
        self._service = service
        self._folder = folder
        # The client does not try again itself: here one loop does, for a failed call and a bad reply alike.
        self._client = net.Client(per_second=per_second, seconds=_ANSWER_SECONDS, retry=False, contact=contact)

    def fetch(
        self,
        url: str,
        parameters: Parameters,
        check: Callable[[bytes], object],
        suffix: str = "json",
        post: dict[str, str] | None = None,
    ) -> Path:
        """The file that holds a call's reply.

        Args:
            url: What to call.
            parameters: What to ask. With the address, they name the file.
            check: Raises on a bad reply, which is asked for again and never stored.
            suffix: The kind of file that the reply is.
            post: Makes the call a POST with these further fields, such as a key, which do not name the file.
        """
        path = self._folder / f"{files.digest(url, sorted(parameters.items()), length=24)}.{suffix}.gz"
        if path.exists():
            return path
        try:
            data = net.with_retries(self._ask)(url, parameters, check, post)
        except SourceError as error:
            message = f"The harvest from {self._service} stopped: {error}."
            if self._folder.exists():
                message += f" What was fetched is in {self._folder}; run the same command to go on."
            raise SourceError(message) from None
        with files.create_bytes(path, sweep=False) as file:
            file.write(data)
        return path

    def json(
        self, url: str, parameters: Parameters, pick: Callable[[Any], T], post: dict[str, str] | None = None
    ) -> tuple[T, Path]:
        """What `pick` takes from a reply in JSON, and the reply's file. A reply that `pick` fails on is a bad one."""
        path = self.fetch(url, parameters, lambda data: pick(_decoded(data)), post=post)
        with files.open_bytes(path) as file:
            return pick(_decoded(file.read())), path

    def _ask(
        self, url: str, parameters: Parameters, check: Callable[[bytes], object], post: dict[str, str] | None
    ) -> bytes:
        if post is None:
            call = self._client.open("GET", url, params=parameters)
        else:
            call = self._client.open("POST", url, data=parameters | post)
        with call as reply:
            data = reply.content
        try:
            with net.expecting_shape(self._service):
                check(data)
        except SourceError as error:
            raise net.BadReply(str(error), reply.headers.get("Retry-After", "")) from None
        return data


def _decoded(data: bytes) -> Any:
    return json.loads(data, strict=False)  # NCBI leaves raw line ends inside strings
