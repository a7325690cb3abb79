"""Tables of the sets that can be named."""

from srsadapt.pairs.listing import Dataset, DatasetList
from srsadapt.report.table import Table, count


def datasets_table(listing: DatasetList) -> Table:
    rows = [(d.name, d.lang, count(d.pairs), _scale(d.scale), d.title, d.licence) for d in listing.datasets]
    return Table("Pair sets", ("Name", "Language", "Pairs", "Scale", "What", "Licence"), rows)


def dataset_table(dataset: Dataset) -> Table:
    rows = [
        ("Language", dataset.lang),
        ("Pairs", str(dataset.pairs)),
        ("Scale", _scale(dataset.scale)),
        ("Licence", dataset.licence),
        ("Citation", dataset.citation),
        ("SHA-256", dataset.sha256),
    ]
    rows += [("Address", address) for address in dataset.addresses]
    return Table(f"{dataset.name}: {dataset.title}", ("Field", "Value"), rows)


def _scale(scale: tuple[float, ...]) -> str:
    return " to ".join(f"{end:g}" for end in scale)
