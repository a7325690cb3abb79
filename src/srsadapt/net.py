"""HTTP for every outside service: timeouts, back-off, rate limits, offline mode, and no key in any message."""

import ipaddress
import logging
import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import requests
from pyrate_limiter import Duration, Limiter, Rate
from requests.adapters import HTTPAdapter
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential
from urllib3.util import Retry

from srsadapt.errors import InputError, SourceError
from srsadapt.version import __version__

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 3.0
RETRIES = 3
BACKOFF_SECONDS = 1.0
_LONGEST_RETRY_AFTER = 120
_ADVICE = {401: "; check the key", 403: "; check the key", 429: "; wait a while", 456: "; the quota is used up"}


def _without_queries(record: logging.LogRecord) -> bool:
    # urllib3 logs whole URLs, and the UTS key travels in the query.
    before, key, _ = record.getMessage().partition("apiKey=")
    if key:
        record.msg, record.args, record.exc_info = f"{before}apiKey=(hidden)", (), None
    return True


for _logger in ("connection", "connectionpool", "poolmanager", "util.retry"):
    logging.getLogger(f"urllib3.{_logger}").addFilter(_without_queries)


def offline() -> bool:
    return os.environ.get("SRSADAPT_OFFLINE", "").lower() not in ("", "0", "false", "no")


def answer_seconds(default: float) -> float:
    """How long a service may take over one answer."""
    try:
        return float(os.environ.get("SRSADAPT_TIMEOUT") or default)
    except ValueError:
        raise InputError("SRSADAPT_TIMEOUT must be a number of seconds.") from None


def require_reachable(url: str) -> None:
    """In offline mode, refuse every address but loopback."""
    host = urlsplit(url).hostname or ""
    try:
        loopback = ipaddress.ip_address(host).is_loopback
    except ValueError:
        loopback = host == "localhost"
    if offline() and not loopback:
        raise SourceError(f"{host} was not called, because SRSADAPT_OFFLINE is set")


def service_url(url: str) -> str:
    """Check an address that the user gave. It is stored in the workspace, so it may hold no secret."""
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InputError("A service's address starts with http:// or https://, as in http://localhost:5000.")
    if "@" in parts.netloc or parts.query:
        raise InputError("A service's address may hold no password or query. Keys come from the environment.")
    return url.rstrip("/")


def key_from_environment(variable: str, *, required: bool = True) -> str:
    key = os.environ.get(variable, "").strip()
    if required and not key:
        raise SourceError(f"{variable} is not set")
    if not (key.isascii() and key.isprintable()):
        raise SourceError(f"{variable} holds a character that no key has; copy it again")
    return key


class Pace:
    """At most so many calls a second, evenly spread, across threads."""

    def __init__(self, per_second: float) -> None:
        self._limiter = Limiter(Rate(1, round(Duration.SECOND.value / per_second)), buffer_ms=1)

    def wait(self) -> None:
        self._limiter.try_acquire()


class _PatientRetry(Retry):
    def get_backoff_time(self) -> float:
        return max(self.backoff_factor, super().get_backoff_time())  # urllib3 makes its first retry at once


class _GuardedAdapter(HTTPAdapter):
    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> requests.Response:
        require_reachable(request.url or "")  # here, so that a redirect is checked too
        return super().send(request, *args, **kwargs)


class Client:
    """Calls to one service. Errors name the host and the cause, and never quote a URL, a header or a reply."""

    def __init__(
        self, *, per_second: float | None = None, seconds: float = 15, retry: bool = True, contact: str = ""
    ) -> None:
        policy = _PatientRetry(
            total=RETRIES if retry else 0,
            connect=int(retry),
            read=int(retry),
            backoff_factor=BACKOFF_SECONDS,
            status_forcelist=(429, 500, 502, 503, 504),
            allowed_methods=None,
            raise_on_status=False,
            retry_after_max=_LONGEST_RETRY_AFTER,
        )
        self._session = requests.Session()
        operator = quote(contact or os.environ.get("SRSADAPT_CONTACT", ""), safe="@:/+ ")
        self._session.headers["User-Agent"] = f"srsadapt/{__version__}" + f" ({operator})" * bool(operator)
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, _GuardedAdapter(max_retries=policy))
        self._pace = Pace(per_second) if per_second else None
        self._timeout = (CONNECT_SECONDS, answer_seconds(seconds))

    @contextmanager
    def open(self, method: str, url: str, missing: Collection[int] = (), **options: Any) -> Iterator[requests.Response]:
        """A reply whose status is a success or one of `missing`."""
        require_reachable(url)
        host = urlsplit(url).hostname
        if self._pace:
            self._pace.wait()
        try:
            with self._session.request(method, url, timeout=self._timeout, **options) as reply:
                if not reply.ok and reply.status_code not in missing:
                    raise SourceError(f"{host} answered HTTP {reply.status_code}{_ADVICE.get(reply.status_code, '')}")
                yield reply
                return
        except requests.JSONDecodeError:
            failure = SourceError(f"{host} sent a reply that is cut short or is not JSON")
        except requests.RequestException as error:
            failure = Unreachable(f"{host} {'timed out' if 'timed out' in str(error) else 'could not be reached'}")
        raise failure from None  # the cause quotes the URL, key and all

    def json(self, method: str, url: str, missing: Collection[int] = (), **options: Any) -> Any:
        """The decoded reply, or None if its status is one of `missing`."""
        with self.open(method, url, missing, **options) as reply:
            return None if reply.status_code in missing else reply.json()


def with_retries(call: Callable[[T], R], failure: type[SourceError] = SourceError) -> Callable[[T], R]:
    """For services that fail under HTTP 200, or are called through a library that has no retries."""

    def has_tried_enough(state: RetryCallState) -> bool:
        # Silence gets one more try only, so that a machine with no network hears of it within seconds.
        silent = state.outcome and isinstance(state.outcome.exception(), Unreachable)
        return state.attempt_number > (1 if silent else RETRIES)

    waits = wait_exponential(BACKOFF_SECONDS)
    return Retrying(retry=retry_if_exception_type(failure), wait=waits, stop=has_tried_enough, reraise=True).wraps(call)


def heed_retry_after(header: str) -> None:
    time.sleep(min(int(header), _LONGEST_RETRY_AFTER) if header.isdecimal() else 0)


class BadReply(SourceError):
    """A failure that came under HTTP 200."""


class Unreachable(SourceError):
    """No reply at all came from a host."""


@contextmanager
def expecting_shape(service: str) -> Iterator[None]:
    """Treat a reply that lacks the documented fields as a failure of the service, never as an empty answer."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise SourceError(f"{service} sent a reply of an unexpected shape") from None
