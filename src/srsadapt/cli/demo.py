"""`srsadapt demo`"""

from pathlib import Path
from typing import Annotated

import typer

import srsadapt
from srsadapt.cli.options import Force, Json, example, group
from srsadapt.cli.output import say, show

commands = group()
_NEXT = """The starter data is model-labelled and tiny: these figures show the tool, and are not a benchmark.

Look at:
  {report}
  {page}
  {release}

Then, for the real sets:
  srsadapt translate --lang es
  srsadapt review export --lang es --format xlsx
  srsadapt review import curation/es/review.xlsx --lang es --reviewer NAME
  srsadapt finalize --lang es
  srsadapt benchmark MODEL --lang es"""


@commands.command(epilog=example("srsadapt demo"))
def demo(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="Default: srsadapt-demo.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Run the whole job offline, on built-in starter data."""
    from srsadapt.report.benchmark_tables import benchmark_tables
    from srsadapt.report.curation_tables import release_table, status_table

    if not folder:
        folder = Path("srsadapt-demo") if context.obj == Path() else context.obj
    result = srsadapt.demo(folder, force=force)
    scores, *_, verdict = benchmark_tables(result.benchmark)
    show(result, [status_table(result.before_review), release_table(result.release), scores, verdict], as_json)
    if not as_json:
        say(_NEXT.format(report=result.report, page=result.review_page, release=result.release.folder / "README.md"))
