"""`retrofit`: from word models and terminologies to a model that knows both."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Unpack

import msgspec
import numpy as np

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.languages import Language, language
from srsadapt.pairs import PairSources, listed_sources, load_all
from srsadapt.records import Record
from srsadapt.settings import checked, without_none
from srsadapt.terminology import ConceptSource
from srsadapt.terminology.listed import ENGLISH
from srsadapt.text import Tokenizer
from srsadapt.training.model_file import claim_model, creating_model
from srsadapt.training.retrofit.combining import GivenModel, retrofitted
from srsadapt.training.retrofit.export import claim_export, require_spaced, write_export
from srsadapt.training.retrofit.knowledge import Knowledge
from srsadapt.training.retrofit.ngram_table import NgramScheme
from srsadapt.training.retrofit.settings import RetrofitKeywords, RetrofitSettings
from srsadapt.training.retrofit.sources import Sources
from srsadapt.training.retrofit.teacher import Teacher
from srsadapt.training.retrofit.word_space import WordSpace, read_space
from srsadapt.training.settings import Algorithm, ModelFormat, VectorSettings
from srsadapt.training.trained import TrainedVectors, require_memory
from srsadapt.training.writing import format_of, require_disk, write_model
from srsadapt.vectors import Model, Models, load_models
from srsadapt.vectors.taught import Taught


@dataclass(frozen=True)
class Retrofitting(Record):
    """The result of `retrofit`."""

    rows_field = "rows"
    path: Path
    format: ModelFormat
    export: Path | None
    lang: str
    vocabulary: int
    dim: int
    terminologies: list[str]
    pairs: dict[str, int]  # of texts that were drawn together, by their relation
    seconds: float
    settings: RetrofitSettings

    @property
    def rows(self) -> list["Retrofitting"]:
        return [self]


def retrofit(
    models: Models,
    output: files.PathLike,
    *,
    terminologies: ConceptSource | Sequence[ConceptSource],
    lang: str | None = None,
    hold_out: bool = False,
    leave_out: PairSources = (),
    format: ModelFormat | str | None = None,
    export: files.PathLike | None = None,
    force: bool = False,
    **settings: Unpack[RetrofitKeywords],
) -> Retrofitting:
    """Teach a word model the synonyms, definitions, parents, brands and translations of some terminologies.

    Args:
        models: Word models of any kind: English ones, those of `lang`, or both. Several are joined into one.
        output: The new model's file: text, or fastText's binary format if its name ends in `.bin`.
        terminologies: `open`, `medic`, paths, or anything else that `list_concepts` takes.
        lang: The language to carry an English model into. By default that of the models.
        hold_out: Do not teach the one name in ten that `link evaluate` makes its test of synonyms from.
        leave_out: Pair sets whose terms' concepts are not to be taught.
        format: `vec`, `word2vec` or `fasttext`, in place of what the name says.
        export: A folder to write the model to as well, for model2vec and sentence-transformers.
        force: Replace an output that would otherwise be kept.
        **settings: Any setting of retrofitting, such as `strength` or `seed`.

    Returns:
        The model's path and size, and what it was taught.

    Example:
        >>> glossary = "starter/glossary-es.tsv"
        >>> result = srsadapt.retrofit("models/150-epochs.vec", "taught.vec", terminologies=glossary, lang="es")
        >>> result.terminologies
        ['glossary-es.tsv']
    """
    started = time.monotonic()
    path = Path(output).expanduser()
    folder = Path(export).expanduser() if export else None
    chosen = checked(RetrofitSettings, without_none(settings), "Retrofitting")
    format = format_of(path, format, Algorithm.FASTTEXT)
    given = load_models(models)
    target = _target_language(lang, given)
    tested = listed_sources(leave_out)
    sources = Sources(_listed(terminologies), target, chosen.max_concepts, hold_out, load_all(tested))
    inputs = [*(model.spec for model in given), *sources.specs, *(spec for spec in tested if isinstance(spec, str))]
    claim_model(path, inputs, force)
    if folder:
        claim_export(folder, inputs, force)

    knowledge = sources.knowledge()
    _check_target_names(knowledge, target, is_exported=folder is not None)
    tokenizer = Tokenizer(lang=None if target.code == ENGLISH else target.tag)
    spaces = [GivenModel(model.name, model.lang, read_space(model, Tokenizer(lang=model.lang))) for model in given]
    scheme = NgramScheme.for_language(target, chosen.buckets)
    header = _header(scheme, dim=max(model.dim for model in given))
    rows = sum(len(model.space.words) for model in spaces)
    require_memory(3 * rows + 2 * scheme.buckets, header)
    require_disk(path, rows, header, format)

    teacher = Teacher(knowledge, tokenizer, scheme, chosen)
    space = retrofitted(spaces, teacher, target, sources.spelling)
    taught = Taught.of(knowledge.sources, knowledge.taught_names(), held_out=hold_out)
    for model in given:
        if model.taught:
            taught = taught.after(model.taught)

    pairs = {str(relation): len(pairings) for relation, pairings in knowledge.pairings.items() if pairings}
    manifest = {
        "retrofitted": [{"model": model.name, "digest": model.digest} for model in given],
        "vocabulary": len(space.words),
        "tokenizer": asdict(tokenizer),
        "settings": msgspec.to_builtins(chosen),
        "pairs": pairs,
        "left_out": [pair_set.name for pair_set in sources.leave_out],
        "taught": taught.stored(),
    }
    dim = space.directions.shape[1]
    stored = _as_stored(space, teacher, format)
    with creating_model(path, manifest) as file:
        write_model(stored, _header(scheme, dim), format, file)
    if folder:
        write_export(folder, space, tokenizer, taught)
    seconds = time.monotonic() - started
    return Retrofitting(
        path, format, folder, target.tag, len(space.words), dim, knowledge.sources, pairs, seconds, chosen
    )


def _listed(terminologies: ConceptSource | Sequence[ConceptSource]) -> list[ConceptSource]:
    if isinstance(terminologies, str | os.PathLike | Mapping) or not isinstance(terminologies, Sequence):
        return [terminologies]
    return list(terminologies)


def _target_language(lang: str | None, models: Sequence[Model]) -> Language:
    if lang:
        return language(lang)
    others = (language(model.lang) for model in models if model.lang)
    return next((other for other in others if other.code != ENGLISH), language(ENGLISH))


def _check_target_names(knowledge: Knowledge, lang: Language, *, is_exported: bool) -> None:
    if lang.code == ENGLISH:
        return
    names = [text for text, is_target in zip(knowledge.texts, knowledge.is_target, strict=True) if is_target]
    if not names:
        raise InputError(
            f"The terminologies have no name in {lang.name}, so there is nothing to learn it from. "
            "Give one that has: a glossary, UMLS, or open, which has a dictionary for 30 languages."
        )
    if is_exported:
        require_spaced(names)


def _header(scheme: NgramScheme, dim: int) -> VectorSettings:
    """What a fastText file says of itself."""
    return VectorSettings(
        algorithm=Algorithm.FASTTEXT,
        dim=dim,
        min_count=1,
        min_n=scheme.shortest,
        max_n=scheme.longest,
        buckets=scheme.buckets,
    )


def _as_stored(space: WordSpace, teacher: Teacher, format: ModelFormat) -> TrainedVectors:
    """fastText's format wants counts and output vectors, and there are none. These counts only keep the order."""
    vectors = space.vectors()
    return TrainedVectors(
        space.words,
        counts=np.arange(len(space.words), 0, -1),
        vectors=vectors,
        contexts=np.broadcast_to(np.float32(0), vectors.shape),
        ngrams=teacher.fit_ngrams(space).stored() if format is ModelFormat.FASTTEXT else None,
    )
