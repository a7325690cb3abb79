"""`srsadapt datasets`"""

from pathlib import Path
from typing import Annotated

import typer

import srsadapt
from srsadapt.cli.options import Force, Json, example, group
from srsadapt.cli.output import say, show

commands = group("Pair sets, annotated corpora, and this workspace's releases.", "srsadapt datasets list")


@commands.command("list", epilog=example("srsadapt datasets list"))
def list_all(context: typer.Context, as_json: Json = False) -> None:
    """List every pair set and annotated corpus that can be named."""
    from srsadapt.report.dataset_tables import corpora_table, datasets_table

    listing = srsadapt.list_datasets(workspace=context.obj)
    show(listing, [datasets_table(listing), corpora_table(listing)], as_json)


@commands.command("show", epilog=example("srsadapt datasets show umnsrs-sim"))
def show_one(context: typer.Context, name: Annotated[str, typer.Argument()], as_json: Json = False) -> None:
    """Show a set's licence, citation, addresses and checksum."""
    from srsadapt.report.dataset_tables import corpus_table, dataset_table

    listing = srsadapt.list_datasets(name, workspace=context.obj)
    show(listing, [*map(dataset_table, listing.datasets), *map(corpus_table, listing.corpora)], as_json)


@commands.command(epilog=example("srsadapt datasets cite umnsrs-sim hpo pharmaconer > references.bib"))
def cite(names: Annotated[list[str], typer.Argument(metavar="NAME...")]) -> None:
    """Print the BibTeX of pair sets, terminologies and annotated corpora."""
    typer.echo(srsadapt.cite(names).encode(), nl=False)


@commands.command(epilog=example("srsadapt datasets cross es en -o es-en"))
def cross(
    context: typer.Context,
    first: Annotated[str, typer.Argument(metavar="TAG|DIR", help="A language, or the folder of a release.")],
    second: Annotated[str, typer.Argument(metavar="TAG|DIR", help="The other. Either may be en.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the pair files.")],
    force: Force = False,
) -> None:
    """Write pairs with a side in each of two languages."""
    from srsadapt.pairs.saving import save_sets

    sets = srsadapt.cross_lingual_pairs(first, second, workspace=context.obj)
    for pairs, path in zip(sets, save_sets(sets, output.expanduser(), force=force), strict=True):
        say(f"Wrote {path} (pairs: {len(pairs.pairs):,}; licence: {pairs.licence or 'none is claimed'}).")
