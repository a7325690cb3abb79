"""A language model behind any OpenAI-compatible endpoint. It is told the concept, to read terms medically."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from srsadapt import net
from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.parallel import ask_each
from srsadapt.translators.model import Request, checked, without_full_stop

_INSTRUCTIONS = (
    "You translate medical terms from English into {language}. Each term comes from a patient's record, so take its "
    "clinical sense, never the everyday one. Reply with the {language} term that a clinician would "
    "write, and nothing else."
)
_DEFINITION_CHARS = 500
_MAX_TOKENS = 1_000  # room for a model that reasons first, and an end to one that rambles


class Llm:
    def __init__(self, model_at_url: str, lang: Language) -> None:
        self._model, at, rest = model_at_url.partition("@http")
        if not (self._model and at):
            raise InputError("Write the translator as llm:MODEL@URL, such as llm:qwen3@http://localhost:8080/v1.")
        url = net.service_url("http" + rest).removesuffix("/chat/completions")
        self._url = f"{url}{'' if urlsplit(url).path else '/v1'}/chat/completions"
        self._language = lang.name
        self._client = net.Client(seconds=120)

    def translate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, str]]:
        return ask_each(self._ask, requests, workers=4)

    def _ask(self, request: Request) -> str:
        facts = {"Type": request.type, "Definition": request.definition[:_DEFINITION_CHARS], "Term": request.text}
        question = "".join(f"{label}: {fact}\n" for label, fact in facts.items() if fact) + f"{self._language} term:"
        messages = [
            {"role": "system", "content": _INSTRUCTIONS.format(language=self._language)},
            {"role": "user", "content": question},
        ]
        body = {"model": self._model, "messages": messages, "temperature": 0, "max_tokens": _MAX_TOKENS}
        with net.expecting_shape("The endpoint"):
            reply = self._client.json("POST", self._url, json=body, headers=self._authorization())
            content = reply["choices"][0]["message"]["content"] or ""
            lines = re.sub(r"(?s)<think>.*?(</think>|$)", "", content).strip().splitlines()
        answer = lines[0].removeprefix(f"{self._language} term:") if lines else ""
        return without_full_stop(request, checked(request, answer)).strip(' "“”«»*`')

    def _authorization(self) -> dict[str, str]:
        # OpenAI's key is often set for other programs, and must not go to whichever server is named here.
        key = net.key_from_environment("SRSADAPT_LLM_KEY", required=False)
        if not key and self._url.startswith("https://api.openai.com/"):
            key = net.key_from_environment("OPENAI_API_KEY")
        return {"Authorization": f"Bearer {key}"} if key else {}
