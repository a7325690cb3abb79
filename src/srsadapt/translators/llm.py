"""A language model behind any OpenAI-compatible endpoint. It is told the concept, to read terms medically."""

import re
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from typing import Any

from srsadapt import net
from srsadapt.errors import SourceError
from srsadapt.languages import Language
from srsadapt.parallel import ask_each
from srsadapt.translators.model import Request, checked, without_full_stop

_INSTRUCTIONS = (
    "You translate medical terms from English into {language}. Each term comes from a patient's record, so take its "
    "clinical sense, never the everyday one. Reply with the {language} term that a clinician would "
    "write, and nothing else."
)
_DEFINITION_CHARS = 500
_USUAL_SETTINGS = {"temperature": 0, "max_tokens": 4_000}  # room to reason first, and an end to rambling
_THOUGHTS = re.compile(r"(?s)^.*</think>|<think>.*")  # some servers leave out the opening tag
_LABEL = re.compile(r"(?i)^.*\b(?:term|translation|answer)(?: is)?[*_ ]*:")
_MARKUP = ' "“”«»„*`'
_TALK = re.compile(r"(?i)\b(?:the user|let me|let's|i need|i think|i cannot|i can't|i'm|translates?|translation)\b")
_EXTRA_WORDS = 6  # a wording with more than these, beyond twice the English term's, is a sentence about it


class Llm:
    def __init__(self, model_at_url: str, lang: Language) -> None:
        self._endpoint = net.ModelEndpoint.parse(model_at_url)
        self._language = lang.name
        self._client = net.Client(seconds=120)
        self._settings = _USUAL_SETTINGS

    def translate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, str]]:
        return ask_each(self._ask, requests, workers=4)

    def _ask(self, request: Request) -> str:
        facts = {"Type": request.type, "Definition": request.definition[:_DEFINITION_CHARS], "Term": request.text}
        question = "".join(f"{label}: {fact}\n" for label, fact in facts.items() if fact) + f"{self._language} term:"
        messages = [
            {"role": "system", "content": _INSTRUCTIONS.format(language=self._language)},
            {"role": "user", "content": question},
        ]
        with net.expecting_shape("The endpoint"):
            choice = self._complete(messages)["choices"][0]
            if choice.get("finish_reason") in ("length", "content_filter"):
                raise SourceError(f"the model was cut off before its answer ({choice['finish_reason']})")
            return _wording_in(choice["message"]["content"] or "", request)

    def _complete(self, messages: list[dict[str, str]]) -> Any:
        """OpenAI's reasoning models refuse both of the usual settings, and are then asked with none."""
        settings = self._settings
        try:
            return self._post(messages, settings)
        except net.Refusal as refusal:
            if refusal.status != HTTPStatus.BAD_REQUEST or not settings:
                raise
        reply = self._post(messages, {})
        self._settings = {}
        return reply

    def _post(self, messages: list[dict[str, str]], settings: dict[str, int]) -> Any:
        body = {"model": self._endpoint.model, "messages": messages, **settings}
        headers = self._endpoint.headers("SRSADAPT_LLM_KEY")
        return self._client.json("POST", self._endpoint.url("chat/completions"), json=body, headers=headers)


def _wording_in(reply: str, request: Request) -> str:
    """The first line that is not empty once its label and markup are off. Anything but a wording is not stored."""
    lines = (_LABEL.sub("", line).strip(_MARKUP) for line in _THOUGHTS.sub("", reply).splitlines())
    first = next(filter(None, lines), "")
    wording = without_full_stop(request, checked(request, first)).strip(_MARKUP)
    if not wording:
        raise SourceError("the model gave no answer")
    is_too_long = len(wording.split()) > 2 * len(request.text.split()) + _EXTRA_WORDS
    if is_too_long or (_TALK.search(wording) and not _TALK.search(request.text)):
        raise SourceError("the model talked about the term, and did not just translate it")
    return wording
