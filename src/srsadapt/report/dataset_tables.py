"""Tables of the sets that can be named."""

from srsadapt.pairs.listing import Dataset, DatasetList, ListedCorpus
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


def corpora_table(listing: DatasetList) -> Table:
    rows = [(c.name, c.lang, c.use, "yes" if c.addresses else "no", c.title, c.licence) for c in listing.corpora]
    return Table("Annotated corpora", ("Name", "Language", "For", "Downloads", "What", "Licence"), rows)


def corpus_table(corpus: ListedCorpus) -> Table:
    rows = [("Language", corpus.lang), ("For", corpus.use), ("Licence", corpus.licence), ("Citation", corpus.citation)]
    rows += [("SHA-256", f"{digest}  {file}") for file, digest in corpus.sha256.items()]
    rows += [("Address", address) for address in corpus.addresses]
    if corpus.homepage:
        rows.append(("Fetch it from", corpus.homepage))
    return Table(f"{corpus.name}: {corpus.title}", ("Field", "Value"), rows)


def _scale(scale: tuple[float, ...]) -> str:
    return " to ".join(f"{end:g}" for end in scale)
