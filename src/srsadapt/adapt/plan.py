"""What one run of `translate` works on: the options given now, laid over those that the workspace remembers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from srsadapt import files, terminology
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.project import Project, SetInfo, set_name
from srsadapt.adapt.store.sources import Sources, read_source
from srsadapt.errors import InputError
from srsadapt.pairs import DEFAULT_SETS, PairSet, english_sides, load_all, load_pairs
from srsadapt.pairs.loading import is_catalog_name
from srsadapt.progress import log
from srsadapt.translators import KnownTranslations, Translator, open_translator


@dataclass(frozen=True)
class Options:
    datasets: files.Paths = ()
    translators: files.Paths = ()
    terminologies: files.Paths = ()
    corpora: files.Paths = ()
    brands: str | None = None
    opinions: int | None = None


def make_plan(curation: Curation, stored: Project | None, options: Options) -> tuple[Project, Sources]:
    """Sets are added to those there are. Translators, terminologies and corpora take the place of the earlier ones."""
    old = stored or Project(["google"], terminology.default_specs())
    translators = [_translator_to_store(curation, spec) for spec in files.listed(options.translators)]
    terminologies = [
        spec.lower() if spec.lower() in terminology.SERVICES else curation.remember(spec)
        for spec in files.listed(options.terminologies)
    ]
    corpora = [curation.remember(files.existing_file(path)) for path in files.listed(options.corpora)]
    policy = {"brands": options.brands, "opinions": options.opinions}
    infos, sources = _sets(curation, old, files.listed(options.datasets) or (() if old.sets else DEFAULT_SETS))
    project = replace(
        old,
        translators=translators or old.translators,
        terminologies=terminologies or old.terminologies,
        corpora=corpora or old.corpora,
        policy=replace(old.policy, **{key: value for key, value in policy.items() if value is not None}),  # type: ignore[arg-type]
        sets=infos,
    )
    return project, sources


def _sets(curation: Curation, old: Project, specs: Sequence[str]) -> tuple[dict[str, SetInfo], Sources]:
    infos, given = dict(old.sets), {}
    for spec, found in zip(specs, load_all(specs), strict=True):
        if found.lang not in ("", "en"):
            raise InputError(f"{spec} is a translation already. To start from it, use --translator set:{spec}.")
        name = next((known for known in infos if known.lower() == set_name(found.name).lower()), set_name(found.name))
        source = found.name if is_catalog_name(spec) else curation.remember(spec)
        if name in infos and infos[name].source != source:
            if name in given:
                raise InputError(f'Two sets would both be called "{name}". Rename {spec}.')
            log.warning('The set "%s" now comes from %s, in place of %s.', name, source, infos[name].source)
        if name not in infos or infos[name].source != source:
            infos[name] = SetInfo(source, list(found.scale), found.measures, found.licence, found.citation)
        given[name] = found.pairs
    if given and (others := [name for name in infos if name not in given]):
        log.info("The workspace also holds %s. To leave a set out, remove it from project.toml.", ", ".join(others))
    for name, info in infos.items():
        if name not in given:
            # A user's file is read again, as it may have been mended. The copy serves for one that has gone.
            spec, has_copy = curation.recall(info.source), (curation.folder / "sources" / f"{name}.tsv").is_file()
            use_copy = has_copy and (is_catalog_name(spec) or not Path(spec).is_file())
            given[name] = read_source(curation, name) if use_copy else load_pairs(spec).pairs
    return infos, Sources({name: given[name] for name in infos})


def _translator_to_store(curation: Curation, spec: str) -> str:
    kind, colon, argument = spec.partition(":")
    kind = kind.lower()
    is_path = kind == "file" or (kind == "set" and not is_catalog_name(argument)) or kind == "hf"
    return (
        kind
        + colon
        + (curation.remember(argument) if is_path and argument and Path(argument).expanduser().exists() else argument)
    )


def open_translators(curation: Curation, project: Project, sources: Sources) -> dict[str, Translator]:
    translators: dict[str, Translator] = {}
    for spec in project.translators:
        kind, colon, argument = spec.partition(":")
        if kind == "set":
            translators[spec] = _from_translated_set(curation, load_pairs(curation.recall(argument)), sources)
        else:
            translators[spec] = open_translator(kind + colon + curation.recall(argument), curation.lang)
    return translators


def _from_translated_set(curation: Curation, translated: PairSet, sources: Sources) -> KnownTranslations:
    if translated.lang and not curation.lang.covers(translated.lang):
        raise InputError(
            f'{translated.name} is in "{translated.lang}", so it cannot propose {curation.lang.name} terms.'
        )
    traced = english_sides(translated, (PairSet(name, pairs) for name, pairs in sources.sets.items()))
    entries = [(s.cui, s.english, s.text) for pair in traced.pairs for s in pair.sides if s.cui or s.english]
    if not entries:
        raise InputError(
            f"The rows of {translated.name} cannot be matched with the English pairs. It needs the columns cui1 and "
            "cui2, or english1 and english2, or the same scores in the same order."
        )
    licence = f" ({translated.licence})" if translated.licence else ""
    return KnownTranslations(entries, credit=translated.citation + licence)
