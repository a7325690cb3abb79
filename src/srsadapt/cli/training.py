"""`srsadapt train` and `tune`"""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import srsadapt
from srsadapt.cli.options import Json, Scheduler, Seed, example, given, group
from srsadapt.cli.output import print_json, say, show

commands = group()
Corpora = Annotated[
    list[Path], typer.Argument(metavar="CORPUS...", help="Files or folders of raw or prepared text, compressed or not.")
]
Preset = Annotated[
    str | None, typer.Option(metavar="NAME", help="drug, spanish-health or similarity. Other options override it.")
]
Algorithm = Annotated[
    Literal["word2vec", "fasttext"] | None, typer.Option(help="fasttext adds character n-grams. Default: word2vec.")
]
Engine = Annotated[Literal["native", "gensim", "fasttext"], typer.Option(help="What does the training.")]
Cbow = Annotated[bool | None, typer.Option("--cbow/--skip-gram", help="Default: skip-gram.")]
Epochs = Annotated[int | None, typer.Option(min=1, help="Passes over the corpus. Default: 5.")]
Threads = Annotated[int | None, typer.Option(min=1, help="Default: all cores. With 1, a seed gives the same bytes.")]


@commands.command(epilog=example("srsadapt train corpus.txt.gz -o model.vec --preset similarity"))
def train(
    context: typer.Context,
    corpora: Corpora,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="MODEL", help="Text, or the algorithm's binary format if it ends in .bin."
        ),
    ],
    preset: Preset = None,
    algorithm: Algorithm = None,
    engine: Engine = "native",
    cbow: Cbow = None,
    dim: Annotated[int | None, typer.Option(min=1, help="Dimensions. Default: 100.")] = None,
    window: Annotated[int | None, typer.Option(min=1, help="Words on each side. Default: 5.")] = None,
    min_count: Annotated[int | None, typer.Option(min=1, help="Leave out rarer words. Default: 5.")] = None,
    epochs: Epochs = None,
    negatives: Annotated[int | None, typer.Option(min=1, help="Negative samples. Default: 5.")] = None,
    rate: Annotated[
        float | None, typer.Option(help="The first learning rate. Default: 0.025; for fasttext 0.05.")
    ] = None,
    sample: Annotated[
        float | None, typer.Option(help="Thin out more frequent words. Default: 1e-3; for fasttext 1e-4.")
    ] = None,
    min_n: Annotated[int | None, typer.Option(min=1, help="The shortest n-gram. Default: 3.")] = None,
    max_n: Annotated[int | None, typer.Option(min=1, help="The longest n-gram. Default: 6.")] = None,
    buckets: Annotated[int | None, typer.Option(min=1, help="Rows for n-grams. Default: 2,000,000.")] = None,
    add_context: Annotated[float | None, typer.Option(help="Add this much of each word's output vector.")] = None,
    centre: Annotated[bool | None, typer.Option(help="Subtract the mean vector.")] = None,
    remove_components: Annotated[
        int | None, typer.Option(min=0, help="Centre, and remove so many principal components.")
    ] = None,
    terminologies: Annotated[
        list[str] | None,
        typer.Option("--terminology", metavar="SPEC", help="Also learn the synonyms and brands of open, or of a file."),
    ] = None,
    lang: Annotated[
        str | None, typer.Option(metavar="TAG", help="Whose synonyms. Default: the corpus's language, else en.")
    ] = None,
    keep_case: Annotated[
        bool | None, typer.Option("--keep-case/--lowercase", help="Default: as the corpus was made, else lower case.")
    ] = None,
    format: Annotated[
        Literal["vec", "word2vec", "fasttext"] | None, typer.Option(help="Overrides what the name says.")
    ] = None,
    threads: Threads = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train word2vec or fastText vectors. A killed run resumes from its last epoch."""
    result = srsadapt.train(**given(context, but=["as_json"]))
    if as_json:
        print_json(result)
    else:
        shape = f"{result.vocabulary:,} words of {result.settings.dim} dimensions"
        say(f"Wrote {result.path}: {shape}, from {result.tokens:,} tokens, in {result.seconds:,.0f} s.")


def _numbers(texts: list[str]) -> list[int]:
    try:
        return [int(number) for text in texts for number in text.split(",")]
    except ValueError:
        raise typer.BadParameter(f"{', '.join(texts)}: give whole numbers, such as 100,200.") from None


@commands.command(
    epilog=example("srsadapt tune corpus.txt.gz -o tuning --dim 100,300 --window 5,20 --dataset ehr-relb")
)
def tune(
    context: typer.Context,
    corpora: Corpora,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="For the models, the table and the plot.")
    ] = Path("tuning"),
    dim: Annotated[list[str] | None, typer.Option(metavar="N,N", help="Default: 100,200,420.")] = None,
    window: Annotated[list[str] | None, typer.Option(metavar="N,N", help="Default: 5,10.")] = None,
    min_count: Annotated[list[str] | None, typer.Option(metavar="N,N", help="Default: 2,5.")] = None,
    datasets: Annotated[
        list[str] | None,
        typer.Option("--dataset", metavar="NAME|FILE", help="Development pairs to rank by: not your test set."),
    ] = None,
    lang: Annotated[str | None, typer.Option(metavar="TAG", help="The language of those pairs.")] = None,
    preset: Preset = None,
    algorithm: Algorithm = None,
    engine: Engine = "native",
    cbow: Cbow = None,
    epochs: Epochs = None,
    threads: Threads = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Train over a grid of settings, and rank the models.

    With no --dataset, the best is the one whose vectors correlate least with word frequency. Run again to resume.
    """
    from srsadapt.report.training_tables import tuning_table

    axes = {"dims": dim, "windows": window, "min_counts": min_count}
    options: dict[str, Any] = {name: _numbers(values) for name, values in axes.items() if values}
    options |= {
        "preset": preset,
        "algorithm": algorithm,
        "engine": engine,
        "cbow": cbow,
        "epochs": epochs,
        "seed": seed,
    }
    options |= {"datasets": datasets or (), "lang": lang, "threads": threads, "scheduler": scheduler}
    result = srsadapt.tune(corpora, output, workspace=context.obj, **options)
    show(result, [tuning_table(result)], as_json)
    if not as_json:
        say(f"Plot: {result.plot}")
