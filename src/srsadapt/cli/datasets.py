"""`srsadapt datasets`"""

from typing import Annotated

import typer

import srsadapt
from srsadapt.cli.options import Json, example, group
from srsadapt.cli.output import show

commands = group("The catalog of pair sets, and this workspace's releases.", "srsadapt datasets list")


@commands.command("list", epilog=example("srsadapt datasets list"))
def list_all(context: typer.Context, as_json: Json = False) -> None:
    """List every set that can be named."""
    from srsadapt.report.dataset_tables import datasets_table

    listing = srsadapt.list_datasets(workspace=context.obj)
    show(listing, [datasets_table(listing)], as_json)


@commands.command("show", epilog=example("srsadapt datasets show umnsrs-sim"))
def show_one(context: typer.Context, name: Annotated[str, typer.Argument()], as_json: Json = False) -> None:
    """Show a set's licence, citation, addresses and checksum."""
    from srsadapt.report.dataset_tables import dataset_table

    listing = srsadapt.list_datasets(name, workspace=context.obj)
    show(listing, [dataset_table(dataset) for dataset in listing.datasets], as_json)
