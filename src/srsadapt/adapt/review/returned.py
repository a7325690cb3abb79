"""A sheet that has come back: its rows, whose it says it is, and when it was saved."""

import datetime
import hashlib
import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from srsadapt import files
from srsadapt.adapt.domain import Verdict
from srsadapt.adapt.review.errors import BadRow
from srsadapt.adapt.review.letters import sheet_encoding
from srsadapt.adapt.store.exports import Stamp
from srsadapt.adapt.store.journal import Answer, Entry, person_name, timestamp
from srsadapt.adapt.store.sheet_log import Saved
from srsadapt.errors import InputError, RowErrors
from srsadapt.languages import Language
from srsadapt.tables import Layout, Row, read_table, unguard_formula
from srsadapt.tables.reading import read_bytes
from srsadapt.text import slug

# The columns that are for the program. The last two are written by the review page only.
BOOKKEEPING = ("stamp", "reviewer", "letters", "saved", "answered")
_PROPERTIES = "docProps/core.xml"
_WORKBOOK_SAVED = re.compile(rb"<dcterms:modified[^>]*>([^<]+)<")


class RowReader(NamedTuple):
    """What differs between a review sheet and a rating sheet. Both functions may raise BadRow."""

    subject: Callable[[Row], str]  # the term or the pair, in words
    answer: Callable[[Row], Answer | None]


class ReadRow(NamedTuple):
    cells: Row
    entry: Entry  # a note with no words, if the row is empty

    @property
    def is_filled(self) -> bool:
        return self.is_answered or bool(self.entry.note)

    @property
    def is_answered(self) -> bool:
        return self.entry.verdict is not Verdict.NOTE


class ReturnedSheet:
    def __init__(self, path: files.PathLike, layout: Layout, lang: Language) -> None:
        self.path, self._lang = files.existing_file(path), lang
        self.data = read_bytes(self.path)
        if self.data.lstrip().lower().startswith(b"<!doctype html"):
            raise InputError(
                f'{path} is the review page, which holds no answers. Import the file that its "Save" button gives.'
            )
        self.sha256 = hashlib.sha256(self.data).hexdigest()
        self.content = self.sha256[:16]
        self.encoding = sheet_encoding(self.data, self.path, lang)
        try:
            self.rows = read_table(self.path, layout, data=self.data, encoding=self.encoding)
        except RowErrors as error:
            raise RowErrors(error.problems, "Nothing was imported.") from None

    def read_rows(self, reader: RowReader, blank: Entry) -> dict[str, ReadRow]:
        """By id. Every problem is listed, each with its term. `blank` says who imports, and when."""
        rows: dict[str, ReadRow] = {}
        problems = []
        for cells in self.rows:
            subject = cells["term"]
            try:
                stamp = self.stamp_of(cells)
                subject = reader.subject(cells)
                answer = reader.answer(cells) or Answer(Verdict.NOTE)
                exported = stamp.time if stamp else blank.exported
                entry = blank._replace(id=cells["id"].lower(), subject=subject, exported=exported, **answer._asdict())
                row, twin = ReadRow(cells, entry), rows.get(entry.id)
                if not (twin and twin.is_filled):
                    rows[entry.id] = row
                elif row.is_filled and twin.entry.answer != entry.answer:
                    raise BadRow(f"row {twin.cells.line} gives another answer for the same id. Keep one")
            except BadRow as error:
                where = f"{self.path}:{cells.line}:"
                problems.append(f"{where} {subject}: {error}." if subject else f"{where} {error}.")
        if problems:
            raise RowErrors(problems, "Nothing was imported.")
        return rows

    def stamp_of(self, row: Row) -> Stamp | None:
        stamp = Stamp.parse(row["stamp"])
        if row["stamp"] and not stamp:
            raise BadRow(f'stamp "{row["stamp"]}" is not one that srsadapt wrote. Restore it from another row')
        if stamp and stamp.lang != self._lang.tag.lower():
            raise BadRow(f'this row is from a sheet for "{stamp.lang}". Import it with --lang {stamp.lang}')
        return stamp

    def stamps(self) -> set[Stamp]:
        """More than one, if rows of several sheets were pasted together."""
        parsed = map(Stamp.parse, {row["stamp"] for row in self.rows})
        return {stamp for stamp in parsed if stamp}

    def signed(self) -> str:
        """The name that it carries, if any."""
        cells = {unguard_formula(row["reviewer"]) for row in self.rows}
        names = {slug(name): name for name in sorted(cells) if slug(name)}
        if len(names) > 1:
            raise InputError(
                f"{self.path} holds rows of several reviewers ({', '.join(names.values())}). Give each a file."
            )
        return person_name(*names.values()) if names else ""

    def saved(self) -> Saved:
        status, now = self.path.stat(), datetime.datetime.now(datetime.UTC)
        file_time, came_here = (
            timestamp(min(datetime.datetime.fromtimestamp(seconds, datetime.UTC), now))
            for seconds in (status.st_mtime, status.st_ctime)  # out of a zip file, the first is in the sender's zone
        )
        stated = self._stated_time()
        # The reviewer's clock may be wrong, but the sheet was saved after it was made, and before it came here.
        time = min(stated, max(file_time, came_here)) if stated else file_time
        made = max((stamp.time for stamp in self.stamps()), default="")
        return Saved(max(made, time), file_time, is_stated=bool(stated))

    def _stated_time(self) -> str:
        with suppress(ValueError, OverflowError):
            if self.data.startswith(files.ZIP_MAGIC):
                # It is in whole seconds, so the true time may be up to one later.
                return timestamp(datetime.datetime.fromisoformat(self._workbook_time()) + datetime.timedelta(seconds=1))
            return timestamp(datetime.datetime.fromisoformat(max(row["saved"] for row in self.rows)))
        return ""

    def _workbook_time(self) -> str:
        """An .ods file has only a local time, of no known zone, which is of no use."""
        with files.naming_damage(self.path), zipfile.ZipFile(io.BytesIO(self.data)) as workbook:
            properties = workbook.read(_PROPERTIES) if _PROPERTIES in workbook.namelist() else b""
        found = _WORKBOOK_SAVED.search(properties)
        return found[1].decode() if found else ""
