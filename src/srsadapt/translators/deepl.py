"""DeepL's API, version 2."""

import os
from collections.abc import Iterator, Sequence

from srsadapt import net
from srsadapt.languages import Language, profile_of
from srsadapt.parallel import ask_each, batches
from srsadapt.translators.model import Request, checked

_TEXTS_PER_CALL = 50  # DeepL's limit
_CONTEXT = "Terms from a patient's medical record: diseases, signs, symptoms and drugs."


class DeepL:
    def __init__(self, _argument: str, lang: Language) -> None:
        self._target = profile_of(lang).services.deepl or lang.code.upper()
        self._client = net.Client(seconds=30)

    def translate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, str]]:
        for _, answers in ask_each(self._ask, batches(requests, _TEXTS_PER_CALL), workers=2):
            yield from answers

    def _ask(self, batch: list[Request]) -> list[tuple[Request, str]]:
        key = net.key_from_environment("DEEPL_API_KEY")
        host = "api-free.deepl.com" if key.endswith(":fx") else "api.deepl.com"
        url = net.service_url(os.environ.get("SRSADAPT_DEEPL_URL") or f"https://{host}")
        body = {"text": [r.text for r in batch], "source_lang": "EN", "target_lang": self._target, "context": _CONTEXT}
        reply = self._client.json(
            "POST", f"{url}/v2/translate", json=body, headers={"Authorization": f"DeepL-Auth-Key {key}"}
        )
        with net.expecting_shape("DeepL"):
            return [(r, checked(r, answer["text"])) for r, answer in zip(batch, reply["translations"], strict=True)]
