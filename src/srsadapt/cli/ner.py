"""`srsadapt ner`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import srsadapt
from srsadapt.cli.options import Format, Json, Scheduler, Seed, example, given, group
from srsadapt.cli.output import say, show
from srsadapt.progress import log

commands = group(
    "Train, score and compare taggers of drug names: the test of an embedding in use.",
    "srsadapt ner compare pharmaconer --vectors ours.bin --vectors baseline.vec",
)
Corpus = Annotated[
    str,
    typer.Argument(
        metavar="CORPUS",
        help="ddi-2011, ddi-2013, pharmaconer or bc5cdr; or a path to DDI XML, brat, PubTator or CoNLL.",
    ),
]
Tagger = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `ner train` wrote.")]
Preset = Annotated[str, typer.Option(metavar="NAME", help="best, drug or neuroner. Other options override it.")]
Resplit = Annotated[bool, typer.Option("--resplit", help="Pool the corpus's splits, and draw 80/10/10 afresh.")]
SplitSeed = Annotated[int, typer.Option(min=0, help="For drawing splits. --seed does not move them.")]
Epochs = Annotated[int | None, typer.Option(min=1, help="At most so many. Default: the preset's.")]
Patience = Annotated[int | None, typer.Option(min=1, help="Stop after so many epochs with no gain.")]
Hidden = Annotated[int | None, typer.Option(min=1, help="The size of the LSTM in each direction.")]
Rate = Annotated[float | None, typer.Option(help="The learning rate.")]
LeftOut = Annotated[
    list[str] | None, typer.Option("--leave-out", metavar="TYPE", help="Neither learn nor score it. Repeat for more.")
]


@commands.command(epilog=example("srsadapt ner train ddi-2013 --vectors model.bin -o tagger"))
def train(
    context: typer.Context,
    corpus: Corpus,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="For the tagger.")],
    vectors: Annotated[str | None, typer.Option(metavar="MODEL", help="Any model that `benchmark` reads.")] = None,
    preset: Preset = "best",
    embeddings: Annotated[
        Literal["fixed", "tuned", "random"] | None, typer.Option(help="The drug paper's F, V and R.")
    ] = None,
    resplit: Resplit = False,
    split_seed: SplitSeed = 0,
    epochs: Epochs = None,
    patience: Patience = None,
    hidden: Hidden = None,
    rate: Rate = None,
    left_out: LeftOut = None,
    threads: Annotated[int | None, typer.Option(min=1, help="Default: all cores, up to four.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train a tagger. It stops early on the development split, and a killed run resumes."""
    from srsadapt.report.ner_tables import splits_table

    result = srsadapt.train_tagger(**given(context, but=["as_json"]))
    show(result, [splits_table(result)], as_json)
    if not as_json:
        kept = f"epoch {result.best_epoch} of {len(result.dev_f1)}, with a development F1 of {max(result.dev_f1):.3f}"
        if more := result.settings.refit_after(len(result.dev_f1)):
            kept += f", and then {more} more with the development split too"
        say(f"Wrote {result.path}: {kept}, in {result.seconds:,.0f} s.")


@commands.command(epilog=example("srsadapt ner evaluate tagger ddi-2013"))
def evaluate(
    tagger: Tagger,
    corpus: Corpus,
    split: Annotated[Literal["test", "dev", "train", "all"], typer.Option(help="Which documents to score.")] = "test",
    format: Format = "table",
    as_json: Json = False,
) -> None:
    """Score a tagger: SemEval-2013's strict, exact, partial and type, on character offsets."""
    from srsadapt.report.ner_tables import evaluation_tables

    result = srsadapt.evaluate_tagger(tagger, corpus, split=split)
    show(result, evaluation_tables(result), as_json, format)


@commands.command(
    epilog=example(
        'srsadapt ner tag tagger --text "Warfarin interacts with aspirin."',
        "srsadapt ner tag tagger notes/ --format brat -o annotated",
    )
)
def tag(
    tagger: Tagger,
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE]...", help="Texts, folders of them, or - for standard input.")
    ] = None,
    texts: Annotated[list[str] | None, typer.Option("--text", help="A text to tag. Repeat for more.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="PATH", help="A file; for brat, a folder. Default: print.")
    ] = None,
    format: Annotated[Literal["jsonl", "brat"], typer.Option(help="jsonl has a line a document.")] = "jsonl",
) -> None:
    """Find the entities in your own texts. Offsets count characters, and an end is exclusive."""
    from srsadapt.ner.tagged_files import json_lines
    from srsadapt.tables import decode

    piped = [decode(sys.stdin.buffer.read(), "standard input")] if "-" in (inputs or ()) else []
    paths = [name for name in inputs or () if name != "-"]
    result = srsadapt.tag(tagger, paths, texts=[*piped, *(texts or ())], output=output, format=format)
    if output:
        say(f"Wrote {output}: {sum(len(tagged.entities) for tagged in result.documents):,} entities.")
    else:
        sys.stdout.buffer.writelines(json_lines(result))


@commands.command(
    epilog=example("srsadapt ner compare pharmaconer --vectors ours.bin --vectors baseline.vec --report ner.html")
)
def compare(
    context: typer.Context,
    corpus: Corpus,
    vectors: Annotated[list[str], typer.Option(metavar="MODEL", help="An embedding. Repeat for more.")],
    folder: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="For the runs' results.")] = Path(
        "ner-comparison"
    ),
    preset: Preset = "best",
    embeddings: Annotated[
        list[str] | None, typer.Option(metavar="MODE", help="fixed, tuned or random. Repeat to compare them.")
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, help="Runs for each embedding.")] = 3,
    resplit: Resplit = False,
    split_seed: SplitSeed = 0,
    epochs: Epochs = None,
    patience: Patience = None,
    hidden: Hidden = None,
    rate: Rate = None,
    left_out: LeftOut = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Runs at a time on a CPU. Default: one a core.")] = None,
    scheduler: Scheduler = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write the tables to a page too.")] = None,
    seed: Seed = 0,
    format: Format = "table",
    as_json: Json = False,
) -> None:
    """Train a tagger for each embedding and seed, and test whether a gain is real. Run again to resume."""
    from srsadapt.report.ner_tables import comparison_tables
    from srsadapt.report.page import html_path

    page = html_path(report) if report else None
    result = srsadapt.compare_taggers(**given(context, but=["report", "format", "as_json"]))
    if page:
        log.info("Wrote %s.", srsadapt.write_ner_report(result, page))
    show(result, comparison_tables(result), as_json, format)
