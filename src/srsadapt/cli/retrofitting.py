"""`srsadapt retrofit`"""

from pathlib import Path
from typing import Annotated

import typer

import srsadapt
from srsadapt.cli.options import Force, Json, example, group
from srsadapt.cli.output import print_json, say
from srsadapt.cli.settings import given_settings, with_settings
from srsadapt.training.retrofit.settings import RetrofitSettings
from srsadapt.training.settings import ModelFormat

commands = group()


@commands.command(
    cls=with_settings(RetrofitSettings),
    epilog=example("srsadapt retrofit english.bin --terminology open --terminology medic --lang es -o spanish.bin"),
)
def retrofit(
    context: typer.Context,
    models: Annotated[
        list[str], typer.Argument(metavar="MODEL...", help="Word models, English or of --lang. Several are joined.")
    ],
    terminologies: Annotated[
        list[str],
        typer.Option(
            "--terminology",
            metavar="SPEC",
            help="open, medic, or a path: UMLS, an OBO file, a glossary, a brand list. Repeat for more.",
        ),
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="MODEL", help="Text, or fastText's binary format if it ends in .bin."),
    ],
    lang: Annotated[
        str | None, typer.Option(metavar="TAG", help="The language to carry it into. Default: that of the models.")
    ] = None,
    hold_out: Annotated[
        bool, typer.Option("--hold-out", help="Do not teach the names that `link evaluate` makes a test of.")
    ] = False,
    leave_out: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|FILE", help="Do not teach the concepts of this pair set. Repeat for more."),
    ] = None,
    format: Annotated[ModelFormat | None, typer.Option(help="Overrides what the name says.")] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write it for model2vec and sentence-transformers.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Teach a word model what terminologies know, and carry it into another language."""
    result = srsadapt.retrofit(
        models,
        output,
        terminologies=terminologies,
        lang=lang,
        hold_out=hold_out,
        leave_out=leave_out or (),
        format=format,
        export=export,
        force=force,
        **given_settings(context),
    )
    if as_json:
        print_json(result)
        return
    say(f"Taught from {', '.join(result.terminologies)}.")
    say(f"Pairs of texts: {', '.join(f'{relation} {count:,}' for relation, count in result.pairs.items())}.")
    say(f"Wrote {result.path}: {result.vocabulary:,} words of {result.dim} dimensions, in {result.seconds:,.0f} s.")
    if result.export:
        say(f"Wrote {result.export}, for model2vec and sentence-transformers.")
