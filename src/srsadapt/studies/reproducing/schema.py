"""The tables of a study's TOML file. Some also take the settings of their job, which have models of their own."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from srsadapt.evaluate.measurements import Oov
from srsadapt.ner.settings import DEFAULT_PRESET, DEFAULT_SEEDS, MAX_SEEDS, Embeddings
from srsadapt.vectors import Case

STUDY_FORMAT = 1
Texts = tuple[str, ...]
TomlTable = dict[str, Any]


class CorpusPlan(Struct, frozen=True, kw_only=True):
    """`[corpora.NAME]`, which also takes the settings of a corpus and its source's options."""

    files: Annotated[Texts, Meta(description="Names or patterns of files.")] = ()
    source: Annotated[str, Meta(description="What the files are.")] = "text"
    harvest: Annotated[
        tuple[TomlTable, ...], Meta(description="What to harvest if no file is found: each a `source` and its options.")
    ] = ()
    optional: Annotated[bool, Meta(description="Leave it out if no file is found.")] = False


class TrainedModelPlan(Struct, frozen=True, kw_only=True):
    """`[models.NAME]` for a model to train, which also takes the settings of word vectors."""

    corpora: Annotated[Texts, Meta(min_length=1, description="The names of its corpora.")]
    preset: Annotated[str | None, Meta(description="As for `train`.")] = None
    terminologies: Annotated[Texts, Meta(description="As for `train`.")] = ()


class GivenModelPlan(Struct, frozen=True, kw_only=True):
    """`[models.NAME]` for a model that exists."""

    path: Annotated[str, Meta(description="The name or pattern of its file, `hf:NAME` or `api:MODEL@URL`.")]
    optional: Annotated[bool, Meta(description="Leave it out if it is not found.")] = False


class ReleasePlan(Struct, frozen=True, kw_only=True):
    """`[release]`: the pairs to translate, if the workspace has no release in the study's language."""

    datasets: Annotated[Texts, Meta(description="As for `translate`.")] = ()
    translators: Annotated[Texts, Meta(description="As for `translate`.")] = ()
    terminologies: Annotated[Texts, Meta(description="As for `translate`.")] = ()
    reviewed_by: Annotated[
        str, Meta(description="Take the wordings of `set:` translators as the decisions of this source.")
    ] = ""


class PairsPlan(Struct, frozen=True, kw_only=True):
    """`[pairs]`: the intrinsic evaluations."""

    datasets: Annotated[Texts, Meta(description="As for `benchmark`.")] = ()
    oov: Annotated[Oov, Meta(description="As for `benchmark`.")] = Oov.SKIP
    case: Annotated[Case, Meta(description="As for `benchmark`.")] = Case.FOLD
    drugs: Annotated[str | None, Meta(description="A file of drug names, as for `benchmark`.")] = None
    terminologies: Annotated[Texts, Meta(description="As for `benchmark`.")] = ()
    seed: Annotated[int, Meta(ge=0, description="For the random choices.")] = 0


class ComparisonPlan(Struct, frozen=True, kw_only=True):
    """`[[ner]]`: a comparison of taggers, which also takes the settings of a tagger."""

    corpus: Annotated[str, Meta(min_length=1, description="A name in the catalog, or a path.")]
    models: Annotated[Texts | None, Meta(description="The names of the models to compare. By default, all.")] = None
    preset: Annotated[str, Meta(description="As for `ner compare`.")] = DEFAULT_PRESET
    seeds: Annotated[int, Meta(ge=1, le=MAX_SEEDS, description="Runs for each model.")] = DEFAULT_SEEDS
    embeddings: Annotated[
        tuple[Embeddings, ...], Meta(description="Each is a contender. By default, the preset's.")
    ] = ()
    resplit: Annotated[bool, Meta(description="Pool the corpus's splits, and draw 80/10/10 afresh.")] = False
    split_seed: Annotated[int, Meta(description="For drawing splits.")] = 0


class StudyFile(Struct, frozen=True, kw_only=True):
    """The top of the file."""

    format: Annotated[int, Meta(description="The version of the file's format.")] = STUDY_FORMAT
    title: Annotated[str | None, Meta(description="For the report. By default, the file's name.")] = None
    lang: Annotated[str, Meta(description="The study's language.")] = "en"
    note: Annotated[str, Meta(description="The report's first paragraph.")] = ""
    corpora: Annotated[TomlTable, Meta(description="The corpora, by name.")] = field(default_factory=dict)
    models: Annotated[TomlTable, Meta(min_length=1, description="The models, by name.")]
    release: Annotated[ReleasePlan | None, Meta(description="Leave it out to use published pairs.")] = None
    pairs: Annotated[PairsPlan, Meta(description="The intrinsic evaluations.")] = PairsPlan()
    ner: Annotated[tuple[TomlTable, ...], Meta(description="A comparison of taggers for each corpus.")] = ()
