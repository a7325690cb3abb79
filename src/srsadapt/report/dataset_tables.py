"""Tables of the sets that can be named."""

from typing import TYPE_CHECKING

from srsadapt.report.table import Table, count

if TYPE_CHECKING:
    from srsadapt.pairs import DatasetList


def datasets_table(listing: "DatasetList") -> Table:
    rows = [(d.name, d.lang, count(d.pairs), _scale(d.scale), d.title, d.licence) for d in listing.datasets]
    return Table("Pair sets", ("Name", "Language", "Pairs", "Scale", "What", "Licence"), rows)


def dataset_tables(listing: "DatasetList") -> list[Table]:
    return [
        Table(
            f"{d.name}: {d.title}",
            ("Field", "Value"),
            [
                *(("Language", d.lang), ("Pairs", str(d.pairs)), ("Scale", _scale(d.scale))),
                *(("Licence", d.licence), ("Citation", d.citation), ("SHA-256", d.sha256)),
                *(("Address", address) for address in d.addresses),
            ],
        )
        for d in listing.datasets
    ]


def _scale(scale: tuple[float, ...]) -> str:
    return " to ".join(f"{end:g}" for end in scale)
