"""`corpus`: turn a source, as users get it, into training text."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from srsadapt import files
from srsadapt.corpora.cleaning import Cleaner
from srsadapt.corpora.drugbank import DrugBank
from srsadapt.corpora.model import Source
from srsadapt.corpora.pipeline import Settings, write_corpus
from srsadapt.corpora.pubmed import PubMed
from srsadapt.corpora.scielo import Scielo
from srsadapt.corpora.text_files import TextFiles
from srsadapt.corpora.wikipedia import Wikipedia
from srsadapt.errors import InputError
from srsadapt.languages import language
from srsadapt.manifests import read_manifest, write_manifest
from srsadapt.pairs import choose_sets
from srsadapt.progress import log
from srsadapt.records import Record
from srsadapt.text import Tokenizer

_SOURCES: dict[str, type[Source]] = {
    "pubmed": PubMed,
    "drugbank": DrugBank,
    "scielo": Scielo,
    "wikipedia": Wikipedia,
    "text": TextFiles,
}


@dataclass(frozen=True)
class Corpus(Record):
    """Each count has `in`, `out`, and what each filter removed between the two."""

    rows_field = "rows"
    path: Path
    documents: dict[str, int]
    sentences: dict[str, int]
    tokens: dict[str, int]
    skipped: list[str]
    also_written: list[Path]

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [{"unit": unit, **getattr(self, unit)} for unit in ("documents", "sentences", "tokens")]


def build_corpus(
    source: str,
    inputs: files.Paths,
    output: files.PathLike,
    *,
    lang: str | None = None,
    query: str | None = None,
    collections: Sequence[str] = (),
    categories: Sequence[str] = (),
    depth: int = 2,
    contact: str = "",
    wrapped: bool = False,
    keywords: Sequence[str] = (),
    all_languages: bool = False,
    keep_case: bool = False,
    keep_duplicates: bool = False,
    phrases: bool = False,
    keep_terms: files.Paths = (),
    skip_bad: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    workspace: files.PathLike = ".",
) -> Corpus:
    """`source` is pubmed, drugbank, scielo, wikipedia or text. With no `inputs`, its service is harvested."""
    if source not in _SOURCES:
        raise InputError(f'The source is one of {", ".join(_SOURCES)}, not "{source}".')
    path, collections, categories = Path(output).expanduser(), files.listed(collections), files.listed(categories)
    paths = _inputs(inputs, _SOURCES[source].file_names, path, query)
    defaults = {"pubmed": "en", "drugbank": "en"} | ({} if paths else {"scielo": "es", "wikipedia": "en"})
    code = {"nb": "no"}.get(found := language(lang).code, found) if lang else defaults.get(source)
    tag = language(lang).tag if lang else code
    sets = choose_sets(files.listed(keep_terms), lang or code, workspace) if keep_terms else []
    terms = sorted({side.text for pairs in sets for pair in pairs.pairs for side in pair.sides if " " in side.text})
    cleaner = Cleaner(
        None if all_languages else code, Tokenizer(not keep_case, tag), tuple(files.listed(keywords)), tuple(terms)
    )
    reader, lists = _SOURCES[source](code), _list_paths(path) if source == "drugbank" else []
    if isinstance(reader, Wikipedia) and paths:  # a crawl fetches nothing but its categories' pages
        reader.categories, reader.depth = categories, depth
    elif isinstance(reader, TextFiles):
        reader.wrapped = wrapped
    described = [{"file": str(file), "bytes": file.stat().st_size} for file in paths]
    paths = paths or _harvest(source, path, code or "", query, collections, categories, depth, contact)

    counts = write_corpus(
        reader, reader.prepare(paths), cleaner, path, Settings(keep_duplicates, phrases, skip_bad, workers, scheduler)
    )
    if isinstance(reader, DrugBank):
        reader.write_lists(*lists)
    chosen = {
        "lang": tag,
        "query": query,
        "collections": collections,
        "categories": categories,
        "depth": depth if source == "wikipedia" else None,
        "keywords": cleaner.keywords,
        "wrapped": wrapped,
        "all_languages": all_languages,
        "keep_duplicates": keep_duplicates,
        "phrases": phrases,
        "keep_terms": [pairs.label for pairs in sets],
    }
    corpus = Corpus(path, dict(counts.documents), dict(counts.sentences), dict(counts.tokens), counts.skipped, lists)
    facts = {key: value for key, value in corpus.to_dict().items() if key not in ("path", "also_written")}
    origin = described or {"service": source, "replies": len(paths)}
    write_manifest(
        path, {"source": source, "inputs": origin, "settings": chosen, "tokenizer": asdict(cleaner.tokenizer), **facts}
    )
    return corpus


def _inputs(inputs: files.Paths, file_names: str, output: Path, query: str | None) -> list[Path]:
    if output.is_dir() or output.suffix.lower() in (".zip", ".7z", ".tar"):
        raise InputError(f"{output}: a corpus is a text file, which may end in .gz, .bz2, .xz or .zst.")
    if inputs and query:
        raise InputError("Give files or --query, not both. To filter files, use --keyword.")
    found = files.files_under(inputs, file_names, lambda path: not read_manifest(path))  # nothing of our own making
    if output.resolve() in map(Path.resolve, found):
        raise InputError(f"{output} is an input too. Give the corpus another name.")
    return found


def _list_paths(output: Path) -> list[Path]:
    stem = re.sub(r"(\.txt)?(\.(gz|bz2|xz|zst))?$", "", output.name)
    paths = [output.with_name(f"{stem}.{kind}") for kind in ("drugs.txt", "brands.tsv")]
    if not read_manifest(output) and (taken := next(filter(Path.exists, paths), None)):
        raise InputError(
            f"{taken} exists, and would be replaced by a list from DrugBank. Give the corpus another name."
        )
    return paths


def _harvest(
    source: str,
    output: Path,
    lang: str,
    query: str | None,
    collections: list[str],
    categories: list[str],
    depth: int,
    contact: str,
) -> list[Path]:
    from srsadapt.corpora.harvests import articlemeta, eutilities, mediawiki

    folder, contact = output.with_name(f"{output.name}.harvest"), contact or os.environ.get("SRSADAPT_CONTACT", "")
    if source == "pubmed" and query:
        paths = eutilities.harvest_pubmed(query, folder, contact)
    elif source == "scielo" and (collections := collections or articlemeta.COLLECTIONS.get(lang, [])):
        paths = articlemeta.harvest_scielo(collections, folder, contact)
    elif source == "wikipedia":
        paths = mediawiki.harvest_wikipedia(lang, categories, depth, folder, contact)
    else:
        alternative = {"pubmed": ", or give --query", "scielo": ", or give --collection"}.get(source, "")
        raise InputError(f"Name the files or folders to read{alternative}.")
    log.info("The replies are kept in %s, for the next run. Delete that folder to fetch afresh.", folder)
    return paths
