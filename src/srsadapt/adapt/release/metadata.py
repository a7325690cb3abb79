"""What Hugging Face, Zenodo and reference managers read: the card's header, `.zenodo.json` and `CITATION.cff`."""

import html
from collections.abc import Mapping
from typing import Any

import yaml

from srsadapt import files
from srsadapt.adapt.release.facts import ReleaseFacts
from srsadapt.adapt.release.layouts import OWN_COLUMNS
from srsadapt.adapt.store.publication import Author
from srsadapt.bibliography import Passage, Reference
from srsadapt.bibliography.licences import spdx_of
from srsadapt.bibliography.reference import ET_AL, WorkKind

_KEYWORDS = ["medical", "word similarity", "semantic relatedness", "embeddings", "benchmark"]
_ANONYMOUS = Author(name="Anonymous")  # both formats demand an author
_ZENODO_DOI = "10.5281/zenodo."
_CFF_TYPES = {WorkKind.ARTICLE: "article", WorkKind.IN_PROCEEDINGS: "conference-paper", WorkKind.OTHER: "generic"}
_CFF_VENUES = {WorkKind.ARTICLE: "journal", WorkKind.IN_PROCEEDINGS: "collection-title", WorkKind.OTHER: "notes"}


def card_header(facts: ReleaseFacts) -> str:
    """Each set with pairs is a configuration. The types are stated, or a term such as "NA" or "007" would be lost."""
    names = [name for name, kept in facts.kept.items() if kept]
    licence = facts.licensing.licence
    lang = facts.state.curation.lang
    header = {
        "pretty_name": facts.title,
        "language": [lang.code],
        "language_bcp47": [lang.tag] if lang.tag != lang.code else [],
        "license": spdx_of(licence).lower() or ("other" if licence else "unknown"),
        "task_categories": ["sentence-similarity"],
        "tags": ["medical", "srsadapt"],
        "configs": [_configuration(name) for name in names],
    }
    return f"---\n{_yaml(_filled(header))}---"


def _configuration(name: str) -> dict[str, Any]:
    return {
        "config_name": name,
        "data_files": [{"split": "test", "path": f"{name}.tsv"}],
        "sep": "\t",
        "keep_default_na": False,
        "na_values": [""],
        "features": _features(),
    }


def _features() -> list[dict[str, str]]:
    return [{"name": name, "dtype": "float64" if name in ("score", "stdev") else "string"} for name in OWN_COLUMNS]


def citation_file(facts: ReleaseFacts, method: Passage) -> str:
    fields = {
        "cff-version": "1.2.0",
        "message": "If you use these pairs, please cite them and the works that they are made from.",
        "type": "dataset",
        "title": facts.title,
        "version": facts.version,
        "authors": [_cff_author(author) for author in facts.publication.authors or [_ANONYMOUS]],
        "date-released": facts.publication.date,
        "doi": facts.doi,
        "license": spdx_of(facts.licensing.licence),
        "abstract": method.plain(),
        "keywords": _KEYWORDS,
        "references": [_cff_reference(work) for work in method.references if work != facts.reference],
    }
    return _yaml(_filled(fields))


def _cff_author(author: Author) -> dict[str, Any]:
    orcid = f"https://orcid.org/{author.orcid}" if author.orcid else ""
    family, _, given = author.name.partition(",")
    if not (given or author.affiliation):
        return _filled({"name": author.name, "orcid": orcid})
    names = {"family-names": family.strip(), "given-names": given.strip()}
    return _filled(names | {"affiliation": author.affiliation, "orcid": orcid})


def _cff_reference(work: Reference) -> dict[str, Any]:
    start, _, end = work.pages.partition("–")
    fields = {
        "type": _CFF_TYPES[work.kind],
        "title": work.title,
        "authors": [_cff_author(Author(name="et al." if name == ET_AL else name)) for name in work.authors],
        "year": work.year,
        _CFF_VENUES[work.kind]: work.venue,
        "volume": work.volume,
        "issue": work.number,
        "start": start,
        "end": end,
        "doi": work.doi,
        "url": work.url,
    }
    return _filled(fields)


def zenodo_file(facts: ReleaseFacts, method: Passage) -> str:
    licence = spdx_of(facts.licensing.licence).lower()
    works = [work for work in method.references if work != facts.reference]
    creators = [
        _filled({"name": author.name, "affiliation": author.affiliation, "orcid": author.orcid})
        for author in facts.publication.authors or [_ANONYMOUS]
    ]
    fields = {
        "upload_type": "dataset",
        "title": facts.title,
        "version": facts.version,
        "creators": creators,
        "description": f"<p>{html.escape(method.plain(), quote=False)}</p>",
        "publication_date": facts.publication.date,
        "doi": "" if facts.doi.startswith(_ZENODO_DOI) else facts.doi,  # this field is for other registries' DOIs
        # Zenodo gives an open record a licence of its own choosing if none is named.
        "access_right": "open" if licence else "closed",
        "license": licence,
        "language": facts.state.curation.lang.alpha3,
        "keywords": _KEYWORDS,
        "references": [work.in_full for work in works],
    }
    return files.to_json(_filled(fields))


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


class _Dumper(yaml.SafeDumper):
    """Quotes any text that starts with a digit. YAML 1.2 would take a version such as 12e45678 for a number."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="'" if text[:1].isdigit() else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def _yaml(fields: Mapping[str, Any]) -> str:
    return yaml.dump(dict(fields), Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=120)
