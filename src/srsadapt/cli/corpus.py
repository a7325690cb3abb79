"""`srsadapt corpus`"""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import srsadapt
from srsadapt.cli.options import Datasets, Json, Scheduler, example, group
from srsadapt.cli.output import show

commands = group(
    "Turn a source into training text: one tokenised sentence a line.", "srsadapt corpus text notes/ -o corpus.txt.gz"
)
Contact = Annotated[
    str, typer.Option(metavar="EMAIL", help="Who runs the harvest, for the service. Or set SRSADAPT_CONTACT.")
]


def _build(
    context: typer.Context,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Compressed if it ends in .gz, .bz2, .xz or .zst.")
    ],
    inputs: Annotated[list[Path] | None, typer.Argument(metavar="[SOURCE]...", help="Files or folders.")] = None,
    lang: Annotated[str | None, typer.Option(metavar="TAG", help="Keep the text in this language.")] = None,
    keywords: Annotated[
        list[str] | None,
        typer.Option(
            "--keyword", metavar="WORD", help="Keep documents with a word that starts so. Repeat for any of several."
        ),
    ] = None,
    all_languages: Annotated[
        bool, typer.Option("--all-languages", help="Do not check each sentence's language.")
    ] = False,
    keep_case: Annotated[bool, typer.Option("--keep-case", help="Do not lower-case the text.")] = False,
    keep_duplicates: Annotated[
        bool, typer.Option("--keep-duplicates", help="Keep sentences that were seen before.")
    ] = False,
    phrases: Annotated[bool, typer.Option("--phrases", help="Join words that often go together.")] = False,
    keep_terms: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|FILE", help="Keep this pair set's multi-word terms as single tokens."),
    ] = None,
    skip_bad: Annotated[bool, typer.Option("--skip-bad", help="Leave out a broken file whole, and go on.")] = False,
    workers: Annotated[int | None, typer.Option(min=1, help="Default: all cores.")] = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
    **of_source: Any,
) -> None:
    from srsadapt.report.training_tables import corpus_table

    corpus = srsadapt.build_corpus(
        context.command.name or "",
        inputs or (),
        output,
        lang=lang,
        keywords=keywords or (),
        all_languages=all_languages,
        keep_case=keep_case,
        keep_duplicates=keep_duplicates,
        phrases=phrases,
        keep_terms=keep_terms or (),
        skip_bad=skip_bad,
        workers=workers,
        scheduler=scheduler,
        workspace=context.obj,
        **{name: value for name, value in of_source.items() if value is not None},
    )
    show(corpus, [corpus_table(corpus)], as_json)


def source(*examples: str) -> Callable[[Callable[..., None]], None]:
    """Make a command of a function that only declares a source's help and its own options."""

    def register(declaration: Callable[..., None]) -> None:
        def command(**arguments: Any) -> None:
            _build(**arguments)

        *shared, _ = inspect.signature(_build).parameters.values()
        own = inspect.signature(declaration).parameters.values()
        command.__signature__ = inspect.Signature([*shared[:4], *own, *shared[4:]])  # type: ignore[attr-defined]
        command.__annotations__ = _build.__annotations__ | declaration.__annotations__
        commands.command(declaration.__name__, help=declaration.__doc__, epilog=example(*examples))(command)

    return register


@source(
    "srsadapt corpus pubmed baseline/ updatefiles/ -o pubmed.txt.gz",
    "srsadapt corpus pubmed --query drug -o drug.txt.gz",
)
def pubmed(
    query: Annotated[
        str | None, typer.Option(help="Fetch this search's records, however many, in place of files.")
    ] = None,
    contact: Contact = "",
) -> None:
    """Titles and abstracts, from PubMed's XML or MEDLINE files, or from a search."""


@source("srsadapt corpus drugbank drugbank_all_full_database.xml.zip -o drugbank.txt")
def drugbank() -> None:
    """DrugBank's prose, and lists of its drugs and brands."""


@source(
    "srsadapt corpus scielo articles/ --lang es -o scielo.txt.gz",
    "srsadapt corpus scielo --collection esp -o spain.txt.gz",
)
def scielo(
    collections: Annotated[
        list[str] | None,
        typer.Option("--collection", metavar="CODE", help="With no files. Default: the language's own."),
    ] = None,
    contact: Contact = "",
) -> None:
    """Articles, from JATS files (PMC's too) or from SciELO's health journals."""


@source(
    "srsadapt corpus wikipedia eswiki.xml.bz2 --category Medicina -o wiki.txt.gz",
    "srsadapt corpus wikipedia --lang es --contact EMAIL -o wiki.txt.gz",
)
def wikipedia(
    categories: Annotated[
        list[str] | None,
        typer.Option(
            "--category",
            metavar="TITLE",
            help="Default: a whole dump; in a crawl, Pharmacology, Pharmacy, Medicine and Biology.",
        ),
    ] = None,
    depth: Annotated[int, typer.Option(min=0, max=100, help="How many levels of subcategories.")] = 2,
    contact: Contact = "",
) -> None:
    """Articles under some categories, from a dump or from a crawl."""


@source("srsadapt corpus text notes/ --lang es -o notes.txt.gz")
def text(
    wrapped: Annotated[bool, typer.Option("--wrapped", help="Join lines: only an empty one ends a paragraph.")] = False,
) -> None:
    """Text files and folders, plain or compressed, with a paragraph a line."""


@commands.command(epilog=example("srsadapt corpus stats corpus.txt.gz --dataset umnsrs-sim --min-count 3"))
def stats(
    context: typer.Context,
    corpora: Annotated[list[Path], typer.Argument(metavar="CORPUS...")],
    datasets: Datasets = None,
    lang: Annotated[
        str | None, typer.Option(metavar="TAG", help="Whose pairs. Default: the corpus's language.")
    ] = None,
    min_count: Annotated[int, typer.Option(min=1, help="As you would give it to `train`.")] = 5,
    as_json: Json = False,
) -> None:
    """Show a corpus's size, and how much of a pair set it covers."""
    from srsadapt.report.training_tables import stats_tables

    result = srsadapt.corpus_stats(corpora, datasets or (), lang=lang, min_count=min_count, workspace=context.obj)
    show(result, stats_tables(result), as_json)
