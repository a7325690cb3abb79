import json
import subprocess
import sys

import pytest
import typer.main
from support import cli, snapshot

import srsadapt
from srsadapt.cli.app import app
from srsadapt.errors import import_extra


def every_command(group=None, path=()):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        yield (*path, name), command
        if hasattr(command, "commands"):
            yield from every_command(command, (*path, name))


def test_every_help_has_an_example_of_its_own_command():
    for path, command in every_command():
        assert f"srsadapt {' '.join(path)}" in command.epilog


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "srsadapt", "--help"]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "typer" in imported and not imported & {"numpy", "requests", "pandas", "rich.console", "langcodes"}


def test_every_public_name_resolves():
    names = {}
    exec("from srsadapt import *", names)
    assert all(callable(names[name]) for name in srsadapt.__all__ if name != "__version__")


def test_a_notebook_can_see_the_notices(capsys):
    srsadapt.demo("quiet")
    assert "1/5" not in capsys.readouterr().err
    with srsadapt.show_progress():
        srsadapt.demo("quiet")
    assert "1/5" in capsys.readouterr().err


def test_exit_codes():
    assert "srsadapt translate --lang es" in cli("status", "--lang", "es", expect=1).stderr
    assert "not a language" in cli("status", "--lang", "../x", expect=1).stderr
    assert cli("finalize", "--lang", "es", "--brands", "keep", expect=2).stdout == ""


def test_an_ascii_locale(clinic):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "acropaqu" in cli("--workspace", clinic.workspace, "status", "--lang", "es", "clubbing", **ascii_only).stdout
    terms = json.loads(cli("--workspace", clinic.workspace, "status", "--lang", "es", "--json", **ascii_only).stdout)[
        "terms"
    ]
    assert (
        terms[2].items()
        >= {"cui": "C9000003", "term": "Clubbing", "status": "pending", "translation": "acropaquía"}.items()
    )


def test_a_missing_extra_says_what_to_install():
    with pytest.raises(srsadapt.SourceError, match=r'pip install "\.\[hf\]"'):
        import_extra("no_such_module", "hf")


def test_the_demo_runs_offline_and_again(tmp_path):
    folder = tmp_path / "démo folder"
    output = cli("demo", folder).stdout
    assert "not a benchmark" in output and "srsadapt translate --lang es" in output
    released = snapshot(folder / "datasets")
    result = srsadapt.demo(folder)
    assert snapshot(folder / "datasets") == released and result.release.sets[0].dropped == {
        "brand": 6,
        "collapsed": 1,
        "excluded": 1,
    }
    assert result.results[0].spearman > 0.5 and "Left out" not in result.report.read_text("utf-8")


def test_the_demo_keeps_out_of_real_work(clinic):
    with pytest.raises(srsadapt.InputError, match="another folder"):
        srsadapt.demo(clinic.workspace)
