"""Putting the commands together, and turning failures into messages and exit codes."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from srsadapt.cli import (
    adapting,
    corpus,
    datasets,
    demo,
    evaluating,
    linking,
    ner,
    rating,
    reproducing,
    retrofitting,
    reviewing,
    training,
)
from srsadapt.cli.options import group
from srsadapt.errors import SrsadaptError
from srsadapt.terminal import show_progress
from srsadapt.version import __version__

app = group("Translate clinician-scored word pairs into any language, and judge medical embeddings.", "srsadapt demo")
app.add_typer(demo.commands)
app.add_typer(datasets.commands, name="datasets")
app.add_typer(adapting.commands)
app.add_typer(reviewing.commands, name="review")
app.add_typer(rating.commands, name="rate")
app.add_typer(corpus.commands, name="corpus")
app.add_typer(training.commands)
app.add_typer(retrofitting.commands)
app.add_typer(evaluating.commands)
app.add_typer(ner.commands, name="ner")
app.add_typer(linking.commands, name="link")
app.add_typer(reproducing.commands)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"srsadapt {__version__}")
        raise typer.Exit


@app.callback()
def _global_options(
    context: typer.Context,
    workspace: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder that holds curation/ and datasets/.")
    ] = Path(),
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    context.obj = workspace.expanduser()


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # then no name with an accent could be read; UTF-8 is what they are in
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a term that the locale cannot show is no reason to fail
    gc.set_threshold(200_000)  # the many small records hold no cycles, and looking for some costs a third of a run
    try:
        with show_progress():
            app(prog_name="srsadapt")
    except SrsadaptError as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: the machine ran out of memory. Use a smaller input, or a larger machine.")
    except UnicodeEncodeError as error:
        near = error.object[max(0, error.start - 30) : error.end + 30]
        sys.exit(f"Error: a name is not in this system's encoding, near {near!a}. Rename the file, or type it again.")
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(
            f"Error: {where}{error.strerror or error}. Check the path, its permissions and the free "
            "space; then run again."
        )
    finally:
        gc.freeze()  # spares a last collection as the process ends
