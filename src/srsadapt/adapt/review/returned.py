"""A sheet that has come back: its rows, whose it says it is, and when it was saved."""

import datetime
import hashlib
import io
import re
import zipfile
from contextlib import suppress

from srsadapt import files
from srsadapt.adapt.review.errors import BadRow
from srsadapt.adapt.review.letters import sheet_encoding
from srsadapt.adapt.store.exports import Stamp
from srsadapt.adapt.store.journal import person_name, timestamp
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


class ReturnedSheet:
    def __init__(self, path: files.PathLike, layout: Layout, lang: Language) -> None:
        self.path, self._lang = files.existing_file(path), lang
        self.data = read_bytes(self.path)
        if self.data.lstrip().lower().startswith(b"<!doctype html"):
            raise InputError(
                f'{path} is the review page, which holds no answers. Import the file that its "Save" button gives.'
            )
        self.sha256 = hashlib.sha256(self.data).hexdigest()
        self.encoding = sheet_encoding(self.data, self.path, lang)
        try:
            self.rows = read_table(self.path, layout, data=self.data, encoding=self.encoding)
        except RowErrors as error:
            raise RowErrors(error.problems, "Nothing was imported.") from None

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

    def saved(self) -> tuple[Saved, bool]:
        """When it was saved, and whether it says so itself, as the page's sheets and workbooks do."""
        now = datetime.datetime.now(datetime.UTC)
        file_time = timestamp(min(datetime.datetime.fromtimestamp(self.path.stat().st_mtime, datetime.UTC), now))
        stated = self._stated_time()
        if not stated:
            return Saved(file_time, file_time), False
        # The reviewer's clock may be wrong, but the sheet was saved after it was made, and before it came here.
        made = max((stamp.time for stamp in self.stamps()), default="")
        return Saved(max(made, min(stated, file_time)), file_time), True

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
