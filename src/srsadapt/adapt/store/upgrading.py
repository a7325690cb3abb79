"""From workspace format 1, which named outside files by their absolute paths. Reading it needs no upgrade."""

from msgspec.structs import replace

from srsadapt import files
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.places import is_absolute
from srsadapt.adapt.store.project import WORKSPACE_FORMAT, Project, stored_format
from srsadapt.tables import read_stored, stored_columns, to_tsv
from srsadapt.translators import TranslatorSpec

_TABLES_THAT_NAME_TRANSLATORS = ("proposals.tsv", "evidence.tsv", "suggestions.tsv")


def upgrade(curation: Curation) -> bool:
    """Call it under the lock, before writing what format 1 lacks. True if there was anything to do.

    `project.toml` goes last, so that after a kill the next command does it all again.
    """
    if not curation.exists():
        return False
    project, places = curation.project(), curation.places()
    if stored_format(curation.project_path) == WORKSPACE_FORMAT and not _has_absolute_path(project):
        return False

    def portable(text: str) -> str:
        return places.remember(text) if is_absolute(text) else text

    def portable_translator(text: str) -> str:
        spec = TranslatorSpec.parse(text)
        return str(TranslatorSpec(spec.kind, portable(spec.argument))) if spec.may_name_a_file else text

    proposals = curation.folder / "proposals.tsv"
    ever_used = [row[1] for row in read_stored(proposals, stored_columns(proposals), may_be_torn=True)]
    names = dict.fromkeys([*project.translators, *project.credits, *ever_used])
    renamed = {name: portable_translator(name) for name in names}
    upgraded = replace(
        project,
        translators=tuple(renamed[name] for name in project.translators),
        terminologies=tuple(map(portable, project.terminologies)),
        corpora=tuple(map(portable, project.corpora)),
        sets={name: replace(info, source=portable(info.source)) for name, info in project.sets.items()},
        credits={renamed[name]: credit for name, credit in project.credits.items()},
    )
    places.save()
    for name in _TABLES_THAT_NAME_TRANSLATORS:
        _rename_in(curation, name, {old: new for old, new in renamed.items() if old != new})
    curation.save(upgraded, places)
    return True


def _has_absolute_path(project: Project) -> bool:
    """As one that a user typed into project.toml may be."""
    arguments = [TranslatorSpec.parse(text).argument for text in project.translators]
    sources = [info.source for info in project.sets.values()]
    return any(map(is_absolute, [*arguments, *project.terminologies, *project.corpora, *sources]))


def _rename_in(curation: Curation, table: str, renamed: dict[str, str]) -> None:
    path = curation.folder / table
    if not (renamed and path.exists()):
        return
    columns = stored_columns(path)
    rows = read_stored(path, columns, may_be_torn=True)
    for old in sorted(renamed, key=len, reverse=True):  # one path may be the start of another
        rows = [[cell.replace(old, renamed[old]) for cell in row] for row in rows]
    files.write_atomically(path, to_tsv(columns, rows))
