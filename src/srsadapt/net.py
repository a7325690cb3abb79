"""HTTP for every outside service: timeouts, back-off, rate limits, offline mode, and no key in any message."""

import ipaddress
import logging
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar
from urllib.parse import quote, urlsplit

import requests
from pyrate_limiter import Duration, Limiter, Rate
from requests.adapters import HTTPAdapter
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from srsadapt.errors import InputError, SourceError
from srsadapt.version import __version__

P = ParamSpec("P")
R = TypeVar("R")

CONNECT_SECONDS = 3.0
RETRIES = 3
BACKOFF_SECONDS = 1.0
_LONGEST_RETRY_AFTER = 120
_PASSING_STATUSES = (429, 500, 502, 503, 504, 529)  # the last is DeepL's "too many requests"
_ADVICE = {401: "; check the key", 403: "; check the key", 429: "; wait a while", 456: "; the quota is used up"}


class PassingFailure(SourceError):
    """A failure that another try may not meet."""

    def __init__(self, problem: str, retry_after: str = "") -> None:
        super().__init__(problem)
        self.wait_seconds = min(int(retry_after), _LONGEST_RETRY_AFTER) if retry_after.isdecimal() else 0


class BadReply(PassingFailure):
    """A failure that came under HTTP 200."""


class Unreachable(PassingFailure):
    """No reply at all came from a host."""


class Refusal(SourceError):
    """An HTTP status that the same call would get again."""

    def __init__(self, problem: str, status: int = 0) -> None:
        super().__init__(problem)
        self.status = status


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


@dataclass(frozen=True)
class ModelEndpoint:
    """A model behind an OpenAI-compatible API, as users write it: MODEL@URL."""

    model: str
    base: str
    api_version: str = ""  # Azure's addresses carry one

    @classmethod
    def parse(cls, text: str) -> "ModelEndpoint":
        model, at, rest = text.partition("@http")
        if not (model and at):
            raise InputError("Give the model and its address as MODEL@URL, such as qwen3@http://localhost:8080/v1.")
        address, api_version = f"http{rest}", ""
        versioned = re.fullmatch(r"([^?]*)\?api-version=([\w.-]+)", address)
        if versioned:
            address, api_version = versioned.groups()
        base = service_url(address).removesuffix("/chat/completions").removesuffix("/embeddings")
        return cls(model, base if urlsplit(base).path else f"{base}/v1", api_version)

    def url(self, path: str) -> str:
        """The address of a method, such as "embeddings"."""
        query = f"?api-version={self.api_version}" if self.api_version else ""
        return f"{self.base}/{path.strip('/')}{query}"

    def headers(self, key_variable: str) -> dict[str, str]:
        key = key_from_environment(key_variable, required=False)
        # OpenAI's key is often set for other programs, and must not go to whichever server is named here.
        if not key and self.base.startswith("https://api.openai.com/"):
            key = key_from_environment("OPENAI_API_KEY")
        if not key:
            return {}
        return {"api-key": key} if self.api_version else {"Authorization": f"Bearer {key}"}


class Pace:
    """At most so many calls a second, evenly spread, across threads."""

    def __init__(self, per_second: float) -> None:
        self._limiter = Limiter(Rate(1, round(Duration.SECOND.value / per_second)), buffer_ms=1)

    def wait(self) -> None:
        self._limiter.try_acquire()


class _GuardedAdapter(HTTPAdapter):
    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> requests.Response:
        require_reachable(request.url or "")  # here, so that a redirect is checked too
        return super().send(request, *args, **kwargs)


class Client:
    """Calls to one service. Errors name the host and the cause, and never quote a URL, a header or a reply."""

    def __init__(
        self, *, per_second: float | None = None, seconds: float = 15, retry: bool = True, contact: str = ""
    ) -> None:
        self._session = requests.Session()
        self._session.headers["User-Agent"] = _user_agent(contact)
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, _GuardedAdapter())
        self._retry = retry
        self._pace = Pace(per_second) if per_second else None
        self._timeout = (CONNECT_SECONDS, answer_seconds(seconds))

    @contextmanager
    def open(self, method: str, url: str, missing: Collection[int] = (), **options: Any) -> Iterator[requests.Response]:
        """A reply whose status is a success or one of `missing`."""
        require_reachable(url)
        send = with_retries(self._send) if self._retry else self._send
        with send(method, url, missing, options) as reply, _naming_failure(url):
            yield reply

    def json(self, method: str, url: str, missing: Collection[int] = (), **options: Any) -> Any:
        """The decoded reply, or None if its status is one of `missing`."""
        with self.open(method, url, missing, **options) as reply:
            return None if reply.status_code in missing else reply.json()

    def _send(self, method: str, url: str, missing: Collection[int], options: dict[str, Any]) -> requests.Response:
        if self._pace:
            self._pace.wait()
        with _naming_failure(url):
            reply = self._session.request(method, url, timeout=self._timeout, **options)
        if reply.ok or reply.status_code in missing:
            return reply
        reply.close()
        problem = f"{urlsplit(url).hostname} answered HTTP {reply.status_code}{_ADVICE.get(reply.status_code, '')}"
        if reply.status_code in _PASSING_STATUSES:
            raise PassingFailure(problem, reply.headers.get("Retry-After", ""))
        raise Refusal(problem, reply.status_code)


def _user_agent(contact: str) -> str:
    """Wikimedia turns away a client that says neither what it is for nor who runs it."""
    operator = quote(contact or os.environ.get("SRSADAPT_CONTACT", ""), safe="@:/+ ")
    about = operator or "translates medical word-pair benchmarks"
    return f"srsadapt/{__version__} ({about}) python-requests/{requests.__version__}"


@contextmanager
def _naming_failure(url: str) -> Iterator[None]:
    """The library's own errors quote the URL, key and all."""
    host = urlsplit(url).hostname
    try:
        yield
    except requests.JSONDecodeError:
        raise SourceError(f"{host} sent a reply that is cut short or is not JSON") from None
    except requests.RequestException as error:
        what_happened = "timed out" if "timed out" in str(error) else "could not be reached"
        raise Unreachable(f"{host} {what_happened}") from None


def with_retries(call: Callable[P, R], failure: type[SourceError] = PassingFailure) -> Callable[P, R]:
    """The one way of trying again: after a growing pause, or as long a one as the service asks for."""

    def error_of(state: RetryCallState) -> BaseException | None:
        return state.outcome.exception() if state.outcome else None

    def has_tried_enough(state: RetryCallState) -> bool:
        # Silence gets one more try only, so that a machine with no network hears of it within seconds.
        retries = 1 if isinstance(error_of(state), Unreachable) else RETRIES
        return state.attempt_number > retries

    def pause(state: RetryCallState) -> float:
        error = error_of(state)
        asked = error.wait_seconds if isinstance(error, PassingFailure) else 0
        return max(asked, wait_exponential(BACKOFF_SECONDS)(state))

    return Retrying(retry=retry_if_exception_type(failure), wait=pause, stop=has_tried_enough, reraise=True).wraps(call)


@contextmanager
def expecting_shape(service: str) -> Iterator[None]:
    """Treat a reply that lacks the documented fields as a failure of the service, never as an empty answer."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise SourceError(f"{service} sent a reply of an unexpected shape") from None
