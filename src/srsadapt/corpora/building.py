"""`corpus`: turn a source, as users get it, into training text."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Unpack

import msgspec

from srsadapt import files, outputs
from srsadapt.corpora.cleaning import Cleaner
from srsadapt.corpora.pipeline import write_corpus
from srsadapt.corpora.settings import CorpusKeywords, CorpusSettings, check_options
from srsadapt.corpora.source import CorpusSource
from srsadapt.corpora.sources import source_named
from srsadapt.errors import InputError
from srsadapt.languages import language
from srsadapt.manifests import identity_of, is_manifest, manifest_path, read_manifest, write_manifest
from srsadapt.outputs import Output
from srsadapt.pairs import PairSet, choose_sets
from srsadapt.progress import log
from srsadapt.records import Record
from srsadapt.text import Tokenizer, has_unspaced_script

_ARCHIVES = (".zip", ".7z", ".tar")


@dataclass(frozen=True)
class BuiltCorpus(Record):
    """What `build_corpus` wrote. Each count has `in`, `out`, and what each filter removed between the two.

    Attributes:
        path: The corpus.
        documents: The counts of documents.
        sentences: The counts of sentences.
        tokens: The counts of tokens.
        skipped: The fault of each file that `skip_bad` left out.
        also_written: The source's lists of names.
    """

    rows_field = "rows"
    path: Path
    documents: dict[str, int]
    sentences: dict[str, int]
    tokens: dict[str, int]
    skipped: list[str]
    also_written: list[Path]

    @property
    def rows(self) -> list[dict[str, str | int]]:
        return [{"unit": unit, **getattr(self, unit)} for unit in ("documents", "sentences", "tokens")]


def build_corpus(
    source: str,
    inputs: files.Paths,
    output: files.PathLike,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    workspace: files.PathLike = ".",
    force: bool = False,
    **keywords: Unpack[CorpusKeywords],
) -> BuiltCorpus:
    """Turn a source into training text, one tokenised sentence a line, with a manifest beside it.

    Args:
        source: `pubmed`, `drugbank`, `scielo`, `wikipedia`, `text`, or the name of a source that you registered.
        inputs: Its files or folders. With none, its service is harvested.
        output: The file to write. It is compressed if its name ends in `.gz`, `.bz2`, `.xz` or `.zst`.
        workers: How many processes clean the text. By default, one a core.
        scheduler: The address of a Dask cluster to use in their place.
        workspace: Where the releases that `keep_terms` names are looked for.
        force: Whether to replace a file that is no earlier corpus.
        **keywords: The fields of `CorpusSettings`, such as `lang`, and the source's own options, such as `query`.

    Returns:
        The corpus's path, and how many documents, sentences and tokens went in, came out, and fell to each filter.

    Example:
        >>> corpus = srsadapt.build_corpus("text", "starter/text-es.txt", "corpus.txt.gz", lang="es")
        >>> corpus.sentences["out"] > 50
        True
    """
    settings, options = check_options(source, keywords, "A corpus")
    source_type = source_named(source)
    named = files.listed(inputs)
    lang = settings.lang or (source_type.files_lang if named else source_type.harvest_lang)
    reader = source_type(options, language(lang).tag if lang else None)

    path = Path(output).expanduser()
    _claim_corpus(path, [*named, *settings.keep_terms], force)
    paths = files.files_under(named, reader.file_names, lambda found: _is_input(found, path))
    list_paths = reader.list_paths(path)
    outputs.claim(list_paths, Output.NAME_LIST, inputs=[*paths, *settings.keep_terms], force=force)
    sets = choose_sets(settings.keep_terms, reader.lang, workspace) if settings.keep_terms else []
    cleaner = _cleaner(settings, reader.lang, sets)

    origin: object
    if paths:
        origin = [identity_of(file) for file in paths]
        paths = reader.prepare(paths)
    else:
        paths = _harvested(reader, path)
        origin = {"service": source, "replies": len(paths)}
    counts = write_corpus(reader, paths, cleaner, path, settings, workers, scheduler)
    outputs.write(dict(zip(list_paths, reader.lists(), strict=True)), Output.NAME_LIST)

    facts: dict[str, Any] = {
        "documents": dict(counts.documents),
        "sentences": dict(counts.sentences),
        "tokens": dict(counts.tokens),
        "skipped": counts.skipped,
    }
    made_with = {"settings": _recorded(settings, reader, sets), "tokenizer": asdict(cleaner.tokenizer)}
    write_manifest(path, {"sha256": files.sha256(path), "source": source, "inputs": origin} | made_with | facts)
    return BuiltCorpus(path=path, also_written=list_paths, **facts)


def _claim_corpus(path: Path, inputs: list[str], force: bool) -> None:
    if path.is_dir() or path.suffix.lower() in _ARCHIVES:
        raise InputError(f"{path}: a corpus is a text file, which may end in .gz, .bz2, .xz or .zst.")
    outputs.claim(path, Output.CORPUS, inputs=inputs, force=force)
    if not is_manifest(manifest_path(path)):
        outputs.claim(manifest_path(path), Output.CORPUS, force=force)


def _is_input(found: Path, output: Path) -> bool:
    """A folder gives nothing of srsadapt's own making."""
    is_output = found.name == output.name and found.resolve() == output.resolve()
    return not is_output and not read_manifest(found)


def _cleaner(settings: CorpusSettings, lang: str | None, sets: list[PairSet]) -> Cleaner:
    terms = {side.text for pairs in sets for pair in pairs.pairs for side in pair.sides}
    return Cleaner(
        lang=language(lang).code if lang else None,
        checks_language=bool(lang) and not settings.all_languages,
        tokenizer=Tokenizer(lowercase=not settings.keep_case, lang=lang, segment=not settings.segmented),
        keywords=settings.keywords,
        phrases=tuple(sorted(term for term in terms if " " in term or has_unspaced_script(term))),
    )


def _harvested(reader: CorpusSource, output: Path) -> list[Path]:
    folder = output.with_name(f"{output.name}.harvest")
    paths = reader.harvest(folder)
    log.info("The replies are kept in %s, for the next run. Delete that folder to fetch afresh.", folder)
    return paths


def _recorded(settings: CorpusSettings, reader: CorpusSource, sets: list[PairSet]) -> dict[str, Any]:
    """The settings as the manifest holds them. It travels with models, so the user's address stays out."""
    recorded: dict[str, Any] = msgspec.to_builtins(settings) | msgspec.to_builtins(reader.options, enc_hook=str)
    recorded.pop("contact", None)
    return recorded | {"lang": reader.lang, "keep_terms": [pairs.label for pairs in sets]}
