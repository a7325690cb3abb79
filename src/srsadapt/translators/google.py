"""Google Translate's web page, through deep-translator, which has no timeout, retry or pacing of its own."""

import os
from collections.abc import Iterator, Sequence

import requests as http
from deep_translator import GoogleTranslator, exceptions
from deep_translator.constants import GOOGLE_LANGUAGES_TO_CODES

from srsadapt import net
from srsadapt.errors import SourceError
from srsadapt.languages import Language, profile_of
from srsadapt.parallel import ask_each, with_deadline
from srsadapt.translators.model import Request, checked, in_script_of

CALLS_PER_SECOND = 5
_WORKERS = 4


class Google:
    def __init__(self, _argument: str, lang: Language) -> None:
        self._lang = lang
        self._code = profile_of(lang).services.google or lang.code
        self._url = net.service_url(os.environ.get("SRSADAPT_GOOGLE_URL") or "https://translate.google.com/m")
        self._pace = net.Pace(CALLS_PER_SECOND)
        self._seconds = net.answer_seconds(10)

    def translate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, str]]:
        if self._code not in GOOGLE_LANGUAGES_TO_CODES.values():
            raise SourceError(f'Google does not offer the language "{self._code}"')
        net.require_reachable(self._url)
        return ask_each(net.with_retries(self._ask, SourceError), requests, _WORKERS)

    def _ask(self, request: Request) -> str:
        self._pace.wait()
        translator = GoogleTranslator("en", self._code)  # one a call: it keeps the text on itself
        translator._base_url = self._url
        try:
            answer = with_deadline(translator.translate, request.text, self._seconds)
        except TimeoutError as error:
            raise net.Unreachable(f"Google gave {error}") from None
        except http.RequestException:
            raise net.Unreachable("Google could not be reached") from None
        except exceptions.TooManyRequests:
            raise SourceError("Google answered HTTP 429; wait a while") from None
        except (exceptions.RequestError, exceptions.BaseError):
            raise SourceError("Google answered with an error page") from None
        if answer is None:  # it has no letter to translate
            return request.text
        return in_script_of(self._lang, checked(request, answer))
