"""`ner train`"""

import time
from collections import Counter
from pathlib import Path
from typing import Any

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.ner.corpus.loading import SPLITS, AnnotatedCorpus, load_corpus
from srsadapt.ner.results import SplitSize, TaggerTraining
from srsadapt.ner.settings import TaggerSettings, tagger_settings
from srsadapt.progress import log
from srsadapt.text import counted
from srsadapt.vectors import Model, ModelSpec, open_model
from srsadapt.version import __version__

MAX_TYPES = 100


def train_tagger(
    corpus: files.PathLike,
    output: files.PathLike,
    *,
    vectors: ModelSpec = None,
    preset: str = "best",
    resplit: bool = False,
    split_seed: int = 0,
    threads: int | None = None,
    **options: Any,
) -> TaggerTraining:
    """`corpus` is a name in the catalog, or a path. `options` are the fields of `TaggerSettings`, such as `seed`."""
    from srsadapt.ner.model.devices import running_on
    from srsadapt.ner.model.fitting import Fitting
    from srsadapt.ner.model.folder import Origin, save_tagger

    started, folder, settings = time.monotonic(), Path(output).expanduser(), tagger_settings(preset, options)
    if vectors is None and settings.embeddings != "random":
        raise InputError("Name an embedding with --vectors, or train without one: --embeddings random.")
    model = None if settings.embeddings == "random" else open_model(vectors)
    data = corpus_to_learn(corpus, settings, resplit, split_seed)
    files.writable_folder(folder)
    checkpoint = folder / "checkpoint.safetensors"
    with running_on(threads):
        fitting = Fitting(*data.to_learn, model, settings)
        history = fitting.run(checkpoint, run_key(data, model, settings))
    seen = sorted({document.key for part in data.to_learn for document in part})
    origin = Origin(data.name, data.key, resplit, split_seed, preset, model.name if model else "", history, seen)
    save_tagger(folder, fitting.tagger, origin)
    checkpoint.unlink(missing_ok=True)
    best_epoch = len(history) - history[::-1].index(max(history))
    return TaggerTraining(folder, data.name, _sizes(data), history, best_epoch, time.monotonic() - started, settings)


def corpus_to_learn(spec: files.PathLike, settings: TaggerSettings, resplit: bool, split_seed: int) -> AnnotatedCorpus:
    whole = load_corpus(spec, resplit, split_seed)
    types = {entity.type for document in whole.all for entity in document.entities}
    for absent in sorted({*settings.left_out} - types):
        log.warning('%s has no type "%s" to leave out. It has %s.', whole.name, absent, ", ".join(sorted(types)))
    corpus = whole.without(settings.left_out)
    train, dev, test = _sizes(corpus)
    for size, documents in zip((train, dev), corpus.to_learn, strict=True):
        if not any(document.entities for document in documents):
            raise InputError(
                f"The {size.split} split of {spec} has no entity. Add annotated documents, or use --resplit."
            )
    if len(train.entities) > MAX_TYPES:
        raise InputError(f"{spec} has {len(train.entities):,} entity types, and the limit is {MAX_TYPES}. Merge some.")
    sizes = f"{train.documents:,} for training, {dev.documents:,} for development and {test.documents:,} for the test"
    log.info("Documents of %s: %s (%s).", corpus.name, sizes, corpus.splits)
    if repeats := train.documents + dev.documents - sum(map(len, corpus.to_learn)):
        log.info("Not learnt from, as the test has the same text: %s.", counted(repeats, "document"))
    return corpus


def run_key(corpus: AnnotatedCorpus, model: Model | None, settings: TaggerSettings) -> str:
    """Equal for two runs only if one may stand in for the other."""
    return files.digest(__version__, corpus.key, model.identity if model else "", settings)


def _sizes(corpus: AnnotatedCorpus) -> list[SplitSize]:
    parts = {split: getattr(corpus, split) for split in SPLITS}
    return [
        SplitSize(split, len(part), dict(Counter(e.type for document in part for e in document.entities).most_common()))
        for split, part in parts.items()
    ]
