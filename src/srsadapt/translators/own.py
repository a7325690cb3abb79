"""A translator that a Python user brings: an object with `translate(requests)`, or a function of one term."""

from collections.abc import Callable, Iterator, Sequence

from srsadapt.errors import InputError
from srsadapt.text import clean
from srsadapt.translators.model import Request, Translator

OwnTranslator = Translator | Callable[[str], str | None]


class _Checked:
    """Holds a user's translator to what the built-in ones promise: clean text for a request that was made."""

    def __init__(self, own: OwnTranslator) -> None:
        self._own = own

    def translate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, str]]:
        asked = set(requests)
        for answer in self._answers(requests):
            match answer:
                case (Request() as request, str() as text) if request in asked:
                    yield request, clean(text)
                case (Request(), None):
                    continue
                case _:
                    raise InputError(
                        "A translator is a function from a term to its translation, or an object whose "
                        f"translate(requests) yields each request with its translation. This one gave {answer!r:.80}."
                    )

    def _answers(self, requests: Sequence[Request]) -> Iterator[object]:
        if hasattr(self._own, "translate"):
            yield from self._own.translate(requests)
        else:
            for request in requests:
                yield request, self._own(request.text)


def own_translator(own: OwnTranslator) -> Translator:
    if not (hasattr(own, "translate") or callable(own)):
        raise InputError(f"{own!r:.80} is no translator. Give a name, a function, or an object with translate().")
    return _Checked(own)
