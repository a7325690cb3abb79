"""The sources of text, by name."""

from srsadapt.corpora.drugbank import DrugBank
from srsadapt.corpora.pubmed import PubMed
from srsadapt.corpora.scielo import Scielo
from srsadapt.corpora.source import CorpusSource
from srsadapt.corpora.text_files import TextFiles
from srsadapt.corpora.wikipedia import Wikipedia
from srsadapt.errors import InputError

SOURCES: dict[str, type[CorpusSource]] = {}


def register_corpus_source(source: type[CorpusSource]) -> None:
    """Make a source known to `build_corpus` and to studies, and give it a command under `srsadapt corpus`.

    Args:
        source: A subclass of `CorpusSource`.

    Example:
        >>> register_corpus_source(DischargeLetters)  # doctest: +SKIP
        >>> srsadapt.build_corpus(DischargeLetters.name, "letters/", "corpus.txt")  # doctest: +SKIP
    """
    SOURCES[source.name] = source


def source_named(name: str) -> type[CorpusSource]:
    """The registered source of this name."""
    if name not in SOURCES:
        raise InputError(f'The source is one of {", ".join(SOURCES)}, not "{name}".')
    return SOURCES[name]


register_corpus_source(PubMed)
register_corpus_source(DrugBank)
register_corpus_source(Scielo)
register_corpus_source(Wikipedia)
register_corpus_source(TextFiles)
