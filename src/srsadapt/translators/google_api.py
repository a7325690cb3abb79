"""Google's official Cloud Translation API, in its basic edition (v2), by key."""

import os
from collections.abc import Iterator, Sequence

from srsadapt import net
from srsadapt.languages import Language, profile_of
from srsadapt.parallel import ask_each, batches
from srsadapt.translators.model import Request, checked, in_script_of

_TEXTS_PER_CALL = 100  # Google's limit is 128


class GoogleApi:
    def __init__(self, _argument: str, lang: Language) -> None:
        self._lang = lang
        self._target = profile_of(lang).services.google or lang.code
        host = net.service_url(os.environ.get("SRSADAPT_GOOGLE_API_URL") or "https://translation.googleapis.com")
        self._url = f"{host}/language/translate/v2"
        self._client = net.Client(seconds=30)

    def translate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, str]]:
        for _, answers in ask_each(self._ask, batches(requests, _TEXTS_PER_CALL), workers=2):
            yield from answers

    def _ask(self, batch: list[Request]) -> list[tuple[Request, str]]:
        headers = {"X-Goog-Api-Key": net.key_from_environment("GOOGLE_API_KEY")}
        # Without the format, the terms would be taken for HTML, and the answers escaped.
        body = {"q": [request.text for request in batch], "source": "en", "target": self._target, "format": "text"}
        reply = self._client.json("POST", self._url, json=body, headers=headers)
        with net.expecting_shape("Google's API"):
            texts = [answer["translatedText"] for answer in reply["data"]["translations"]]
            return [
                (request, in_script_of(self._lang, checked(request, text)))
                for request, text in zip(batch, texts, strict=True)
            ]
