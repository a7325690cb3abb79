"""`srsadapt benchmark`, `neighbors`, `coherence`, `outliers` and `plot`"""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import srsadapt
from srsadapt.cli.options import Datasets, Force, Format, Json, Seed, Terminologies, example, group
from srsadapt.cli.output import print_json, say, show
from srsadapt.progress import log

commands = group()
_FORMATS = "word2vec text or binary, GloVe, fastText .vec or .bin, compressed or not, or hf:NAME."
Models = Annotated[list[str], typer.Argument(metavar="MODEL...", help=_FORMATS)]
PairsLang = Annotated[
    str | None, typer.Option(metavar="TAG", help="Default: the workspace's only released language, else en.")
]
Case = Annotated[Literal["fold", "exact"], typer.Option(help="With fold, the model's most frequent spelling wins.")]
DrugList = Annotated[
    Path | None, typer.Option("--drugs", metavar="FILE", help="Names, one a line. Default: DrugBank's open vocabulary.")
]
DrugTypes = Annotated[
    Path | None, typer.Option("--drugs", metavar="FILE", help="Names, one a line: which terms are drugs.")
]


@commands.command(
    epilog=example(
        "srsadapt benchmark model.vec", "srsadapt benchmark ours.bin baseline.vec --lang es --report report.html"
    )
)
def benchmark(
    context: typer.Context,
    models: Models,
    lang: PairsLang = None,
    datasets: Datasets = None,
    oov: Annotated[
        Literal["skip", "subword"], typer.Option(help="Leave out pairs with unseen words, or build those from n-grams.")
    ] = "skip",
    case: Case = "fold",
    drugs: DrugTypes = None,
    terminologies: Terminologies = None,
    details: Annotated[
        bool, typer.Option("--details", help="Add each pair's cosine, the missing words and the worst pairs.")
    ] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write every evaluation, with plots, to one page.")
    ] = None,
    seed: Seed = 0,
    force: Force = False,
    format: Format = "table",
    as_json: Json = False,
) -> None:
    """Correlate models' cosines with people's scores, and compare the models.

    With no --dataset it uses the language's release, else its draft, else its published translation.
    """
    from srsadapt.report.evaluation_tables import benchmark_tables, detail_tables

    options: dict[str, Any] = {"lang": lang, "oov": oov, "case": case, "drugs": drugs, "seed": seed}
    options |= {"terminologies": terminologies or (), "details": details, "workspace": context.obj}
    if report:
        result = srsadapt.write_report(models, report, datasets or (), force=force, **options)
        log.info("Wrote %s.", report)
    else:
        result = srsadapt.benchmark(models, datasets or (), **options)
    extras = [t for r in result.results if details and r.details for t in detail_tables(r, r.details, every_pair=True)]
    show(result, [*extras, *benchmark_tables(result)], as_json, format)
    for signature in dict.fromkeys(r.signature for r in result.results if not as_json):
        (say if format == "table" else log.info)(signature)


@commands.command(epilog=example('srsadapt neighbors model.vec aspirin "heart failure"'))
def neighbors(
    model: Annotated[str, typer.Argument(metavar="MODEL")],
    words: Annotated[list[str], typer.Argument(metavar="WORD...")],
    k: Annotated[int, typer.Option("-k", "--k", min=1, max=1000, help="How many neighbours.")] = 10,
    case: Case = "fold",
    format: Format = "table",
    as_json: Json = False,
) -> None:
    """List the words nearest to each word or phrase."""
    from srsadapt.report.evaluation_tables import neighbors_table

    result = srsadapt.neighbors(model, words, k=k, case=case)
    show(result, [neighbors_table(result)], as_json, format)


@commands.command(epilog=example("srsadapt coherence model.vec", "srsadapt coherence model.vec --drugs genes.txt"))
def coherence(
    models: Models, drugs: DrugList = None, case: Case = "fold", format: Format = "table", as_json: Json = False
) -> None:
    """Measure the share of drugs among each drug's nearest neighbours."""
    from srsadapt.report.evaluation_tables import coherence_table

    result = srsadapt.coherence(models, drugs, case=case)
    show(result, [coherence_table(result)], as_json, format)


@commands.command(
    epilog=example(
        "srsadapt outliers model.vec --save-groups groups.tsv", "srsadapt outliers other.vec --groups groups.tsv"
    )
)
def outliers(
    models: Models,
    drugs: DrugList = None,
    curated: Annotated[
        Path | None,
        typer.Option("--outliers", metavar="FILE", help="Words for D-Manu. Default: a model-labelled list."),
    ] = None,
    lang: Annotated[str, typer.Option(metavar="TAG", help="The language of that default list: en or es.")] = "en",
    groups: Annotated[Path | None, typer.Option(metavar="FILE", help="Score saved groups, and draw none.")] = None,
    save_groups: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the groups, to use again.")] = None,
    count: Annotated[int, typer.Option(min=1, help="Groups in each set.")] = 400,
    seed: Seed = 0,
    force: Force = False,
    case: Case = "fold",
    format: Format = "table",
    as_json: Json = False,
) -> None:
    """Test whether a model tells the non-drug from a group of drugs."""
    from srsadapt.report.evaluation_tables import outliers_table

    result = srsadapt.outliers(
        models,
        drugs,
        curated=curated,
        lang=lang,
        groups=groups,
        save_groups=save_groups,
        count=count,
        seed=seed,
        force=force,
        case=case,
    )
    show(result, [outliers_table(result)], as_json, format)


@commands.command(epilog=example("srsadapt plot ours.vec baseline.vec --dataset umnsrs-sim -o map.png"))
def plot(
    context: typer.Context,
    models: Models,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .png or .svg file.")] = Path(
        "plot.png"
    ),
    lang: PairsLang = None,
    datasets: Datasets = None,
    drugs: DrugTypes = None,
    terminologies: Terminologies = None,
    labels: Annotated[int, typer.Option(min=0, help="How many terms to name, the most used first.")] = 45,
    force: Force = False,
    case: Case = "fold",
    as_json: Json = False,
) -> None:
    """Map a set's drugs, diseases and symptoms, with models side by side."""
    options: dict[str, Any] = {
        "lang": lang,
        "drugs": drugs,
        "terminologies": terminologies or (),
        "labels": labels,
        "case": case,
    }
    projection = srsadapt.plot(models, output, datasets or (), workspace=context.obj, force=force, **options)
    if as_json:
        print_json(projection)
    else:
        say(f"Wrote {output}.")
