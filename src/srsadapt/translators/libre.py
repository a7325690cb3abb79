"""A LibreTranslate server."""

from collections.abc import Iterator, Sequence

from srsadapt import net
from srsadapt.languages import Language, profile_of
from srsadapt.parallel import ask_each
from srsadapt.translators.model import Request, checked, without_full_stop


class Libre:
    def __init__(self, url: str, lang: Language) -> None:
        self._url = net.service_url(url).removesuffix("/translate") + "/translate"
        self._target = profile_of(lang).services.libre or lang.code
        self._client = net.Client()

    def translate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, str]]:
        return ask_each(self._ask, requests, workers=4)

    def _ask(self, request: Request) -> str:
        body = {"q": request.text, "source": "en", "target": self._target, "format": "text"}
        key = net.key_from_environment("LIBRE_API_KEY", required=False)
        if key:
            body["api_key"] = key
        with net.expecting_shape("LibreTranslate"):
            answer = self._client.json("POST", self._url, json=body)["translatedText"]
        return without_full_stop(request, checked(request, answer))
