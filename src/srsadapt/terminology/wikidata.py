"""Wikidata's names for a CUI, through its SPARQL service."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus

from srsadapt import files, net
from srsadapt.errors import SourceError
from srsadapt.languages import Language, language, profile_of
from srsadapt.parallel import batches
from srsadapt.term_types import TermType
from srsadapt.terminology.model import Concept, Doubt, Lexicon, Name, Query, regional_names
from srsadapt.text import clean, match_key

_CUIS_PER_QUERY = 200
_CACHE_SECONDS = 7 * 24 * 3600
_WANTS_CONTACT = "Wikidata answered HTTP 403. It wants to know who is calling: put your e-mail in SRSADAPT_CONTACT"
# Only checked CUIs and language codes go into the query, never a term.
_QUERY = """
SELECT ?cui ?item ?role ?name WHERE {{
  VALUES ?cui {{ {cuis} }}
  ?item wdt:P2892 ?cui .
  {{
    VALUES (?property ?role) {{ (rdfs:label "label") (skos:altLabel "alias") (schema:description "definition") }}
    ?item ?property ?name .
    FILTER(LANG(?name) IN ("en", "mul") || LANGMATCHES(LANG(?name), "{code}"))
  }}
  UNION {{ ?item wdt:P715 ?name . BIND("drug" AS ?role) }}
  UNION {{ ?item wdt:P699 ?name . BIND("disease" AS ?role) }}
  UNION {{ ?item wdt:P8656 ?name . BIND("symptom" AS ?role) }}
}}"""


class Wikidata:
    label = "wikidata"

    def __init__(self, lang: Language) -> None:
        self.lexicon = Lexicon()
        code = profile_of(lang).services.wikidata
        self._lang = language(code) if code else lang
        self._url = net.service_url(os.environ.get("SRSADAPT_WIKIDATA_URL") or "https://query.wikidata.org/sparql")
        self._client = net.Client(seconds=65)  # the service itself stops a query at 60
        self._known: dict[str, list[Concept]] = {"": []}

    def look_up(self, queries: Sequence[Query]) -> Iterator[tuple[Query, list[Concept]]]:
        by_cui = defaultdict(list)
        for query in queries:
            by_cui[query.cui].append(query)
        for cuis in batches(sorted(by_cui), _CUIS_PER_QUERY):  # one at a time, as the service asks
            new = [cui for cui in cuis if cui not in self._known]
            if new:
                self._fetch(new)
            yield from ((query, self._known[cui]) for cui in cuis for query in by_cui[cui])

    def _fetch(self, cuis: list[str]) -> None:
        query = _QUERY.format(cuis=" ".join(f'"{cui}"' for cui in cuis), code=self._lang.code)

        def ask() -> list[list[str]]:
            try:
                reply = self._client.json("POST", self._url, data={"query": query, "format": "json"})
            except net.Refusal as refusal:
                if refusal.status != HTTPStatus.FORBIDDEN:
                    raise
                raise SourceError(_WANTS_CONTACT) from None
            with net.expecting_shape("Wikidata"):
                return [
                    [*(row[key]["value"] for key in ("cui", "item", "role", "name")), row["name"].get("xml:lang", "")]
                    for row in reply["results"]["bindings"]
                    if "name" in row
                ]

        items = defaultdict(list)
        for cui, item, role, name, tag in files.cached("wikidata", (self._url, query), ask, _CACHE_SECONDS):
            items[cui, item].append((role, clean(name), tag))
        self._known.update({cui: [] for cui in cuis})
        for (cui, _), facts in sorted(items.items()):
            self._known.setdefault(cui, []).append(self._concept(cui, facts))

    def _concept(self, cui: str, facts: list[tuple[str, str, str]]) -> Concept:
        concept = Concept("Wikidata", [cui])
        facts.sort(key=lambda fact: (fact[0] != "label", fact))
        english_aliases = {match_key(name) for role, name, tag in facts if role == "alias" and tag in ("en", "mul")}
        tagged = []
        for role, name, tag in facts:
            if role in (TermType.DRUG, TermType.DISEASE, TermType.SYMPTOM):
                concept.kind = concept.kind or TermType(role)
            elif role == "definition":
                concept.definition = name if tag == "en" else concept.definition
            elif tag == "en":
                concept.english.append(name)
            elif tag == "mul":
                concept.names.append(Name(name, Doubt.UNTAGGED))
            else:
                # An alias that reads the same in English is often a brand.
                shared = role == "alias" and match_key(name) in english_aliases
                tagged.append((tag, Name(name, Doubt.ENGLISH_TOO if shared else Doubt.NONE)))
        concept.names += regional_names(tagged, self._lang)
        return concept
