"""MEDIC, the disease vocabulary of the Comparative Toxicogenomics Database."""

from collections.abc import Iterator, Sequence

from srsadapt import catalog
from srsadapt.progress import log
from srsadapt.tables import Layout, Row, read_table
from srsadapt.term_types import TermType
from srsadapt.terminology.ids import usual_id
from srsadapt.terminology.model import Concept
from srsadapt.terminology.obo import unpacked
from srsadapt.terminology.vocabulary import Vocabulary

MEDIC = Layout(
    "MEDIC file",
    required=("disease_name", "disease_id"),
    optional=("alt_disease_ids", "definition", "parent_ids", "synonyms"),
)


def from_catalog() -> Vocabulary:
    entry = catalog.find("medic", "terminology")
    log.info("%s: %s.", entry.label, entry.licence)

    def read(_lexicon: object) -> Iterator[Concept]:
        path = catalog.fetch(entry)
        return read_medic(entry.label, read_table(path, MEDIC, data=unpacked(path), encoding="utf-8"))

    return Vocabulary(entry.label, read, key=entry)


def read_medic(source: str, rows: Sequence[Row]) -> Iterator[Concept]:
    for row in rows:
        yield Concept(
            source,
            english=[row["disease_name"], *_items(row["synonyms"])],
            kind=TermType.DISEASE,
            definition=row["definition"],
            id=row["disease_id"],
            other_ids=[usual_id(other) for other in _items(row["alt_disease_ids"])],
            parents=_items(row["parent_ids"]),
        )


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split("|") if item.strip()]
