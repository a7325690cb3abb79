"""Makes docs/settings.md from the settings models. After a change to one, run `python tests/settings_page.py`."""

from pathlib import Path

import msgspec

from srsadapt.adapt.store import project
from srsadapt.corpora.settings import CorpusSettings
from srsadapt.corpora.sources import SOURCES
from srsadapt.ner import settings as ner
from srsadapt.settings import describe, shown
from srsadapt.studies.reproducing import schema
from srsadapt.training import settings as training
from srsadapt.training.retrofit.settings import RetrofitSettings

PAGE = Path(__file__).resolve().parents[1] / "docs" / "settings.md"
INTRODUCTION = """# Settings

This page is made from the code, by `python tests/settings_page.py`.

A setting of a corpus, of word vectors or of a tagger has one name, as a keyword in Python and as a key in a study. On
the command line it has hyphens for underscores, so `min_count=2` is `--min-count 2`; the few that differ are shown. An
unknown name, or a value out of range, is an error before any work begins. Other arguments, such as `--threads` and
those of `benchmark`, are in each command's `--help` and each function's docstring."""


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |" for line in lines)


def settings_table(model):
    rows = []
    for name, setting in describe(model).items():
        assert setting.description, f"{model.__name__}.{name} has no description"
        flag = (setting.meta.extra or {}).get("flag")
        label = f"`{name}` (`{flag}`)" if flag else f"`{name}`"
        default = "required" if setting.default is msgspec.NODEFAULT else shown(setting.default)
        takes = f"{setting.takes}, {setting.limits}" if setting.limits else setting.takes
        rows.append([label, takes, default, setting.description])
    return table(["Setting", "Takes", "Default", "Meaning"], rows)


def presets_table(presets):
    rows = [
        [f"`{preset}`", ", ".join(f"`{name}` {shown(value)}" for name, value in values.items())]
        for preset, values in presets.items()
    ]
    return table(["Preset", "Sets"], rows)


def adapting():
    yield "## Adapting a set"
    yield "`curation/<lang>/project.toml`, which `translate` writes. See [Adapting a set](adapting.md)."
    yield settings_table(project.Project)
    yield "`[policy]`"
    yield settings_table(project.Policy)
    yield "`[sets.NAME]`"
    yield settings_table(project.SetInfo)
    yield "`[release]`. See [Publishing](publishing.md)."
    yield settings_table(project.Publication)


def corpora():
    yield "## Corpora"
    yield "For `corpus SOURCE`, `build_corpus`, and a study's `[corpora.NAME]`. See [Corpora](corpora.md)."
    yield settings_table(CorpusSettings)
    for name, source in SOURCES.items():
        if describe(source.options_model):
            yield f"### The source `{name}`"
            yield settings_table(source.options_model)


def word_vectors():
    yield "## Word vectors\n\nFor `train`, `tune`, and a study's `[models.NAME]`. See [Training](training.md)."
    yield settings_table(training.VectorSettings)
    changes = ", ".join(f"`{name}` {shown(value)}" for name, value in training.fasttext_defaults().items())
    yield (
        f"The algorithm `fasttext` has other defaults: {changes}.\n"
        "The engine `fasttext` chooses it by default. A preset overrides the defaults, and your settings the preset."
    )
    yield presets_table(training.presets())


def retrofitting():
    yield "## Retrofitting\n\nFor `retrofit`. See [Retrofitting](retrofitting.md)."
    yield settings_table(RetrofitSettings)


def taggers():
    yield "## Taggers\n\nFor `ner train`, `ner compare`, and a study's `[[ner]]`. See [Drug NER](ner.md)."
    yield settings_table(ner.TaggerSettings)
    yield f"A preset always applies, by default `{ner.DEFAULT_PRESET}`. The defaults above hold for what it leaves out."
    yield presets_table(ner.presets())


def studies():
    yield "## Studies\n\nThe TOML file of `reproduce`. See [Reproducing the papers](studies.md)."
    yield settings_table(schema.StudyFile)
    tables = (
        schema.CorpusPlan,
        schema.TrainedModelPlan,
        schema.GivenModelPlan,
        schema.ReleasePlan,
        schema.PairsPlan,
        schema.ComparisonPlan,
    )
    for model in tables:
        yield model.__doc__
        yield settings_table(model)


def page():
    return (
        "\n\n".join([INTRODUCTION, *adapting(), *corpora(), *word_vectors(), *retrofitting(), *taggers(), *studies()])
        + "\n"
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
