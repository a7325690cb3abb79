"""Translations that already exist: a file of them, or a translated pair set."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.tables import Layout, read_table
from srsadapt.text import fold
from srsadapt.translators.model import Request

_LAYOUT = Layout("translation file", required=("term", "translation"), optional=("cui",))


class KnownTranslations:
    """Answers from (CUI, English, translation) entries, in which either of the first two may be empty."""

    def __init__(self, entries: Iterable[tuple[str, str, str]], credit: str = "") -> None:
        self.credit = credit
        self._wordings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for cui, english, translation in entries:
            self._wordings[cui, fold(english)][translation] += 1
            if cui and english:
                self._wordings["any", fold(english)][translation] += 1

    @classmethod
    def from_file(cls, path: Path, lang: Language) -> "KnownTranslations":
        rows = read_table(path, _LAYOUT, lang=lang)
        if not rows:
            raise InputError(f"{path} has a header and no translations below it.")
        return cls((row["cui"].upper(), row["term"], row["translation"]) for row in rows if row["translation"])

    def translate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, str]]:
        for request in requests:
            # Another CUI's entry is for a homonym, so it serves only a term that has no CUI to tell by.
            cuis = (request.cui, "") if request.cui else ("", "any")
            keys = [(cui, fold(text)) for cui in cuis for text in (request.original, request.text) if text]
            key = next((key for key in (*keys, (request.cui, "")) if key in self._wordings), None)
            if key:
                yield request, self._wordings[key].most_common(1)[0][0]
