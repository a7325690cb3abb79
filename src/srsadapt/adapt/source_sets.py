"""Which English sets a run translates: those that the workspace holds, and those that are given now."""

from collections.abc import Mapping

from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.places import PYTHON, Places
from srsadapt.adapt.store.project import SetInfo, set_name
from srsadapt.adapt.store.sources import Sources, read_source, source_path
from srsadapt.errors import InputError
from srsadapt.pairs import DEFAULT_SETS, Pair, PairFileSpec, PairSet, PairSources, listed_sources, load_all, load_pairs
from srsadapt.pairs.loading import is_catalog_name
from srsadapt.progress import log


def choose_sources(
    curation: Curation, places: Places, held: Mapping[str, SetInfo], datasets: PairSources
) -> tuple[dict[str, SetInfo], Sources]:
    specs = listed_sources(datasets)
    if not (specs or held):
        specs = list(DEFAULT_SETS)
    infos = dict(held)
    given: dict[str, tuple[Pair, ...]] = {}
    for spec, found in zip(specs, load_all(specs), strict=True):
        source, columns = _source_of(spec, found, places)
        if found.lang not in ("", "en"):
            raise InputError(f"{found.name} is a translation already. To start from it, use --translator set:NAME.")
        name = _known_as(set_name(found.name), infos)
        if name in given and given[name] != found.pairs:
            raise InputError(f'Two sets would both be called "{name}". Rename one.')
        if name in infos and infos[name].source != source:
            log.warning('The set "%s" now comes from %s, in place of %s.', name, source, infos[name].source)
        if name not in infos or infos[name].source != source:
            infos[name] = SetInfo(
                source=source,
                columns=columns,
                scale=found.scale,
                measures=found.measures,
                licence=found.licence,
                citation=found.citation,
            )
        given[name] = found.pairs
    others = [name for name in infos if name not in given]
    if given and others:
        log.info("The workspace also holds %s. To leave a set out, remove it from project.toml.", ", ".join(others))
    for name in others:
        given[name] = _held_pairs(curation, places, name, infos[name])
    return infos, Sources({name: given[name] for name in infos})


def _source_of(spec: str | PairSet, found: PairSet, places: Places) -> tuple[str, tuple[str, ...]]:
    """Where it came from, and the columns that were chosen."""
    if isinstance(spec, PairSet):
        return f"{PYTHON}{found.name}", ()
    if is_catalog_name(spec):
        return found.name, ()
    file = PairFileSpec.parse(spec)
    return places.remember(file.path), file.options


def _known_as(name: str, held: Mapping[str, SetInfo]) -> str:
    """Names that differ only in case would be one file on some systems."""
    return next((known for known in held if known.lower() == name.lower()), name)


def _held_pairs(curation: Curation, places: Places, name: str, info: SetInfo) -> tuple[Pair, ...]:
    """A user's file is read again, as it may have been mended. The workspace's copy serves for one that has gone."""
    if source_path(curation, name).is_file() and (is_catalog_name(info.source) or places.is_missing(info.source)):
        return read_source(curation, name)
    return load_pairs(",".join([places.recall(info.source), *info.columns])).pairs
